#!/bin/sh
# Builds the example for this machine's GPU or, with none, for gfx1030. gpusetup installs what is missing.
set -eu

# At a terminal, gpusetup asks first.
[ -t 0 ] || export GPUSETUP_YES=1

if bin/gpusetup detect --json | grep -q '"visible": true'; then
  bin/gpusetup build -C examples/engine --install
  bin/gpusetup run -C examples/engine
else
  echo "no GPU here, so the example is compiled for gfx1030 and verified, but not run" >&2
  bin/gpusetup build -C examples/engine --install --arch gfx1030
fi
