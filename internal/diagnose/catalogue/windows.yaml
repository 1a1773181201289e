# Visual Studio, and loading DLLs.
rules:
  - id: msvc-too-new
    phase: configure
    blame: toolchain
    match: |
      unsupported Microsoft Visual Studio version
      STL1002: Unexpected compiler version, expected CUDA (?P<wanted>\d+\.\d+)
    cause: "nvcc{{with .nvcc}} {{.}}{{end}} does not accept this version of MSVC"
    fix: "use {{with .wanted}}CUDA {{.}} or newer{{else}}a newer CUDA{{end}}, or select an older toolset with `vcvarsall.bat x64 -vcvars_ver=VERSION`"
    repair: &next {action: next-toolchain, summary: tried another toolchain}

  - id: msvc-cmath-clash
    phase: compile
    blame: toolchain
    match: |
      __device__ function '(?P<function>is\w+)' cannot overload __host__ __device__ function
    cause: "the <cmath> of this MSVC declares {{.function}} in a way that clashes with clang's HIP headers"
    fix: "select a toolset older than 14.51 with `vcvarsall.bat x64 -vcvars_ver=VERSION`, or use a newer HIP SDK"
    repair: *next

  - id: msvc-preprocessor
    phase: compile
    blame: toolchain
    match: |
      MSVC/cl\.exe with traditional preprocessor is used
    cause: the headers of CUDA 13.2 and newer need MSVC's conforming preprocessor
    fix: add -Xcompiler=/Zc:preprocessor to the CUDA flags and /Zc:preprocessor to the C++ flags
    repair:
      gpu_flags: ["-Xcompiler=/Zc:preprocessor"]
      cxx_flags: ["/Zc:preprocessor"]
      summary: added /Zc:preprocessor

  - id: no-cuda-toolset
    phase: configure
    blame: machine
    match: |
      No CUDA toolset found
      The CUDA Toolkit (?:v[\d.]+ )?directory '' does not exist|error MSB4019: [^\n]*CUDA \d
    cause: this Visual Studio lacks CUDA's MSBuild files
    fix: >-
      add Visual Studio Integration in the CUDA installer, or copy the toolkit's extras\visual_studio_integration\MSBuildExtensions
      into Visual Studio's BuildCustomizations; or configure with -G Ninja in an x64 developer prompt

  - id: windows-msvc-generator
    phase: configure
    blame: machine
    match: |
      HIP language not currently supported by '[^']+' generator
      ignoring unknown option '(?:--offload-arch|--hip-link)
    cause: &generator-cause this generator cannot build HIP; Visual Studio's always compiles with MSVC
    fix: &generator-fix configure in a clean build directory with -G Ninja, and the SDK's clang and clang++ as the C and C++ compilers

  - id: windows-msvc-generator
    phase: configure
    blame: machine
    match: |
      Only LLVM is supported for HIP
    with: [visual-studio-generator]
    cause: *generator-cause
    fix: *generator-fix

  - id: library-missing
    phase: link
    blame: machine
    rank: broad
    match: |
      (?:could not open |cannot open (?:input )?file |error LNK1(?:104|181): [^']{0,60})'(?P<library>[\w+.-]+)\.lib'
    cause: "the linker cannot find {{.library}}.lib"
    fix: install the library, or add its directory to the variable LIB

  - id: windows-no-msvc-environment
    phase: configure
    blame: machine
    match: |
      Cannot find compiler 'cl\.exe' in PATH
      (?:could not open|cannot open file) '(?:msvcrtd?|libcmtd?|oldnames|kernel32)\.lib'
      No CMAKE_RC_COMPILER could be found
    hides: [library-missing]
    cause: &environment-cause MSVC's tools, headers and libraries are not in this shell's environment
    fix: &environment-fix build in an x64 Native Tools prompt (vcvars64.bat); if there is none, install Visual Studio's C++ workload

  - id: windows-no-msvc-environment
    phase: configure
    blame: machine
    match: |
      fatal error: '(?:cmath|cstdlib|vcruntime\.h|corecrt\.h|stdlib\.h|stdio\.h)' file not found
      Could not find standard C\+\+ header
    with: [windows-clang]
    cause: *environment-cause
    fix: *environment-fix

  - id: windows-backend-dll-missing
    phase: run
    blame: machine
    rank: symptom
    match: |
      Available devices: \(none\)
    cause: the engine lists no GPU; on Windows its backend DLL fails without a word when a DLL that it needs is not found
    fix: add the SDK's bin to PATH (%HIP_PATH%\bin, or %CUDA_PATH%\bin and bin\x64)
