#!/bin/sh
# Installs what the tests use, on Debian 12. What is there already is left alone.
# Without conda, or without apt and root, it installs the rest, and the tests that lack something skip. In CI it fails.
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

# do_without WHY goes on without one source of toolchains, except in CI.
do_without() {
  echo "$1" >&2
  [ -z "${CI:-}" ] || exit 1
  complete=
}

can_use_apt() {
  grep -qx 'VERSION_CODENAME=bookworm' /etc/os-release 2>/dev/null && command -v apt-get >/dev/null &&
    { [ "$(id -u)" = 0 ] || command -v sudo >/dev/null; }
}

mkdir -p "$toolchains"
rm -f "$toolchains/.complete"
complete=yes conda_job=
if conda_manager >/dev/null 2>&1; then
  read_lists conda &
  conda_job=$!
else
  do_without "none of micromamba, mamba and conda is on PATH, so CUDA and the other conda-forge tools are not installed"
fi
if can_use_apt; then
  packages=
  read_lists debian
  # shellcheck disable=SC2086 # the names have no spaces
  apt_install $packages
  read_lists afterwards
else
  do_without "this is not Debian 12 with root or sudo, so Debian's packages are not installed"
fi
[ -z "$conda_job" ] || wait "$conda_job"
[ -z "$complete" ] || touch "$toolchains/.complete"
