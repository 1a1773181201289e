install_debian_13() {
  root=$toolchains/debian-13
  [ ! -e "$root/.installed" ] || return 0
  echo "installing: Debian 13" >&2
  as_root rm -rf --one-file-system "$root"
  as_root debootstrap --variant=minbase trixie "$root" >/dev/null
  as_root chroot "$root" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -o Dpkg::Use-Pty=0 -qq -y --no-install-recommends g++ cmake ninja-build hipcc libamdhip64-dev wine wine64 >/dev/null
  as_root touch "$root/.installed"
}

# Other machines for the toolchain search: Debian 13, and a GCC that is newer than every GPU compiler.
# Wine is Debian 13's too: under Debian 12's, Go programs cannot remove a folder.
debian debootstrap
conda gcc-16 gxx_impl_linux-64=16
afterwards install_debian_13

# Shells that read what gpusetup writes.
debian fish
conda pwsh powershell
