# Programs, device files, directories and paths that are not there or cannot be used.
rules:
  - id: path-unquoted
    phase: compile
    blame: machine
    rank: root
    match: |
      [A-Z]:/Program'? (?:is not recognized|: not found|: No such file|: command not found)
      '[A-Z]:/Program'
      (?:no such file or directory|cannot open (?:input |source )?file):? '(?:Files/|Files\.obj|\(x86\))
    hides: [program-missing]
    cause: a tool ran a path with a space in it, under Program Files, without quotes
    fix: >-
      {{if .amd}}set HIP_PATH{{else}}set the variable that holds that path, such as HIP_PATH or CUDA_PATH,{{end}} to the short form
      (C:\PROGRA~1\...), or install the SDK in a directory with no spaces

  - id: arch-list-split
    phase: compile
    blame: project
    shapes: [tool]
    where: {tool: '^(gfx\w+|\d+[af]?(-real|-virtual)?|\d+\.\d(\+PTX)?)$'}
    hides: [program-missing]
    cause: "a list of architectures with semicolons reached a shell, which took {{.tool}} for a command"
    fix: quote the list; if the build passes it on as one flag, give one architecture, or separate them with commas

  - id: variable-malformed
    phase: configure
    blame: machine
    shapes: [tool]
    where: {tool: '^[:;]|.{2}[:;]/'}
    hides: [program-missing, nvcc-not-on-path, sdk-tool-path-wrong]
    cause: "the build runs {{.tool}}, so the variable that names the SDK holds a list of directories"
    fix: set {{if .amd}}ROCM_PATH{{else}}CUDA_HOME{{end}} to one directory, with no colon

  - id: cmake-misused
    phase: configure
    blame: machine
    match: |
      does not appear to contain CMakeLists\.txt|Error: could not load cache
      Could not create named generator|does not support (?:platform|toolset) specification
    cause: CMake was given a directory or a generator that does not fit
    fix: configure with -S SOURCE -B BUILD before building; `cmake --help` lists the generators, and -A and -T are for Visual Studio's alone

  - id: path-too-long
    phase: compile
    blame: machine
    match: |
      Filename too long|[Ff]ilename longer than 260|filename or extension is too long|exceeds the OS max path limit|Long Path support enabled
      command line is too long|Argument list too long
      Cannot open compiler generated file: ''
    cause: a path or a command is longer than the system allows
    fix: >-
      build in a directory with a short path{{if .pip}}, and point TMP at one{{end}}; on Windows, also turn on long paths
      (LongPathsEnabled, and `git config --global core.longpaths true`)

  - id: windows-no-msvc-environment
    case: tool
    phase: configure
    blame: machine
    match: |
      Microsoft Visual C\+\+ [\d.]+ or greater is required|Unable to find vcvarsall
      could not find any instance of Visual Studio
      Command '\['where', 'cl'\]' returned non-zero
      Could not set up the environment for Microsoft Visual Studio
      Building for: NMake Makefiles (?s:.*?)CMAKE_C(?:XX)?_COMPILER not set
      Error checking compiler version for cl(?s:.{0,60}?)WinError 2
      Cannot open include file: '(?:crtdefs|corecrt|vcruntime|stddef|stdio|basetsd|io|[Ww]indows)\.h'
      RC Pass 1: command 'rc /fo
    shapes: [tool]
    where: {tool: '(?i)(^|/)(nmake|cl|msbuild|link|rc|mt|lib|vswhere)(\.exe)?$'}
    hides: [build-tool-missing, compiler-check-failed]
    cause: Visual Studio's C++ tools are not installed, or not in this shell's environment
    fix: >-
      install Visual Studio or its Build Tools with "Desktop development with C++" and a Windows SDK,
      and build in an x64 Native Tools prompt (vcvars64.bat)

  - id: module-scanner-missing
    phase: compile
    blame: machine
    match: |
      CLANG_SCAN_DEPS-NOTFOUND
    hides: [program-missing, cmake-package-missing]
    cause: CMake scans C++20 sources for modules, and this clang has no clang-scan-deps
    fix: >-
      install clang's tools, or set CMAKE_CXX_SCAN_FOR_MODULES=OFF; a project that uses modules can take GCC 14 or newer
      as its host compiler{{if .own_build}} (--host-compiler g++){{end}}

  - id: host-is-32-bit
    phase: configure
    blame: machine
    match: |
      Host[xX]86/x86/cl\.exe(?s:.*?)(?:ACCESS_VIOLATION|broken|asm operand type size)
      (?:library|module) machine type 'x(?:64|86)' conflicts with target machine type
      32 bit compilation is only supported|32-bit compilation is unsupported|asm operand type size\(8\) does not match
    hides: [compiler-crash, link-error, nvcc-front-end-crash]
    cause: the 32-bit compiler is in use, and GPU code is 64-bit only
    fix: build in the x64 Native Tools prompt, not the plain Developer prompt, with a 64-bit Python and a clean build directory

  - id: nvcc-front-end-crash
    phase: compile
    blame: toolchain
    match: |
      'cudafe\+\+' died with status 0xC0000(?:005|409)
    hides: [compiler-crash]
    cause: "nvcc's front end crashed on MSVC's headers: either the 32-bit cl.exe is in use, or this MSVC is newer than the toolkit supports"
    fix: build in the x64 Native Tools prompt; if that is so already, use a newer CUDA toolkit or an older toolset (`vcvarsall.bat x64 -vcvars_ver=VERSION`)
    repair: {action: next-toolchain, summary: tried another toolchain}

  - id: compilers-mixed
    phase: configure
    blame: machine
    match: |
      current configuration mixes Clang and MSVC|You have mixed Clang and MSVC
    cause: one language is compiled with clang and another with MSVC, which CMake refuses
    fix: give the SDK's clang and clang++ as the C, C++ and HIP compilers, with -G Ninja, in a clean build directory

  - id: program-missing
    case: any
    phase: compile
    blame: machine
    rank: broad
    shapes: [tool]
    # A build may try programs that it can do without, so a compiler's own error comes first.
    without: [compiler-error]
    cause: "{{.tool}} was not found: it is not installed, is not on PATH, or has another name in this release"
    fix: '{{or (lookup "tool-fix" (program .tool)) "check its name, install it, or add its directory to PATH"}}'

  - id: program-missing
    case: unnamed
    phase: compile
    blame: machine
    rank: symptom
    match: |
      (?:error|FileNotFoundError): \[WinError 2\]
    cause: the build runs a program that is not on PATH; Windows does not say which, and the usual ones are cl, nvcc, ninja and git
    fix: check each with `where`; cl is on PATH only in an x64 Native Tools prompt, and CUDA_HOME must be one directory

  - id: kfd-permission
    case: device
    phase: detect
    blame: machine
    shapes: [device]
    where: {device: 'kfd|dri', denied: .}
    hides: [no-usable-device]
    cause: "this user may not open {{.device}}"
    fix: >-
      join the group that owns it (`sudo usermod -aG {{or .group "render,video"}} $USER`, or the service's user) and log in again;
      give a container that group with --group-add, and under SELinux set container_use_devices

  - id: no-usable-device
    case: device
    phase: run
    blame: machine
    shapes: [device]
    without: [wsl]
    cause: "{{.device}} cannot be opened: the driver is not loaded or has failed, or a container was not given the device"
    fix: >-
      {{if has .device "nvidia"}}check `nvidia-smi` and the file's permissions; start a container with --gpus all
      {{- else}}check that amdgpu is loaded and what `dmesg` says of it; start a container with --device /dev/kfd --device /dev/dri{{end}}

  - id: submodule-empty
    phase: configure
    blame: machine
    match: |
      The source directory (?P<folder>\S[^\n]*) does not contain a CMakeLists\.txt file
      add_subdirectory given source '(?P<folder>[^']+)' which is not an existing directory
      Directory '(?P<folder>[^']+)' is not installable|(?P<folder>\S+) does not appear to be a Python project
      git submodule update(?: --init)?(?s:.{0,40}?)(?:first|and try again|before)|(?:[Dd]id you forget|[Pp]lease run|[Yy]ou (?:must|need to) run)[^\n]{0,40}git submodule
    shapes: [header]
    where: {header: '^(glm|cutlass|cute|ck_tile)/'}
    without: [own-build]
    cause: "{{with .folder}}the directory {{.}} is empty or missing{{else}}{{with .header}}{{.}} is missing{{else}}a part of the sources is missing{{end}}{{end}}, as when a submodule was not cloned"
    fix: "run `git submodule update --init --recursive`, or clone with --recursive; a zip archive has no submodules"

  - id: cmake-package-missing
    case: variable
    phase: configure
    blame: machine
    rank: broad
    match: |
      set to NOTFOUND\.(?s:.{0,200}?)files: (?:\S*/)?(?P<package>\w+)
      '(?P<package>\w+)-NOTFOUND'
    cause: "CMake did not find the library or directory for {{.package}}{{if has .package \"CUDA_\"}}: it is not installed, or this release of CUDA has no library of that name{{end}}"
    fix: install its development files, set that variable to its path, or turn off the option that needs it; then configure in a clean directory

  - id: cmake-package-missing
    case: target
    phase: configure
    blame: machine
    rank: broad
    match: |
      (?:links to:? (?:target )?|contains: )'?(?P<package>\w+::[\w-]+)'? but the target was not found
    cause: "no package that CMake found provides {{.package}}: it is not installed, or it or CMake is of another release than the project expects"
    fix: install that package's development files, or use the release of it and of CMake that the project names

  - id: package-version-unsuitable
    phase: configure
    blame: machine
    match: |
      \(message\): Could NOT find (?P<package>[\w+-]+): Found unsuitable version '(?P<found>[^']*)', but required is (?:at least|exact version) '(?P<wanted>[^']+)'
      \(find_\w+\): Could not find a configuration file for package '(?P<package>[^']+)' that (?:is compatible with|exactly matches) requested version '(?P<wanted>[^']*)'
    without: [own-build]
    hides: [cmake-package-missing]
    cause: "the project needs {{.package}} {{.wanted}}, and CMake finds {{or .found \"another version\"}}"
    fix: install that version, and put its prefix first in CMAKE_PREFIX_PATH, in a clean build directory

  - id: toolchain-too-old
    case: stated
    phase: configure
    blame: toolchain
    match: |
      (?:Error|error|\(message\)|#error):? [^\n]{0,120}?(?:only supported on|requires at least|requires|needs) (?P<part>CUDA|ROCm|HIP|GCC|gcc|nvcc)(?: [Tt]oolkit)?(?: version)?(?: >=)? ?v?(?P<wanted>\d+(?:\.\d+)?)
      (?:Error|error|\(message\)|#error):? '?(?P<part>CUDA|ROCm|HIP|GCC|nvcc)(?: [Tt]oolkit)?(?: version)? (?:>= ?)?(?P<wanted>\d+(?:\.\d+)?)\+? (?:or (?:higher|later|newer|above) )?is required
    cause: "the project needs {{.part}} {{.wanted}} or newer, and finds an older one"
    fix: install it; if it is installed, an older one comes first on PATH or in a variable such as {{if .amd}}ROCM_PATH{{else}}CUDA_HOME{{end}}
    repair: {action: next-sdk, summary: tried another SDK}

  - id: write-denied
    phase: compile
    blame: machine
    rank: broad
    match: |
      (?:PermissionError: \[\w+ \d+\]|OSError: \[\w+ \d+\]|error: could not create '[^']+':|file INSTALL cannot[^:]+:) (?:%{permission-denied}|Access is denied|Read-only file system)
    cause: the build may not write to a directory
    fix: build and install in directories of your own, such as a virtual environment, and remove files that an earlier build as root left

  - id: nvcc-stray-argument
    phase: compile
    blame: project
    match: |
      A single input file is required for a non-link phase
      nvcc fatal : Don't know what to do with
    cause: nvcc takes an argument for a second source file, which is a host compiler's /flag or a path with an unquoted space
    fix: pass host flags through -Xcompiler, and build in a directory whose path has no spaces

tables:
  tool-fix:
    {perl: "install Perl, which older hipcc needs (Strawberry Perl on Windows)",
     git: "install git",
     python: "install Python, or python-is-python3 where only python3 exists",
     rocminfo: "install rocminfo, and add ROCm's bin to PATH",
     rocm_agent_enumerator: "install rocminfo, which has it, or name the GPU's architecture",
     amdgpu-arch: "add ROCm's llvm/bin to PATH, or name the GPU's architecture",
     offload-arch: "add ROCm's llvm/bin to PATH, or name the GPU's architecture",
     nvidia-smi: "install the NVIDIA driver; start a container with --gpus all",
     clang-scan-deps: "install clang's tools, or set CMAKE_CXX_SCAN_FOR_MODULES=OFF",
     ccache: "install ccache, or take it out of CC, CXX and the compiler launcher",
     sccache: "install sccache, or take it out of CC, CXX and the compiler launcher",
     pkg-config: "install pkg-config",
     cicc: "call nvcc by its real path and not through a link, or install the whole toolkit",
     ptxas: "add the toolkit's bin to PATH, or install the whole toolkit",
     cargo: "install Rust"}
