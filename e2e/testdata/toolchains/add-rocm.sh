#!/bin/sh
# add-rocm.sh DIR lays out Debian 12's HIP in DIR as AMD's packages and Arch's have it, with clang in lib/llvm.
set -eu
debian=/usr/lib/x86_64-linux-gnu
mkdir -p "$1"
cd "$1"
mkdir -p .info include amdgcn lib/llvm/bin lib/cmake/hip-lang share/hip
echo 5.2.3 >.info/version
ln -s /usr/lib/llvm-15/bin/clang++ /usr/lib/llvm-15/bin/clang lib/llvm/bin
ln -s /usr/lib/llvm-15/lib lib/llvm
cp -r /usr/include/hip include
cp -r "$debian/amdgcn/bitcode" amdgcn
cp -P "$debian"/libamdhip64.so* lib
cp /usr/share/hip/version share/hip
ln -s "$debian/cmake/amd_comgr" "$debian/cmake/AMDDeviceLibs" lib/cmake
echo "include($debian/cmake/hip-lang/hip-lang-config.cmake)" >lib/cmake/hip-lang/hip-lang-config.cmake
