#!/bin/sh
# Compiles, into the working folder, a Windows engine with real GPU code and no C runtime, and the DLLs that it needs.
set -eu
here=$(dirname "$0")
cc() { clang-15 --target=x86_64-pc-windows-msvc -O1 -c "$@"; }
dll() { lld-link-15 /dll /noentry /nodefaultlib "$@"; }

# vendor_dll FILE FUNCTION RESULT
vendor_dll() {
  echo "__declspec(dllexport) int $2(void) { return $3; }" | cc -x c - -o vendor.obj
  dll vendor.obj "/out:$1"
}
mkdir hip cuda driver
vendor_dll hip/amdhip64_7.dll runtime 0
vendor_dll driver/amdhip64_7.dll runtime 9
vendor_dll hip/hipblas.dll blas 0
vendor_dll cuda/cudart64_13.dll runtime 0
vendor_dll cuda/cublas64_13.dll blas 0

cc "$here/kernels.c" -o kernels.obj
cc -x hip -nogpulib -nogpuinc --offload-arch=gfx1030 "$here/kernel.cu" -o hip.obj
dll /force:unresolved kernels.obj hip.obj hip/amdhip64_7.lib hip/hipblas.lib /out:hip/kernels.dll
"$NVCC" -arch=sm_89 -fatbin "$here/kernel.cu" -o kernel.fatbin
printf '.section .nv_fatb,"dr"\n.incbin "kernel.fatbin"\n' | clang-15 --target=x86_64-pc-windows-msvc -c -x assembler - -o cuda.obj
dll kernels.obj cuda.obj cuda/cudart64_13.lib cuda/cublas64_13.lib /out:cuda/kernels.dll

printf 'LIBRARY kernel32.dll\nEXPORTS\nExitProcess\nGetCommandLineA\n' >kernel32.def
lld-link-15 /machine:x64 /def:kernel32.def /out:kernel32.lib
cc "$here/engine.c" -o engine.obj
lld-link-15 /entry:start /subsystem:console /nodefaultlib engine.obj hip/kernels.lib kernel32.lib /out:engine.exe
