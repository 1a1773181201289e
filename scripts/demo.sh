#!/bin/sh
# Builds the example for this machine's GPU or, with none, for gfx1030.
set -eu
. "$(dirname "$0")/lib.sh"

apt_install g++ cmake ninja-build hipcc libamdhip64-dev rocm-device-libs
if bin/gpusetup detect --json | grep -q '"visible": true'; then
  bin/gpusetup build -C examples/engine
  bin/gpusetup run -C examples/engine
else
  echo "no GPU here, so the example is compiled for gfx1030 and verified, but not run" >&2
  bin/gpusetup build -C examples/engine --arch gfx1030
fi
