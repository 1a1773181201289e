# Shared by the scripts beside it.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# apt_install installs the Debian packages that are missing.
apt_install() {
  missing=
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "installing:$missing" >&2
  as_root apt-get update -qq
  # shellcheck disable=SC2086 # the names have no spaces
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing >/dev/null
}

conda_manager() { command -v micromamba || command -v mamba || which conda; }

# conda_install NAME PACKAGE... makes the prefix $toolchains/NAME from conda-forge.
conda_install() {
  prefix=$toolchains/$1
  shift
  [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$*" ] || return 0
  manager=$(conda_manager) || {
    echo "$* comes from conda-forge: install micromamba, mamba or conda" >&2
    return 1
  }
  echo "installing: $*" >&2
  rm -rf "$prefix"
  "$manager" create -q -y -p "$prefix" --override-channels -c conda-forge "$@" >/dev/null
  echo "$*" >"$prefix/.installed"
}

warn_of_skips() {
  [ -e "$toolchains/debian-unstable/.installed" ] ||
    echo "WARNING: Debian unstable could not be installed, so the tests of today's ROCm are SKIPPED" >&2
}

toolchains=${GPUSETUP_TEST_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/gpusetup-test}
