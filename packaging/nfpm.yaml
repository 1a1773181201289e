# The .deb and the .rpm. scripts/dist.sh runs nfpm in a folder that holds bin/ and share/.
name: gpusetup
arch: ${GOARCH}
version: ${VERSION}
section: devel
priority: optional
maintainer: The gpusetup authors
license: MIT
description: |-
  Build a GPU engine for this machine, prove it, and keep it fresh
  gpusetup finds the GPU and a CUDA or ROCm toolchain that works, builds a CMake
  or Make project, checks that the result holds code for the GPU and runs there,
  and rebuilds it at a start when anything has changed.
contents:
  - {src: bin/gpusetup, dst: /usr/bin/gpusetup}
  - {src: share/man/man1/gpusetup.1.gz, dst: /usr/share/man/man1/gpusetup.1.gz}
  - {src: share/doc/gpusetup, dst: /usr/share/doc/gpusetup, type: tree}
  - {src: share/bash-completion/completions/gpusetup, dst: /usr/share/bash-completion/completions/gpusetup}
  - {src: share/fish/vendor_completions.d/gpusetup.fish, dst: /usr/share/fish/vendor_completions.d/gpusetup.fish}
  - {src: share/zsh/site-functions/_gpusetup, dst: /usr/share/zsh/vendor-completions/_gpusetup, packager: deb}
  - {src: share/zsh/site-functions/_gpusetup, dst: /usr/share/zsh/site-functions/_gpusetup, packager: rpm}
overrides:
  deb:
    recommends: [cmake, g++, ninja-build]
  rpm:
    recommends: [cmake, gcc-c++, ninja-build]
rpm:
  buildhost: localhost
