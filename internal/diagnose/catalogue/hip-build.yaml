# Building with HIP's clang.
backend: hip
rules:
  - id: libstdcxx-dev-missing
    phase: compile
    blame: toolchain
    match: |
      fatal error: '(?P<missing>c(?:math|stdlib|stdint|stddef|stdio|string|assert|limits|float)|algorithm|array|atomic|chrono|complex|functional|iostream|limits|map|memory|new|string|thread|tuple|type_traits|utility|vector)' file not found
      Could not find standard C\+\+ header '(?P<missing>\w+)'
      (?:cannot find|unable to find library) (?P<missing>-lstdc\+\+)(?:[\s:]|$)
    without: [windows-clang]
    cause: "clang cannot find {{.missing}}: it uses the newest GCC installed{{with .selected}}, GCC {{.}}{{end}}, which has no C++ development files"
    fix: install the libstdc++ development package of that GCC (`clang++ -v` names it), or select a complete one with --gcc-install-dir
    needs: ["{{with .selected}}libstdc++-{{.}}{{end}}"]
    repair: &next {action: next-toolchain, summary: tried another toolchain}

  - id: rocm-path-breaks-bitcode
    phase: compile
    blame: toolchain
    match: &no-bitcode |
      cannot find ROCm device library[;.]
    with: [rocm-root-given]
    without: [bitcode-given]
    cause: ROCM_PATH or --rocm-path replaces clang's own search for the device bitcode, and that root has no amdgcn/bitcode
    fix: unset ROCM_PATH, or also set HIP_DEVICE_LIB_PATH to the directory that holds ocml.bc
    repair:
      unset_env: [ROCM_PATH]
      summary: unset ROCM_PATH

  - id: device-libs-not-found
    phase: compile
    blame: toolchain
    match: *no-bitcode
    cause: clang cannot find ROCm's device bitcode
    fix: install the device libraries for this clang, or pass the directory that holds ocml.bc as --rocm-device-lib-path; -nogpulib is no cure
    needs: [rocm-device-libs]
    repair: *next

  - id: gpu-newer-than-toolkit
    phase: compile
    blame: toolchain
    match: |
      invalid target ID '(?P<gfx>[^':]*)[^']*'
      cannot find ROCm device library for (?P<gfx>(?P<known>gfx)[\w-]+)
      unsupported HIP gpu architecture: (?P<gfx>[\w-]+)
    cause: "this ROCm does not know {{.gfx}}: {{if .known}}its device libraries are older than that GPU{{else}}it is older than that GPU, or the name is misspelt{{end}}"
    fix: >-
      use {{with lookup "first-rocm" .gfx}}ROCm {{.}} or newer{{else}}a newer ROCm{{end}}, and its own clang rather than the system's;
      if you have no such GPU, {{template "name-archs" .}}
    repair: &other-sdk {action: next-sdk, summary: tried another SDK}

  - id: compiler-sdk-skew
    phase: compile
    blame: toolchain
    match: |
      cannot find ROCm device library for ABI version [6-9]
    cause: clang is newer than the ROCm whose bitcode it uses
    fix: use the clang that belongs to this ROCm, or pass -mcode-object-version=5
    repair:
      gpu_flags: [-mcode-object-version=5]
      summary: added -mcode-object-version=5

  - id: compiler-sdk-skew
    phase: compile
    blame: toolchain
    match: |
      cannot find ROCm device library for ABI version [45]
      use of undeclared identifier '__llvm_amdgcn_\w+'
      \(Producer: 'LLVM[^']*' Reader: 'LLVM
    cause: clang and ROCm's headers or bitcode come from different releases
    fix: use the clang that belongs to this ROCm
    repair: *other-sdk

  - id: rocm-cmake-package-missing
    phase: configure
    blame: machine
    match: |
      (?P<harmless>CMake Warning[^:]*:?[^:]*:\d+ \(find_package\): )?By not providing 'Find(?P<package>HIP|hip(?:-lang|blas[\w-]*|BLAS\w*|cub|fft|rand|solver|sparse)?|roc(?:blas|fft|prim|rand|solver|sparse|thrust|wmma)|amd_comgr|hsa-runtime64|AMDDeviceLibs)\.cmake'
      (?P<harmless>CMake Warning[^:]*:?[^:]*:\d+ \(find_package\): (?:By not[^,]*, but CMake did not find one\. )?)?Could not find a package configuration file provided by '(?P<package>HIP|hip(?:-lang|blas[\w-]*|BLAS\w*|cub|fft|rand|solver|sparse)?|roc(?:blas|fft|prim|rand|solver|sparse|thrust|wmma)|amd_comgr|hsa-runtime64|AMDDeviceLibs)'
    cause: "CMake cannot find ROCm's {{.package}} package"
    fix: install its development package; if it is installed, set ROCM_PATH and CMAKE_PREFIX_PATH to ROCm's root (`hipconfig -R`)
    # A log that shows ROCm's own compiler shows that HIP is installed.
    needs: ['{{$need := or (lookup "package" (lower .package)) (lower .package)}}{{if not (and .vendor_rocm (eq $need "hip"))}}{{$need}}{{end}}']
    repair: *other-sdk

  - id: instruction-not-on-card
    phase: compile
    blame: project
    match: |
      '(?P<builtin>__builtin_amdgcn_\w+)' needs target feature (?P<feature>[\w,-]+)
      instruction not supported on this GPU|error: invalid operand for instruction|Illegal instruction detected|Cannot select: intrinsic %(?P<builtin>llvm\.amdgcn\S+)
    hides: [compiler-crash]
    cause: "the source uses {{or .builtin \"an instruction\"}}, and this GPU lacks {{with .feature}}the feature {{.}}{{else}}it{{end}}"
    fix: build only for the GPUs that the project supports (CDNA and RDNA differ), or choose another of its backends in place of those kernels

  - id: warp-size-not-constant
    phase: compile
    blame: project
    match: |
      non-constexpr function 'operator int' cannot be used in a constant expression
      error: variable length array declaration (?:not allowed at file scope|cannot have 'static' storage)
    with: [compiled-for-amd]
    cause: &warp-cause a size in the source is not a constant; the usual reason is warpSize, which was one until ROCm 7
    fix: &warp-fix if it comes from warpSize, build with ROCm 6.4 or older, or use a revision of the engine that supports ROCm 7

  - id: warp-size-not-constant
    case: quoted
    phase: compile
    blame: project
    shapes: [located]
    where: {message: 'constant|constexpr', evidence: '\b(warpSize|WARP_SIZE|C10_WARP_SIZE)\b'}
    without: [nvcc-used]
    cause: *warp-cause
    fix: *warp-fix

  - id: findhip-not-loaded
    phase: configure
    blame: toolchain
    match: |
      Unknown CMake command '(?:hip_add_|HIP_ADD_)
      No 'FindHIP\.cmake' found in CMAKE_MODULE_PATH
    cause: the project looks for the FindHIP module in a directory where this ROCm does not have it
    fix: add ROCm's lib/cmake/hip to CMAKE_MODULE_PATH
    repair:
      defines: {CMAKE_MODULE_PATH: "{sdk_lib}/cmake/hip"}
      summary: added ROCm's modules to CMAKE_MODULE_PATH

  - id: distro-headers-shadow
    phase: compile
    blame: toolchain
    rank: root
    match: |
      (?:^|\s)/usr/include/hip/\S+:\d+:\d+: (?:fatal )?error:
    with: [vendor-rocm]
    without: [distro-rocm-chosen]
    hides: [hip-platform-wrong, sdk-release-mismatch]
    cause: &shadow-cause the distro's older HIP headers in /usr/include are read in place of those that belong to this compiler
    fix: &shadow-fix remove one of the two installations, or pass the SDK's include directory with -isystem in the HIP and C++ flags
    repair: &sdk-headers-first
      gpu_flags: ["-isystem{sdk_include}"]
      cxx_flags: ["-isystem{sdk_include}"]
      summary: put the SDK's headers first

  - id: distro-headers-shadow
    phase: compile
    blame: toolchain
    rank: root
    match: |
      /usr/include/hip/\S+:\d+:\d+: error: use of undeclared identifier '__AMDGCN_WAVEFRONT_SIZE
    cause: *shadow-cause
    fix: *shadow-fix
    repair: *sdk-headers-first

  - id: rocm-root-or-hip-lang-missing
    phase: configure
    blame: machine
    rank: broad
    match: |
      Failed to find ROCm root directory
      does not contain the HIP runtime CMake package
    cause: CMake finds no ROCm root with lib/cmake/hip-lang in it
    fix: >-
      install HIP's development package, and set CMAKE_HIP_COMPILER to its clang++ and CMAKE_HIP_COMPILER_ROCM_ROOT to
      its root; with Debian's layout, plain CMake also needs version 3.28
    needs: [hip]
    repair: *other-sdk

  - id: hipcc-as-hip-compiler
    phase: configure
    blame: machine
    match: |
      is set to the hipcc wrapper
    cause: CMake refuses hipcc as its HIP compiler
    fix: set CMAKE_HIP_COMPILER to the SDK's clang++, and unset HIPCXX
    repair:
      defines: {CMAKE_HIP_COMPILER: "{compiler}"}
      unset_env: [HIPCXX]
      action: clean-configure
      summary: used the SDK's clang++ in place of hipcc

  - id: gcc16-format-noinline
    phase: compile
    blame: toolchain
    match: |
      /c\+\+/(?:(?P<headers>\d+)[\d.]*/)?(?:bits/)?format(?:\.h)?:\d+:\d+: error: expected identifier
    cause: &noinline-cause "HIP's __noinline__ macro breaks an attribute in the C++ library of {{with .headers}}GCC {{.}}{{else}}this GCC{{end}}"
    fix: >-
      add `-include format` to the C++ flags, or select an older GCC with --gcc-install-dir in the HIP and C++ flags
    # The compiler driver does this for single files, but cannot get in front of a precompiled header.
    repair:
      cxx_flags: [-include, format]
      action: next-toolchain
      summary: included <format> first

  - id: gcc16-format-noinline
    case: attribute
    phase: compile
    blame: toolchain
    match: |
      (?:/c\+\+/(?P<headers>\d+)\S* error: )?use of undeclared identifier 'noinline'
    cause: *noinline-cause
    fix: select an older GCC with --gcc-install-dir in the HIP and C++ flags, or update HIP
    repair: *next

  - id: compiler-rt-missing
    phase: link
    blame: machine
    match: |
      (?:cannot find|cannot open|no such file or directory:) '?\S*/libclang_rt\.builtins[\w-]*\.a
    cause: clang is installed without its compiler-rt libraries, which HIP programs link
    fix: install the compiler-rt package of that clang's release, which Debian and Ubuntu call libclang-rt-N-dev
    repair: *other-sdk

  - id: hip-compiler-id-unknown
    phase: configure
    blame: toolchain
    rank: symptom
    match: |
      The HIP compiler identification is unknown
      Check for working HIP compiler: (?s:[^:]*:?[^:]*?) - broken
    without: [configured]
    cause: the HIP compiler cannot build CMake's test program, and later errors may blame something else
    fix: >-
      the usual reasons are a newest GCC with no libstdc++ development package, and device libraries that clang cannot find;
      `gpusetup explain` on CMakeFiles/CMakeConfigureLog.yaml, or `gpusetup doctor`, tells which
    repair: *next

  - id: hipblas-api-mismatch
    phase: compile
    blame: toolchain
    match: |
      unknown type name 'hipblas(?:Datatype|ComputeType)_t'
      no matching function for call to 'hipblasGemm\w*Ex\w*'
      use of undeclared identifier 'HIPBLAS_(?:R|COMPUTE)_\w+'
    hides: [sdk-release-mismatch]
    cause: the source is written for another major release of hipBLAS; ROCm 7 changed its types
    fix: update the engine or its copy of ggml, or use {{or .wanted "a ROCm of the release that it expects"}}
    repair: *other-sdk

  - id: gcc-given-hip-flags
    phase: compile
    blame: toolchain
    match: |
      unrecognized command[- ]line option '(?:--offload-arch|--cuda-gpu-arch|--hip-link|--hip-path|--rocm-path|-mllvm)
      language hip not recognized
    cause: the project compiles HIP with its C++ compiler, and that is GCC
    fix: set {{if and .cmake_build (not .pip)}}CMAKE_C_COMPILER and CMAKE_CXX_COMPILER{{else}}CC and CXX{{end}} to the SDK's clang and clang++
    repair: {action: sdk-compiler-as-host, summary: used the SDK's clang for C and C++}

  # clang has found HIP, or it would not have got so far.
  - id: hip-headers-not-found
    case: release
    phase: compile
    blame: toolchain
    shapes: [header]
    where: {header: ^hip/}
    except: {header: '/hip_runtime(_api)?\.h$'}
    with: [compiled-for-amd]
    cause: "this ROCm{{with .rocm}}, {{.}},{{end}} has no {{.header}}: the source is written for another release, usually a newer one"
    fix: use the ROCm that the project names; if this one has the header, pass its include directory with -isystem
    repair: &sdk-include
      gpu_flags: ["--hip-path={sdk}", "-I{sdk_include}"]
      cxx_flags: ["-I{sdk_include}"]
      summary: added the SDK's include directory

  - id: hip-headers-not-found
    phase: compile
    blame: toolchain
    match: |
      fatal error: '?(?P<header>(?P<package>hip|hipblas|hipblaslt|rocblas|hipcub|rocprim|hiprand|rocwmma|hipsparse|hipsolver|hipfft|rocrand|rocsolver)(?:-common)?/[\w./-]+)[:']
      cannot find HIP runtime[;.]
    cause: "the compiler cannot find {{or .header \"the HIP runtime's headers\"}}"
    fix: >-
      install the development package, or pass the SDK's root with --hip-path and its include directory with -isystem;
      if both are done, this ROCm is older than the source
    needs: ['{{or .package "hip"}}']
    repair: *sdk-include

  - id: hip-headers-not-found
    case: thrust
    phase: compile
    blame: toolchain
    shapes: [header]
    where: {header: ^thrust/}
    with: [amd]
    cause: "the compiler cannot find {{.header}}, which ROCm has in rocThrust"
    fix: install rocThrust's development package
    needs: [rocthrust]

  - id: lld-needs-old-libxml2
    phase: link
    blame: toolchain
    match: |
      lld: error while loading shared libraries: libxml2\.so\.2\b
    cause: ROCm's linker needs libxml2.so.2, which this distro no longer ships
    fix: install a compatibility package that has libxml2.so.2, or a ROCm built for this distro; a link to a newer libxml2 is unsafe
    repair: *other-sdk

  - id: rocwmma-unsupported
    phase: compile
    blame: toolchain
    match: |
      \brocwmma/\S+:\d+:\d+: error:
    cause: this rocWMMA does not support the architecture or the engine's source
    fix: turn off the engine's rocWMMA option (GGML_HIP_ROCWMMA_FATTN in ggml), or use a rocWMMA that supports this GPU

  - id: toolchain-too-old
    phase: configure
    blame: toolchain
    match: |
      At least ROCM/HIP V(?P<wanted>\d+(?:\.\d+)*) is required
    cause: "the engine needs ROCm {{.wanted}} or newer"
    fix: install a newer ROCm; no flag helps
    repair: *other-sdk

  - id: sdk-tool-path-wrong
    phase: configure
    blame: machine
    match: |
      (?P<tool>\S*(?:(?:rocm|llvm)\S*/bin/(?:amd)?clang(?:\+\+)?|hipcc|hipconfig)): (?:(?:command )?not found|%{no-such-file})
      make(?:\[\d+\])?: (?P<tool>hipcc): \S|make(?:\[\d+\])?: (?P<tool>/opt/rocm\S*/bin/hipcc): \S
      (?P<tool>\S*(?:hipcc|amdclang\S*|rocm\S*/clang\S*)) is not a full path
      The CMAKE_HIP_COMPILER: (?P<tool>\S+) is not a full path|environment variable HIPCXX: (?P<tool>\S*[^\s.])|No (?P<tool>CMAKE_HIP_COMPILER) could be found
    shapes: [tool]
    where: {tool: '(?i)(^|/)(hipcc|hipconfig|hipify[\w-]*|amdclang\S*)(\.\w+)?$|rocm.*/clang'}
    hides: [program-missing]
    cause: "the build runs {{.tool}}, which is not there"
    fix: add the SDK's bin to PATH, and correct or unset ROCM_PATH and HIP_PATH; a ROCm runtime alone has no compiler
    repair:
      unset_env: [ROCM_PATH, HIP_PATH, HIP_CLANG_PATH]
      summary: cleared inherited ROCm paths

  - id: hip-wrapper-not-included
    phase: compile
    blame: toolchain
    match: |
      __clang_cuda_complex_builtins\.h:\d+:\d+: error: use of undeclared identifier
    cause: clang did not find HIP's version, so it left out the header that declares device math
    fix: pass the SDK's root with --hip-path
    repair:
      gpu_flags: ["--hip-path={sdk}"]
      summary: added --hip-path

  - id: host-hardening-in-device-code
    phase: compile
    blame: toolchain
    match: |
      reference to __host__ function '__glibcxx_assert_fail'
    cause: libstdc++'s assertions are on in GPU code, where they cannot be compiled
    fix: build optimised and add -U_GLIBCXX_ASSERTIONS to the HIP flags, or use a newer ROCm
    repair:
      gpu_flags: [-U_GLIBCXX_ASSERTIONS]
      summary: added -U_GLIBCXX_ASSERTIONS to the GPU flags

  - id: host-hardening-in-device-code
    phase: compile
    blame: toolchain
    match: |
      option 'cf-protection=\w+' cannot be specified on this target
    cause: -fcf-protection reaches the GPU compile, and only CPUs have it
    fix: add -Xarch_device -fcf-protection=none to the HIP flags
    repair:
      gpu_flags: [-Xarch_device, -fcf-protection=none]
      summary: kept -fcf-protection out of GPU code

  - id: hip-platform-wrong
    phase: compile
    blame: toolchain
    match: |
      Must define exactly one of __HIP_PLATFORM_
      sh: (?:line )?\d+: /usr/local/cuda/bin/nvcc: (?:not found|%{no-such-file})
    cause: &platform-cause HIP was not told that its platform is AMD, so its headers stop or hipcc looks for nvcc
    fix: &platform-fix set HIP_PLATFORM=amd, and add -D__HIP_PLATFORM_AMD__ to the C++ flags; check that hipcc belongs to a whole ROCm, with its clang
    repair: &platform
      cxx_flags: [-D__HIP_PLATFORM_AMD__]
      env: {HIP_PLATFORM: amd}
      summary: set HIP's platform to AMD

  - id: hip-platform-wrong
    case: nvcc
    phase: compile
    blame: toolchain
    shapes: [tool]
    where: {tool: /nvcc$}
    with: [hipcc-used]
    hides: [nvcc-not-on-path]
    cause: *platform-cause
    fix: *platform-fix
    repair: *platform
