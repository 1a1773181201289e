# Samples for catalogue/cuda-build.yaml. The README there gives the keys.

- finds: [gcc-too-new]
  says: ["nvcc 12.4 accepts GCC up to 13", "apt install g++-13"]
  origin: output of nvcc 12.4 and GCC 12.2, with __GNUC__ redefined as 14
  log: |
    /usr/local/cuda-12.4/bin/nvcc -Xcompiler -U__GNUC__,-D__GNUC__=14,-w -c k.cu
    In file included from /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/cuda_runtime.h:82,
                     from <command-line>:
    /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/crt/host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 13 are not supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
      143 | #error -- unsupported GNU version! gcc versions later than 13 are not supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
          |  ^~~~~

- finds: [gcc-too-new, compiler-check-failed]
  says: ["nvcc 12.4 accepts GCC up to 13"]
  origin: output of CMake 3.25.1, nvcc 12.4 and GCC 12.2, with __GNUC__ redefined as 14
  log: |
    -- The CUDA compiler identification is NVIDIA 12.4.131
    -- Detecting CUDA compiler ABI info
    -- Detecting CUDA compiler ABI info - failed
    -- Check for working CUDA compiler: /usr/local/cuda-12.4/bin/nvcc
    -- Check for working CUDA compiler: /usr/local/cuda-12.4/bin/nvcc - broken
    CMake Error at /usr/share/cmake-3.25/Modules/CMakeTestCUDACompiler.cmake:103 (message):
      The CUDA compiler

        "/usr/local/cuda-12.4/bin/nvcc"

      is not able to compile a simple test program.

      It fails with the following output:

        Change Dir: /home/user/engine/build/CMakeFiles/CMakeScratch/TryCompile-LagwU8

        Run Build Command(s):/usr/bin/gmake -f Makefile cmTC_20ee3/fast && /usr/bin/gmake  -f CMakeFiles/cmTC_20ee3.dir/build.make CMakeFiles/cmTC_20ee3.dir/build
        gmake[1]: Entering directory '/home/user/engine/build/CMakeFiles/CMakeScratch/TryCompile-LagwU8'
        Building CUDA object CMakeFiles/cmTC_20ee3.dir/main.cu.o
        /usr/local/cuda-12.4/bin/nvcc -forward-unknown-to-host-compiler   -Xcompiler=-U__GNUC__,-D__GNUC__=14,-w  --generate-code=arch=compute_52,code=[compute_52,sm_52] -MD -MT CMakeFiles/cmTC_20ee3.dir/main.cu.o -MF CMakeFiles/cmTC_20ee3.dir/main.cu.o.d -x cu -c /home/user/engine/build/CMakeFiles/CMakeScratch/TryCompile-LagwU8/main.cu -o CMakeFiles/cmTC_20ee3.dir/main.cu.o
        In file included from /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/cuda_runtime.h:82,
                         from <command-line>:
        /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/crt/host_config.h:143:2: error: #error -- unsupported GNU version! gcc versions later than 13 are not supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
          143 | #error -- unsupported GNU version! gcc versions later than 13 are not supported! The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
              |  ^~~~~
        gmake[1]: *** [CMakeFiles/cmTC_20ee3.dir/build.make:79: CMakeFiles/cmTC_20ee3.dir/main.cu.o] Error 1
        gmake[1]: Leaving directory '/home/user/engine/build/CMakeFiles/CMakeScratch/TryCompile-LagwU8'
        gmake: *** [Makefile:127: cmTC_20ee3/fast] Error 2





      CMake will not be able to correctly generate this project.
    Call Stack (most recent call first):
      CMakeLists.txt:2 (project)


    -- Configuring incomplete, errors occurred!

- finds: [gcc-too-new, compiler-check-failed]
  says: ["GCC 14.2, is too new: nvcc 12.4 accepts GCC up to 13"]
  origin: written
  log: |
    -- The CXX compiler identification is GNU 14.2.0
    CMake Error at /usr/share/cmake-3.28/Modules/CMakeDetermineCompilerId.cmake:780 (message):
      Compiling the CUDA compiler identification source file
      "CMakeCUDACompilerId.cu" failed.

      Compiler: /usr/local/cuda-12.4/bin/nvcc

      /usr/local/cuda-12.4/include/crt/host_config.h:143:2: error: #error --
      unsupported GNU version! gcc versions later than 13 are not supported!

