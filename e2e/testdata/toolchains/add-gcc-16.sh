#!/bin/sh
# Puts conda-forge's GCC 16 in $WORK/usr, where Debian would have it and clang looks, and makes it the default compiler.
set -eu
from=$TOOLCHAINS/gcc-16
gcc=$(echo "$from"/lib/gcc/x86_64-conda-linux-gnu/16*)
cd "$WORK"
mkdir -p usr/bin usr/lib/gcc/x86_64-linux-gnu/16 usr/lib/x86_64-linux-gnu usr/include/c++ usr/include/x86_64-linux-gnu/c++
ln -s "$gcc"/*.o "$gcc"/*.a "$gcc"/*.so* usr/lib/gcc/x86_64-linux-gnu/16
ln -s "$gcc/libstdc++.so.6" usr/lib/x86_64-linux-gnu
ln -s "$gcc/include/c++" usr/include/c++/16
ln -s "$gcc/include/c++/x86_64-conda-linux-gnu" usr/include/x86_64-linux-gnu/c++/16
for name in g++-16 g++ c++; do ln -s "$from/bin/x86_64-conda-linux-gnu-g++" "usr/bin/$name"; done
for name in gcc-16 gcc cc; do ln -s "$from/bin/x86_64-conda-linux-gnu-gcc" "usr/bin/$name"; done
