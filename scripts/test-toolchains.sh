#!/bin/sh
# Installs what the tests use, on Debian 12. What is there already is left alone.
#
# Each file in toolchains/ lists the needs of one topic:
#   debian PACKAGE...       Debian packages
#   conda NAME PACKAGE...   the prefix $toolchains/NAME, from conda-forge
#   afterwards COMMAND...   runs once the Debian packages are there
set -eu
here=$(dirname "$0")
. "$here/lib.sh"

# Each pass over the lists acts on one kind of line.
debian() { [ "$pass" != debian ] || packages="$packages $*"; }
conda() { [ "$pass" != conda ] || conda_install "$@"; }
afterwards() { [ "$pass" != afterwards ] || "$@"; }
read_lists() {
  pass=$1
  for list in "$here"/toolchains/*.sh; do . "$list"; done
}

mkdir -p "$toolchains"
read_lists conda &
conda_job=$!
packages=
read_lists debian
# shellcheck disable=SC2086 # the names have no spaces
apt_install $packages
read_lists afterwards
wait $conda_job