- finds: [gcc-too-new]
  says: ["nvcc 12.4 does not accept this clang", "older than 18"]
  origin: output of nvcc 12.4 and clang 15, with __clang_major__ redefined as 19
  log: |
    In file included from <built-in>:1:
    In file included from /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/cuda_runtime.h:82:
    /usr/local/cuda-12.4/bin/../targets/x86_64-linux/include/crt/host_config.h:157:2: error: -- unsupported clang version! clang version must be less than 18 and greater than 3.2 . The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
    #error -- unsupported clang version! clang version must be less than 18 and greater than 3.2 . The nvcc flag '-allow-unsupported-compiler' can be used to override this version check; however, using an unsupported host compiler may cause compilation failure or incorrect run time execution. Use at your own risk.
     ^
    1 error generated.

- finds: [gcc-too-new]
  says: ["the distro's nvcc"]
  origin: written
  log: |
    ERROR: No supported gcc/g++ host compiler found.

- finds: [old-nvcc-shadows]
  says: ["PTX 9.0 is written, and 8.4 is read"]
  origin: output of ptxas 12.4, on PTX from nvcc 13.0
  log: |
    ptxas k.ptx, line 9; fatal   : Unsupported .version 9.0; current version is '8.4'
    ptxas fatal   : Ptx assembly aborted due to errors

- finds: [old-nvcc-shadows]
  says: ["different CUDA toolkits"]
  origin: written
  log: |
    ptxas fatal   : Value 'sm_30' is not defined for option 'gpu-name'

- finds: [old-nvcc-shadows, compiler-check-failed]
  says: ["/usr/bin/nvcc was chosen"]
  origin: written
  log: |
    -- Found CUDAToolkit: /usr/local/cuda/include (found version "12.8.93")
    CMake Error at /usr/share/cmake-3.28/Modules/CMakeDetermineCompilerId.cmake:780 (message):
      Compiling the CUDA compiler identification source file
      "CMakeCUDACompilerId.cu" failed.

      Compiler: /usr/bin/nvcc

- finds: [nvcc-not-on-path]
  origin: written
  log: |
    CMake Error at CMakeLists.txt:2 (project):
      No CMAKE_CUDA_COMPILER could be found.

- finds: [nvcc-not-on-path]
  says: ["is older than the toolkit"]
  origin: written
  log: |
    -- The CUDA compiler identification is unknown
    CMake Error at /usr/share/cmake-3.28/Modules/CMakeDetermineCUDACompiler.cmake:603 (message):
      Failed to detect a default CUDA architecture.

- finds: [nvcc-not-on-path]
  says: ["is older than the toolkit"]
  origin: written
  log: |
    CMake Error at /usr/share/cmake-3.28/Modules/CMakeDetermineCUDACompiler.cmake:277 (message):
      CMAKE_CUDA_ARCHITECTURES must be non-empty if set.

- finds: [nvcc-not-on-path]
  says: ["is older than the toolkit"]
  origin: written
  log: |
    Failed to detect a default CUDA architecture.

- finds: [nvcc-not-on-path]
  origin: written
  log: |
    /bin/sh: 1: nvcc: not found

- finds: [nvcc-not-on-path]
  origin: output of GNU Make 4.3
  log: |
    make: Entering directory '/home/user/engine'
    nvcc -o engine kernels.cu
    make: nvcc: No such file or directory
    make: *** [Makefile:2: engine] Error 127
    make: Leaving directory '/home/user/engine'

- finds: [nvcc-not-on-path]
  origin: written
  log: |
    make[2]: /usr/local/cuda-12.4/bin/nvcc: No such file or directory

- finds: [nvcc-not-on-path]
  origin: output of CMake 3.25.1
  log: |
    CMake Error at /usr/share/cmake-3.25/Modules/CMakeDetermineCUDACompiler.cmake:28 (message):
      Could not find compiler set in environment variable CUDACXX:

      /usr/local/cuda-11.8/bin/nvcc.

    Call Stack (most recent call first):
      CMakeLists.txt:2 (project)


    CMake Error: CMAKE_CUDA_COMPILER not set, after EnableLanguage
    -- Configuring incomplete, errors occurred!

- finds: [nvcc-not-on-path]
  origin: written
  log: |
    CMake Error at CMakeLists.txt:2 (project):
      The CMAKE_CUDA_COMPILER:

        /usr/local/cuda-12.4/bin/nvcc

      is not a full path to an existing compiler tool.

