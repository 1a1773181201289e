# What gpusetup knows of each package manager. README.md gives the keys.
managers:
  - name: apt
    programs: [apt-get, apt]
    lookup: apt-file search {file}
    sdk_roots: [/usr]
    simulate: [--simulate]
    adds: '^Inst (\S+)'
    removes: '^(?:Remv|Purg) (\S+)'
    size: {flags: [-qq, --print-uris], answer: '^''\S+ \S+ (\d+)'}
    dev: dev
    owner: {command: [dpkg-query, --search], answer: '^([^\s:,]+)\S*: /'}
    # An installed package is its own candidate even when no list has it.
    version: {command: [apt-cache, policy], answer: 'Candidate: (?:\d+:)?(\d+(?:\.\d+){0,2})(?s:.*) Packages$'}
    release_of: {hip: libamdhip64-dev, cuda: nvidia-cuda-toolkit}
  - name: dnf
    programs: [dnf, yum]
    lookup: dnf provides '*/{file}'
    sdk_roots: [/usr]
    simulate: [--assumeno]
    simulation_needs_root: true
    adds: '^ (\S+)\s+(?:x86_64|aarch64|i686|noarch)\s'
    removes: '^(?:Removing[^:\n]*:\n |\s+replacing\s+)(\S+)'
    size: {flags: [--assumeno], answer: '(?:^Total download size:|Need to download) ([\d.]+ ?[kKMG]?)'}
    dev: devel
    owner: &rpm {command: [rpm, --query, --queryformat, '%{NAME}\n', --file], answer: '^(\S+)$'}
    version:
      command: [dnf, --cacheonly, --quiet, repoquery, --latest-limit=1, --queryformat, '%{version}\n']
      answer: '^(\d+(?:\.\d+){0,2})\S*$'
    release_of: {hip: rocm-hip-devel}
  - name: pacman
    programs: [pacman]
    lookup: pacman -F {base}
    sdk_roots: [/usr, /opt/cuda, /opt/rocm]
    # With --noconfirm, pacman itself refuses to remove a package that conflicts.
    simulate: [--print, --print-format, "%n"]
    adds: '^(\S+)$'
    size: {flags: [--print, --print-format, "%s"], answer: '^(\d+)$'}
    version: {command: [pacman, --sync, --info], answer: '^Version +: (?:\d+:)?(\d+(?:\.\d+){0,2})'}
    release_of: {hip: rocm-hip-runtime, cuda: cuda}
  - name: zypper
    programs: [zypper]
    lookup: zypper search --provides --file-list {file}
    sdk_roots: [/usr]
    simulate: [--dry-run]
    simulation_needs_root: true
    adds: 'going to be (?:installed|upgraded):\n((?:  .*\n)+)'
    removes: 'going to be REMOVED:\n((?:  .*\n)+)'
    size: {flags: [--dry-run], answer: '^(?:Overall|Package) download size: +([\d.]+ [KMG]?)'}
    dev: devel
    owner: *rpm
    version:
      command: [zypper, --non-interactive, --no-refresh, info]
      answer: '^Version +: (?:\d+:)?(\d+(?:\.\d+){0,2})'
    release_of: {hip: rocm-hip-devel}
  - name: emerge
    programs: [emerge]
    lookup: e-file {base}
    sdk_roots: [/usr, /opt/cuda]
    simulate: [--pretend]
    adds: '^\[(?:ebuild|binary)[^\]]*\] ([^\s:]+)'
    removes: '^\[uninstall[^\]]*\] ([^\s:]+)'
    size: {flags: [--pretend, --verbose], answer: 'Size of downloads: ([\d,]+ K)'}
  - name: nix
    profile: nixos
    lookup: nix-locate {file}
    advice: add {packages} to your Nix shell

# Packages of an SDK or a driver. One that the index suggests is never installed, since it may belong to another
# release than the SDK in use.
vendor_packages: ["*nvidia*", "*cuda*", "libcublas*", "libcufft*", "libcurand*", "libcusolver*", "libcusparse*",
  "libcub-*", "libcupti*", "libcu++*", "libcufile*",
  "libcuinj*", "libnv[a-ln-z]*", "libnvml*", "libnpp*", "libnccl*", "libthrust*", "nsight*",
  "*rocm*", "hipcc*", "hipify*", "libhip[bcfrs]*", "libroc[abfmprstw]*", "librccl*", "libmiopen*", "libamd*",
  "amd-*", "libhsa*"]

# Files that many projects have or generate. A distro's file of the same name is a coincidence.
common_names: [config.h, version.h, common.h, util.h, utils.h, types.h, timer.h, defs.h, debug.h, log.h, logger.h,
  helper.h, helpers.h, kernel.h, kernels.h, main.h, io.h, matrix.h, test.h, libcommon.so, libcore.so, libutils.so,
  libcommon.a, libcore.a, libutils.a, libkernels.a, main, test]
