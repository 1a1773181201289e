#!/bin/sh
# Runs go test with these arguments, and then says which tests were skipped for want of a toolchain.
set -u
. "$(dirname "$0")/lib.sh"

skips=$(mktemp)
trap 'rm -f "$skips"' EXIT
# Go does not reuse a result once this variable has changed, so it is set only where something is missing.
[ -e "$toolchains/.complete" ] || export GPUSETUP_TEST_SKIPS="$skips"
# ./task lint runs vet.
go test -vet=off -timeout 30m "$@"
status=$?

# list_skips SOURCE WHAT ADVICE lists the tests that lacked something from one source.
list_skips() {
  names=$(sed -n "s|^$1 ||p" "$skips" | sort -u)
  [ -n "$names" ] || return 0
  printf '\nSKIPPED %s tests for want of %s:\n' "$(echo "$names" | wc -l)" "$2"
  echo "$names" | tr '\n' ' ' | fold -s -w 116 | sed 's/^/  /'
  printf '\n%s\n' "$3"
}
list_skips conda "conda-forge's toolchains, such as CUDA" \
  "To get them, put micromamba, mamba or conda on PATH (see https://conda-forge.org/download/), and run ./task test again." >&2
list_skips debian "Debian's packages" \
  "To get them, run ./task test on Debian 12, as root or as a user who may use sudo." >&2
warn_of_skips
exit $status