- finds: [toolkit-missing]
  says: ["apt install cuda"]
  origin: output of CMake 3.25.1
  log: |
    -- The CXX compiler identification is GNU 12.2.0
    -- Detecting CXX compiler ABI info
    -- Detecting CXX compiler ABI info - done
    -- Check for working CXX compiler: /usr/bin/c++ - skipped
    -- Detecting CXX compile features
    -- Detecting CXX compile features - done
    CMake Error at /usr/share/cmake-3.25/Modules/FindCUDAToolkit.cmake:730 (message):
      Could not find nvcc, please set CUDAToolkit_ROOT.
    Call Stack (most recent call first):
      CMakeLists.txt:3 (find_package)


    -- Configuring incomplete, errors occurred!

- finds: [toolkit-missing]
  says: ["no CUDA toolkit"]
  origin: output of CMake 4.4
  log: |
    CMake Error at /opt/cmake/share/cmake-4.4/Modules/Internal/CMakeCUDAFindToolkit.cmake:104 (message):
      Failed to find nvcc.

      Compiler requires the CUDA toolkit.  Please set the CUDAToolkit_ROOT
      variable.
    Call Stack (most recent call first):
      /opt/cmake/share/cmake-4.4/Modules/CMakeDetermineCUDACompiler.cmake:109 (cmake_cuda_find_toolkit)
      CMakeLists.txt:2 (project)


    -- Configuring incomplete, errors occurred!

- finds: [toolkit-missing]
  says: ["no CUDA toolkit"]
  origin: written
  log: |
    -- Could not find nvcc, please set CUDAToolkit_ROOT.
    CMake Error at src/CMakeLists.txt:190 (message):
      CUDA Toolkit not found

- finds: [toolkit-missing]
  says: ["no CUDA toolkit"]
  origin: written
  log: |
    OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root.

- finds: [toolkit-missing]
  says: ["no CUDA toolkit"]
  origin: written
  log: |
    CMake Error at /usr/share/cmake-3.28/Modules/FindCUDA.cmake:883 (message):
      Specify CUDA_TOOLKIT_ROOT_DIR

- finds: [arch-dropped]
  says: ["no longer compiles for sm_61", "CUDA 12.9 or older"]
  origin: output of nvcc 13.0
  log: |
    nvcc fatal   : Unsupported gpu architecture 'sm_61'

- finds: [arch-dropped]
  says: ["no longer compiles for sm_35", "CUDA 11.8 or older"]
  origin: output of nvcc 12.4
  log: |
    nvcc fatal   : Value 'sm_35' is not defined for option 'gpu-architecture'

- finds: [arch-dropped]
  says: ["calls that GPU sm_110"]
  origin: output of nvcc 13.0
  log: |
    nvcc fatal   : Unsupported gpu architecture 'sm_101'

- finds: [gpu-newer-than-toolkit]
  says: ["too old to know sm_120", "CUDA 12.8 or newer"]
  origin: output of nvcc 12.4
  log: |
    nvcc fatal   : Unsupported gpu architecture 'compute_120'

- finds: [gpu-newer-than-toolkit]
  says: ["too old to know sm_120", "CUDA 12.8 or newer"]
  origin: output of nvcc 12.4
  log: |
    nvcc fatal   : Value 'sm_120' is not defined for option 'gpu-architecture'

- finds: [gpu-newer-than-toolkit]
  says: ["nvcc 12.4 is too old to know sm_120f", "CUDA 12.9 or newer"]
  origin: written
  log: |
    -- The CUDA compiler identification is NVIDIA 12.4.131
    nvcc fatal   : Unsupported gpu architecture 'compute_120f'

- finds: [gpu-newer-than-toolkit]
  says: ["nvcc 12.4 is too old to know sm_101", "CUDA 12.8 or newer"]
  origin: written
  log: |
    Cuda compilation tools, release 12.4, V12.4.131
    nvcc fatal   : Unsupported gpu architecture 'compute_101'

- finds: [default-arch-without-gpu]
  origin: output of CMake 3.25.1 and nvcc 12.4
  log: |
    -- The CUDA compiler identification is NVIDIA 12.4.131
    -- Detecting CUDA compiler ABI info
    -- Detecting CUDA compiler ABI info - done
    -- Check for working CUDA compiler: /usr/local/cuda-12.4/bin/nvcc - skipped
    -- Detecting CUDA compile features
    -- Detecting CUDA compile features - done
    -- Configuring done
    CMake Error in CMakeLists.txt:
      CUDA_ARCHITECTURES is set to "native", but no GPU was detected.


    CMake Error in CMakeLists.txt:
      CUDA_ARCHITECTURES is set to "native", but no GPU was detected.


    -- Generating done
    CMake Generate step failed.  Build files cannot be regenerated correctly.

