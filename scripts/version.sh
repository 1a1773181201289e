#!/bin/sh
# Prints the version to release, spelt so that Go, dpkg, rpm and pip all take it.
#
#   1.2.3 or 1.2.3-rc1      $VERSION, or the commit's tag v1.2.3 or v1.2.3-rc1
#   1.2.3+4.g0123456789     four commits later; with no tag the release is 0.0.0
#   ….dirty                 with changes that are not committed
set -eu

from_git() {
  commit=$(git rev-parse --short=10 HEAD) || {
    echo "this is no git checkout: set VERSION, as in VERSION=1.2.3" >&2
    return 1
  }
  tag=$(git describe --tags --abbrev=0 --match 'v[0-9]*' 2>/dev/null) || tag=
  count=$(git rev-list --count "${tag:+$tag..}HEAD")
  dirty=$(git status --porcelain)
  if [ "$count" = 0 ] && [ -z "$dirty" ]; then
    echo "$tag"
  else
    echo "${tag:-0.0.0}+$count.g$commit${dirty:+.dirty}"
  fi
}

version=${VERSION:-$(from_git)}
version=${version#v}
number='(0|[1-9][0-9]*)'
printf '%s' "$version" | grep -Eqxz "$number\.$number\.$number(-rc$number)?(\+[0-9a-z]+(\.[0-9a-z]+)*)?" || {
  printf '"%s" is not a version like 1.2.3 or 1.2.3-rc1\n' "$version" >&2
  exit 1
}
echo "$version"
