# CMake itself, its cache and the tools that it drives.
rules:
  - id: cmake-too-old
    phase: configure
    blame: machine
    match: |
      CMake (?P<wanted>\d[\d.]*)(?:\.\.\.[\d.]+)? or higher is required\. You are running version (?P<installed>\d+(?:\.\d+)*)
    cause: "the project needs CMake {{.wanted}} or newer, and this is {{.installed}}"
    fix: "put CMake {{.wanted}} or newer first on PATH; `pipx install cmake` has one where the distro does not"

  - id: cmake-too-old
    phase: configure
    blame: machine
    match: |
      Could not find cmake module file: CMakeDetermineHIPCompiler\.cmake
    cause: this CMake is older than 3.21, which added the HIP language
    fix: put CMake 3.21 or newer first on PATH

  - id: cmake-too-old
    phase: configure
    blame: machine
    match: |
      Unsupported gpu architecture 'compute_(?:native|all|all-major)?'
      CMAKE_CUDA_ARCHITECTURES: \S+ is not one of the following
    cause: this CMake does not understand the list of CUDA architectures
    fix: "give plain numbers, or use a newer CMake: native needs 3.24, the suffix a 3.25, and the suffix f 3.31.8 or 4.0.2"

  - id: cmake-too-old
    phase: configure
    blame: toolchain
    match: |
      requires the language dialect 'CUDA(?P<std>\d+)'
    cause: "CMake or nvcc is too old for C++{{.std}} in CUDA sources"
    fix: C++17 needs CMake 3.18 and CUDA 11, and C++20 needs CMake 3.25.2 and CUDA 12; check which nvcc is first on PATH
    repair: {action: next-sdk, summary: tried another SDK}

  - id: cmake-too-old
    phase: configure
    blame: machine
    match: |
      set_property could not find TARGET CUDA::nvToolsExt
    cause: this CMake fails on a CUDA toolkit that has no nvToolsExt library, even if the project uses none
    fix: put CMake 3.25.2 or newer first on PATH, or configure with -DCUDA_nvToolsExt_LIBRARY=libnvToolsExt.so
    repair:
      defines: {CUDA_nvToolsExt_LIBRARY: libnvToolsExt.so}
      summary: set CUDA_nvToolsExt_LIBRARY

  - id: cmake-too-old
    case: policy
    phase: configure
    blame: machine
    match: |
      Policy '(?P<policy>CMP\d+)' is not known to this version
    cause: "this CMake is older than the policy {{.policy}}, which the project sets"
    fix: put a newer CMake first on PATH

  - id: cmake-too-new
    case: policy
    phase: configure
    blame: machine
    match: |
      Policy (?P<policy>CMP\d+) may not be set to OLD
    cause: "the project asks for the old behaviour of {{.policy}}, which CMake 4 has dropped"
    fix: use CMake 3, or a newer revision of the project

  - id: cmake-too-new
    phase: configure
    blame: machine
    match: |
      Compatibility with CMake < (?P<floor>3\.5) has been removed from CMake
    cause: "the project or one of its dependencies asks for a CMake older than {{.floor}}, which CMake 4 refuses"
    fix: "configure with -DCMAKE_POLICY_VERSION_MINIMUM={{.floor}}, or raise that cmake_minimum_required()"
    repair:
      defines: {CMAKE_POLICY_VERSION_MINIMUM: "3.5"}
      summary: set CMAKE_POLICY_VERSION_MINIMUM=3.5

  - id: stale-cache
    phase: configure
    blame: machine
    match: |
      The current CMakeCache\.txt directory (?s:.*?) is different than the directory
      Does not match the generator used previously
      does not match the source (?s:.*?) used to generate cache
    cause: the build directory was configured for another location or generator
    fix: delete CMakeCache.txt and CMakeFiles in the build directory, and configure again
    repair: {action: clean-configure, summary: configured from a clean cache}

  - id: release-flags-empty
    phase: verify
    blame: machine
    match: |
      CMAKE_(?P<language>CUDA|HIP)_FLAGS_RELEASE:STRING=$
    with: [release-build]
    cause: "a failed configure left CMAKE_{{.language}}_FLAGS_RELEASE empty in the cache, so GPU sources lose -O3 -DNDEBUG"
    fix: "run `gpusetup doctor BUILD_DIR --fix`, or delete CMakeCache.txt and CMakeFiles and configure again"
    repair: {action: clean-configure, summary: configured from a clean cache}

  - id: build-input-missing
    phase: compile
    blame: machine
    match: |
      ninja: error: '(?P<input>[^']+)', needed by '[^']+', missing and no known rule
      No rule to make target '(?P<input>[^']+)', needed by
    cause: "the build needs {{.input}}, which does not exist"
    fix: >-
      restore the file; if it belongs to a library that was upgraded, configure again in a clean build directory;
      if it is installed elsewhere, some CMake file has this path fixed, so link it there or update that package
    repair: {action: clean-configure, summary: configured from a clean cache}

  - id: file-dated-in-future
    phase: compile
    blame: machine
    match: |
      manifest '[^']+' still dirty after \d+ tries
    cause: a file that CMake reads is dated in the future, so Ninja runs CMake again and again
    fix: set the clock, or give the files the present time with `touch`; archives and network drives bring such dates
    repair:
      defines: {CMAKE_SUPPRESS_REGENERATION: "ON"}
      summary: left it to gpusetup to decide when CMake runs again

  - id: build-tool-missing
    phase: configure
    blame: machine
    match: |
      unable to find a build program corresponding to '(?P<tool>Ninja|Unix Makefiles)
      (?:[Ss]h: (?:line )?(?:\d+: )?|make: )(?P<tool>cmake|ninja|g?make|[cg]\+\+|gcc): (?:(?:command )?not found|%{no-such-file})
      No CMAKE_C(?:XX)?_COMPILER could be found|Failed to find C compiler
      Could not find compiler set in environment variable C(?:C|XX): (?P<tool>\S*[^\s.])
      The CMAKE_C(?:XX)?_COMPILER: (?P<tool>\S+) is not a full path
    shapes: [tool]
    where: {tool: '(^|[/-])(cmake|ninja|g?make|[cg]\+\+|gcc|cc)(-\d+)?(\.exe)?$'}
    except: {tool: '(?i)hipcc|amdclang|rocm'}
    hides: [program-missing]
    cause: "{{or .tool \"a C++ compiler\"}} is not installed, or not on PATH"
    fix: "install it, or add its directory to PATH{{if .windows}}; Visual Studio's tools are there only in an x64 Native Tools prompt{{end}}"
    needs: ['{{$tool := program (or .tool "c++")}}{{or (lookup "package" $tool) $tool}}']

  - id: cmake-package-missing
    phase: configure
    blame: machine
    rank: broad
    match: |
      (?P<harmless>CMake Warning[^:]*:?[^:]*:\d+ \(find_package\): )?By not providing 'Find(?P<package>[^']+)\.cmake'
      (?P<harmless>CMake Warning[^:]*:?[^:]*:\d+ \(find_package\): (?:By not[^,]*, but CMake did not find one\. )?)?Could not find a package configuration file provided by '(?P<package>[^']+)'
      \(message\): Could NOT find (?P<package>[\w+-]+)(?: \(missing: (?P<part>[a-z][\w-]*))?
      \(find_(?:library|program|path|file)\): Could not find (?P<package>\w+) using the following
      CMake Error at [^:]*:?[^:]*:\d+ \(message\): (?P<package>[\w+-]+) (?:\w+ )?(?:was )?not found
    cause: "CMake cannot find {{with .part}}the part {{.}} of {{end}}{{.package}}, which the project requires"
    fix: install its development package, add its prefix to CMAKE_PREFIX_PATH, or turn off the option that needs it

  - id: compiler-check-failed
    phase: configure
    blame: toolchain
    rank: symptom
    match: |
      \(message\): Compiling the (?P<language>CUDA|CXX|C) compiler identification source file
      Check for working (?P<language>CUDA|CXX|C) compiler: (?s:[^:]*:?[^:]*?) - broken
    cause: "the {{.language}} compiler cannot build CMake's test program"
    fix: the reason is in the compiler's output, which CMakeFiles/CMakeConfigureLog.yaml holds (CMakeError.log before CMake 3.26)
    repair: {action: next-toolchain, summary: tried another toolchain}