- finds: [default-arch-without-gpu]
  origin: written
  log: |
    nvcc fatal   : Unsupported gpu architecture 'compute_No CUDA Devices found.'

- finds: [default-arch-without-gpu]
  origin: written
  log: |
    CMake Error at /usr/share/cmake-3.28/Modules/CMakeDetermineHIPCompiler.cmake:325 (message):
      Failed to find a default HIP architecture.

- finds: [default-arch-without-gpu]
  says: ["may not be yours"]
  origin: output of nvcc 13.0
  log: |
    nvcc warning : Cannot find valid GPU for '-arch=native', default arch is used

- finds: [default-arch-without-gpu]
  says: ["may not be yours"]
  origin: written
  log: |
    CMake Warning at /opt/rocm-6.2.0/lib/cmake/hip/hip-config-amd.cmake:98 (message):
      GPU_TARGETS was not set, and system GPU detection was unsuccsesful.

- finds: [libstdcxx-too-new]
  says: ["C++ library of GCC 15"]
  origin: written
  log: |
    /usr/include/c++/15.1.1/type_traits(554): error: identifier "__is_pointer" is undefined

- finds: [libstdcxx-too-new]
  says: ["C++ library of this GCC"]
  origin: written
  log: |
    bits/c++config.h(830): error: user-defined literal operator not found

- finds: [std-function-packs]
  says: ["apt install g++-10"]
  origin: written
  log: |
    /usr/include/c++/11/bits/std_function.h:435:145: error: parameter packs not expanded with ‘...’:

- finds: [glibc-math-noexcept]
  says: ["glibc 2.41 and newer declare cospi", "CUDA 13.0 or newer"]
  origin: written
  log: |
    /usr/include/x86_64-linux-gnu/bits/mathcalls.h(79): error: exception specification is incompatible with that of previous function "cospi" (declared at line 2601 of crt/math_functions.h)

- finds: [glibc-math-noexcept]
  says: ["glibc 2.42 and newer declare rsqrt", "CUDA 13.2 or newer"]
  origin: written
  log: |
    /usr/include/bits/mathcalls.h(206): error: exception specification is incompatible with that of previous function "rsqrtf"

- finds: [libcuda-link]
  says: ["-rpath-link"]
  origin: output of GNU ld 2.40 and the stub driver of CUDA 13.0
  log: |
    /usr/bin/ld: warning: libcuda.so.1, needed by ./libkernels.so, not found (try using -rpath or -rpath-link)
    /usr/bin/ld: ./libkernels.so: undefined reference to `cuMemCreate'
    collect2: error: ld returned 1 exit status

- finds: [libcuda-link]
  says: ["-rpath-link"]
  origin: output of GNU ld 2.40 and the stub driver of CUDA 13.0
  log: |
    /usr/bin/ld: ./libkernels.so: undefined reference to `cuMemCreate'
    collect2: error: ld returned 1 exit status

- finds: [libcuda-link]
  says: ["stubs directory"]
  origin: output of GNU ld 2.40
  log: |
    /usr/bin/ld: cannot find -lcuda: No such file or directory
    collect2: error: ld returned 1 exit status

- finds: [mixed-headers]
  origin: output of nvcc 13.0, with the headers of CUDA 12.4
  log: |
    In file included from tmpxft_00003380_00000000-6_k.cudafe1.stub.c:1:
    /tmp/tmpxft_00003380_00000000-6_k.cudafe1.stub.c:13:184: error: macro "__cudaLaunch" passed 2 arguments, but takes just 1
       13 | __attribute__((visibility("hidden"))) void __device_stub__Z1kPi(int *__par0){__cudaLaunchPrologue(1);__cudaSetupArgSimple(__par0, 0UL);__cudaLaunch(((char *)((void ( *)(int *))k)), 0U);}
          |                                                                                                                                                                                        ^

- finds: [mixed-headers]
  origin: written
  log: |
    /usr/local/cuda/include/cccl/cuda/std/__cccl/cuda_toolkit.h:41:8: error: #error "CUDA compiler and CUDA toolkit headers are incompatible, please check your include paths"

- finds: [cublas-missing]
  says: ["files for cublas", "apt install cublas"]
  origin: output of CMake 3.25.1
  log: |
    -- The CXX compiler identification is GNU 12.2.0
    -- Detecting CXX compiler ABI info
    -- Detecting CXX compiler ABI info - done
    -- Check for working CXX compiler: /usr/bin/c++ - skipped
    -- Detecting CXX compile features
    -- Detecting CXX compile features - done
    -- Configuring done
    CMake Error at CMakeLists.txt:4 (target_link_libraries):
      Target "engine" links to:

        CUDA::cublas

      but the target was not found.  Possible reasons include:

        * There is a typo in the target name.
        * A find_package call is missing for an IMPORTED target.
        * An ALIAS target is missing.



    -- Generating done
    CMake Generate step failed.  Build files cannot be regenerated correctly.

- finds: [cublas-missing]
  says: ["files for cublas"]
  origin: written
  log: |
    CMake Error at /usr/share/cmake-3.28/Modules/FindCUDAToolkit.cmake:990 (message):
      Unable to find cublas_v2.h in either "/usr/local/cuda/include" or "/usr/math_libs/include"

- finds: [cublas-missing]
  says: ["files for cublas"]
  origin: output of GCC 12.2
  log: |
    bl.cpp:1:10: fatal error: cublas_v2.h: No such file or directory
        1 | #include <cublas_v2.h>
          |          ^~~~~~~~~~~~~
    compilation terminated.

- finds: [cublas-missing]
  says: ["files for cublas"]
  origin: output of GNU ld 2.40
  log: |
    /usr/bin/ld: cannot find -lcublas: No such file or directory
    collect2: error: ld returned 1 exit status

- finds: [runtime-dev-not-found]
  says: ["cannot find cuda_runtime.h"]
  origin: output of GCC 12.2
  log: |
    rt.cpp:1:10: fatal error: cuda_runtime.h: No such file or directory
        1 | #include <cuda_runtime.h>
          |          ^~~~~~~~~~~~~~~~
    compilation terminated.

- finds: [runtime-dev-not-found]
  says: ["cannot find -lcudart"]
  origin: output of GNU ld 2.40
  log: |
    /usr/bin/ld: cannot find -lcudart: No such file or directory
    collect2: error: ld returned 1 exit status

- finds: [host-cxx-missing]
  says: ["no C++ compiler installed"]
  origin: written
  log: |
    gcc: fatal error: cannot execute ‘cc1plus’: execvp: No such file or directory
    compilation terminated.
    nvcc fatal   : Failed to preprocess host compiler properties.

- finds: [host-cxx-missing]
  says: ["cannot run its host compiler"]
  origin: output of nvcc 13.0
  log: |
    /usr/bin/g++-9: No such file or directory
    nvcc fatal   : Failed to preprocess host compiler properties.

- finds: [torch-cuda-mismatch]
  says: ["is CUDA 12.4, and PyTorch was built with 11.8", "CUDA_HOME at CUDA 11"]
  origin: written
  log: |
    RuntimeError: The detected CUDA version (12.4) mismatches the version that was used to compile
    PyTorch (11.8). Please make sure to use the same CUDA versions.

- finds: [needs-arch-suffix]
  says: ["uses wgmma.fence", "90a-real"]
  origin: output of nvcc 13.0
  log: |
    ptxas /tmp/tmpxft_000032ef_00000000-6_wg.ptx, line 21; error   : Instruction 'wgmma.fence' not supported on .target 'sm_90'
    ptxas fatal   : Ptx assembly aborted due to errors

- finds: [arch-too-low]
  says: ["uses __dp4a"]
  origin: output of nvcc 12.4
  log: |
    dp.cu(1): error: identifier "__dp4a" is undefined
      __attribute__((global)) void k(int*p){*p=__dp4a(p[0],p[1],0);}
                                               ^

    1 error detected in the compilation of "dp.cu".

- finds: [arch-too-low]
  says: ["uses atomicAdd"]
  origin: output of nvcc 12.4
  log: |
    at.cu(1): error: no instance of overloaded function "atomicAdd" matches the argument list
                argument types are: (double *, double)
      __attribute__((global)) void k(double*p){atomicAdd(p,1.0);}
                                               ^

- finds: [arch-too-low]
  says: ["uses cp.async.commit_group"]
  origin: output of nvcc 13.0
  log: |
    ptxas /tmp/tmpxft_00003325_00000000-6_cp.ptx, line 21; error   : Feature 'cp.async.commit_group' requires .target sm_80 or higher
    ptxas fatal   : Ptx assembly aborted due to errors

- finds: [source-predates-cuda13]
  says: ["cudaDeviceProp::clockRate"]
  origin: output of nvcc 13.0
  log: |
    cl.cu(1): error: class "cudaDeviceProp" has no member "clockRate"
      int f(cudaDeviceProp p){return p.clockRate;}
                                       ^

    1 error detected in the compilation of "cl.cu".

- finds: [source-predates-cuda13]
  says: ["cannot find thrust/sort.h"]
  origin: output of GCC 12.2
  log: |
    th.cpp:1:10: fatal error: thrust/sort.h: No such file or directory
        1 | #include <thrust/sort.h>
          |          ^~~~~~~~~~~~~~~
    compilation terminated.

- finds: [source-predates-cuda13]
  says: ["the libcu++ of this CUDA needs C++17"]
  origin: output of nvcc 13.0
  log: |
    In file included from /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cuda/std/detail/libcxx/include/__config:24,
                     from /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cuda/std/detail/__config:43,
                     from /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cuda/std/version:14,
                     from /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cuda/version:14,
                     from /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cub/version.cuh:49,
                     from cub.cu:1:
    /usr/local/cuda-13.0/targets/x86_64-linux/include/cccl/cuda/std/__internal/cpp_dialect.h:40:6: error: #error libcu++ requires at least C++ 17. Define CCCL_IGNORE_DEPRECATED_CPP_DIALECT to suppress this message.
       40 | #    error libcu++ requires at least C++ 17. Define CCCL_IGNORE_DEPRECATED_CPP_DIALECT to suppress this message.
          |      ^~~~~

- finds: [fatbin-too-large]
  says: ["compress them with -Xfatbin"]
  origin: written
  log: |
    tmpxft_00001a2b_00000000-6_mmq.cudafe1.cpp:(.text+0x1f): relocation truncated to fit: R_X86_64_PC32 against `.bss'

- finds: [fatbin-too-large]
  says: ["--offload-compress"]
  origin: written
  log: |
    ld.lld: error: mmq.cu.o:(.text+0x1f): relocation R_X86_64_PC32 out of range: 2147503412 is not in [-2147483648, 2147483647]

- finds: [warp-function-needs-sync]
  says: ["uses __shfl_down with no thread mask"]
  origin: written
  log: |
    sum.cu(4): error: identifier "__shfl_down" is undefined
    ptxas sum.ptx, line 31; error   : Instruction 'shfl' without '.sync' is not supported on .target sm_70 and higher from PTX ISA version 6.4

- finds: [bundled-library-mismatch]
  says: ["own copy of cub"]
  origin: written
  log: |
    third_party/cub/cub/util_type.cuh(97): error: name followed by "::" must be a class or namespace name
    config.h:79:2: error: #error The version of CUB in your include path is not compatible with this release of Thrust.

- finds: [libcuda-link]
  origin: output of CMake 3.25
  log: |
    CMake Error at CMakeLists.txt:6 (target_link_libraries):
      Target "e" links to:

        CUDA::cuda_driver

      but the target was not found.  Possible reasons include:

- finds: [libcuda-link]
  origin: written
  log: |
    CUDA_CUDA_LIBRARY (ADVANCED)
        linked by target "e" in directory /src

- finds: [toolkit-missing]
  says: ["ROCm build looks for CUDA", "turn the CUDA option off"]
  origin: written
  log: |
    $ cmake -B build -DGGML_CUDA=ON -DAMDGPU_TARGETS=gfx1100
    CMake Error at src/CMakeLists.txt:90 (message):
      CUDA Toolkit not found

- finds: [default-arch-without-gpu]
  says: ["--offload-arch flags"]
  origin: written
  log: |
    clang++: error: cannot determine amdgcn architecture: ; consider passing it via '--offload-arch'
    make: *** [Makefile:9: a.o] Error 1

- finds: [arch-dropped]
  says: ["sm_35", "the Makefile's -gencode"]
  origin: written
  log: |
    nvcc fatal   : Unsupported gpu architecture 'compute_35'
    make: *** [Makefile:14: blur.o] Error 1

- finds: [nvcc-not-on-path]
  says: ["is older than the toolkit"]
  origin: written
  log: |
    Failed to extract nvcc implicit link line.

- finds: [kernel-too-large]
  origin: written
  log: |
    ptxas error   : Entry function '_Z4tilePf' uses too much shared data (0x10000 bytes, 0xc000 max)
