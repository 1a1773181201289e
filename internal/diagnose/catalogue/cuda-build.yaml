# Building with nvcc.
backend: cuda
rules:
  - id: gcc-too-new
    phase: compile
    blame: toolchain
    match: |
      unsupported GNU version! gcc versions later than (?P<max>\d+)
    hides: [libstdcxx-too-new, nvcc-not-on-path, header-clash]
    cause: >-
      the host compiler{{if gt (major .gcc) (major .max)}}, GCC {{.gcc}},{{end}} is too new:
      nvcc{{with .nvcc}} {{.}}{{end}} accepts GCC up to {{.max}}
    fix: "use g++-{{.max}} or older as nvcc's host compiler ({{template \"name-host\" .}}), or a newer CUDA toolkit"
    needs: ["g++-{{.max}}"]
    repair: &next {action: next-toolchain, summary: tried another toolchain}

  - id: gcc-too-new
    phase: compile
    blame: toolchain
    match: |
      unsupported clang version!(?: clang version must be less than (?P<limit>\d+))?
    hides: [nvcc-not-on-path]
    cause: "nvcc{{with .nvcc}} {{.}}{{end}} does not accept this clang as its host compiler{{with .limit}}: it must be older than {{.}}{{end}}"
    fix: use an older clang or a GCC as nvcc's host compiler ({{template "name-host" .}}), or a newer CUDA toolkit
    repair: *next

  - id: gcc-too-new
    phase: compile
    blame: toolchain
    match: |
      No supported gcc/g\+\+ host compiler found
    hides: [nvcc-not-on-path]
    cause: the distro's nvcc finds no GCC that it accepts
    fix: install the GCC that the distro's CUDA package recommends, and name it ({{template "name-host" .}})
    repair: *next

  - id: old-nvcc-shadows
    phase: configure
    blame: toolchain
    rank: root
    match: |
      ptxas fatal : Value 'sm_[23]\d' is not defined for option 'gpu-name'
      fatal : Unsupported \.version (?P<written>[\d.]+); current version is '(?P<read>[\d.]+)'
    cause: "nvcc and ptxas come from different CUDA toolkits{{with .written}} (PTX {{.}} is written, and {{$.read}} is read){{end}}"
    fix: put one toolkit's bin first on PATH and {{template "name-nvcc" .}}, or remove the distro's nvidia-cuda-toolkit
    repair:
      defines: {CMAKE_CUDA_COMPILER: "{compiler}", CUDAToolkit_ROOT: "{sdk}"}
      action: next-toolchain
      summary: took every tool from one toolkit

  - id: old-nvcc-shadows
    case: distro-nvcc
    phase: configure
    blame: toolchain
    match: |
      \(message\): Compiling the CUDA compiler identification source file
    with: [distro-nvcc, vendor-cuda]
    cause: the distro's /usr/bin/nvcc was chosen over the toolkit in /usr/local/cuda, and it fails
    fix: set CMAKE_CUDA_COMPILER=/usr/local/cuda/bin/nvcc in a clean build directory, or remove the distro's nvidia-cuda-toolkit
    repair: *next

  - id: nvcc-not-on-path
    phase: configure
    blame: machine
    rank: broad
    match: |
      No CMAKE_CUDA_COMPILER could be found
      (?: nvcc|make(?:\[\d+\])?: \S*/nvcc): (?:(?:command )?not found|%{no-such-file})
      make(?:\[\d+\])?: nvcc: \S
      Could not find compiler set in environment variable CUDACXX
      The CMAKE_CUDA_COMPILER: \S+ is not a full path
    shapes: [tool]
    where: {tool: '(^|/)nvcc(\.exe)?$'}
    hides: [program-missing]
    cause: nvcc is not on PATH, or not where the build looks for it
    fix: >-
      add the toolkit's bin to PATH or {{template "name-nvcc" .}}, and unset a stale CUDACXX or CUDA_HOME;
      {{if .amd}}in a build for ROCm, turn the project's CUDA option off instead
      {{- else}}the driver and the runtime have no nvcc, so {{if .container}}use a devel image{{else}}install the toolkit if there is none{{end}}{{end}}
    repair: &full-path
      defines: {CMAKE_CUDA_COMPILER: "{compiler}", CUDAToolkit_ROOT: "{sdk}"}
      unset_env: [CUDACXX]
      action: clean-configure
      summary: named nvcc by its full path

  - id: nvcc-not-on-path
    case: unidentified
    phase: configure
    blame: machine
    rank: broad
    match: |
      The CUDA compiler identification is unknown (?s:.*?)(?:Failed to detect a default CUDA architecture|CMAKE_CUDA_ARCHITECTURES must be non-empty if set)
      (?:\(message\): )?(?:Failed to detect a default CUDA architecture|CMAKE_CUDA_ARCHITECTURES must be non-empty if set)
      Failed to extract nvcc implicit link line|Couldn't find CUDA library root
    cause: "CMake cannot identify nvcc: either it is not on PATH, or {{with .cmake}}CMake {{.}}{{else}}this CMake{{end}} is older than the toolkit, or nvcc refuses the host compiler"
    fix: 'add the toolkit''s bin to PATH or {{template "name-nvcc" .}}; if nvcc compiles a small file by hand, use a newer CMake'
    repair: *full-path

  - id: toolkit-missing
    phase: configure
    blame: machine
    match: |
      (?P<harmless>-- )?Could not find (?:nvcc|'nvcc' executable in any searched paths), please set CUDAToolkit_ROOT
      Failed to find nvcc\.
      (?P<harmless>-- |CMake Warning[^:]*:?[^:]*:\d+ \(message\): )?CUDA Toolkit not found
      CUDA_HOME environment variable is not set|Cannot find CUDA_HOME|CUDA_HOME is not set|nvcc was not found
      \(message\): (?:Could NOT find CUDA(?:Toolkit)? |Specify CUDA_TOOLKIT_ROOT_DIR)
    cause: "{{if .amd}}this ROCm build looks for CUDA, so the project's CUDA option is on{{else}}no CUDA toolkit was found{{if not (or .nvidia .cmake_build)}}, or a CUDA build of PyTorch is in use on a machine with ROCm{{else}}; the driver and the runtime libraries have no compiler{{end}}{{end}}"
    fix: >-
      {{if .amd}}turn the CUDA option off and the HIP one on, and configure in a clean build directory
      {{- else}}install a toolkit that suits the GPU and the driver, or use a devel container image; if there is one, set
      {{if .cmake_build}}CUDAToolkit_ROOT{{else}}CUDA_HOME{{end}} to it{{if .torch_extension}}, and check that PyTorch is not a CPU build{{end}}
      {{- if not (or .nvidia .cmake_build)}}; for an AMD GPU, install a ROCm build of PyTorch instead, and pass --no-build-isolation{{end}}{{end}}
    needs: ["{{if not .amd}}cuda{{end}}"]

  - id: arch-dropped
    phase: compile
    blame: toolchain
    match: |
      Unsupported gpu architecture '(?:compute|sm)_(?P<sm>[1-6]\d|7[02])'
      Value '(?:compute|sm)_(?P<sm>[1-6]\d|7[02])' is not defined for option 'gpu-(?:architecture|code)'
    cause: "nvcc{{with .nvcc}} {{.}}{{end}} no longer compiles for sm_{{.sm}}"
    fix: >-
      if your GPU is sm_{{.sm}}, use {{with lookup "last-cuda" .sm}}CUDA {{.}} or older{{else}}an older CUDA{{end}};
      otherwise {{template "name-archs" .}}
    repair: &other-sdk {action: next-sdk, summary: tried another SDK}

  - id: arch-dropped
    phase: compile
    blame: toolchain
    match: |
      Unsupported gpu architecture '(?:compute|sm)_101[af]?'
    when: "{{or (not .nvcc) (ge (major .nvcc) 13)}}"
    hides: [gpu-newer-than-toolkit]
    cause: only CUDA 12.8 and 12.9 know sm_101; CUDA 13 calls that GPU sm_110
    fix: build for 110 with CUDA 13, or for 101 with CUDA 12.8 or 12.9
    repair: *other-sdk

  - id: gpu-newer-than-toolkit
    phase: compile
    blame: toolchain
    match: |
      Unsupported gpu architecture '(?:compute|sm)_(?P<sm>7[5-9]|[89]\d|\d{3})(?P<suffix>[af]?)'
      Value '(?:compute|sm)_(?P<sm>7[5-9]|[89]\d|\d{3})(?P<suffix>[af]?)' is not defined for option 'gpu-(?:architecture|code|name)'
    cause: "nvcc{{with .nvcc}} {{.}}{{end}} is too old to know sm_{{.sm}}{{with .suffix}}{{.}}{{end}}"
    fix: >-
      use {{with lookup "first-cuda" .sm}}CUDA
      {{if and (eq $.suffix "f") (eq . "12.8")}}12.9{{else if and (eq $.suffix "a") (eq . "11.8")}}12.0{{else}}{{.}}{{end}}
      or newer{{else}}a newer CUDA{{end}}, and check that its nvcc is first on PATH; if you have no such GPU, {{template "name-archs" .}}
    repair: *other-sdk

  - id: default-arch-without-gpu
    phase: configure
    blame: machine
    match: |
      CUDA_ARCHITECTURES is set to 'native', but no (?:NVIDIA )?GPU was detected
      Unsupported gpu architecture 'compute_No CUDA Devices found
      Failed to find a default HIP architecture|_ARCHITECTURES is empty for target
      cannot determine amdgcn architecture|(?:invalid target ID|unsupported HIP gpu architecture:) '?gfx000
    hides: [gpu-newer-than-toolkit]
    cause: the build takes its architecture from the GPU, and no GPU is visible
    fix: &name-arch '{{template "name-archs" .}}; gpusetup takes them as --arch'

  - id: default-arch-without-gpu
    phase: configure
    blame: machine
    rank: warning
    match: |
      Cannot find valid GPU for '-arch=native'
      GPU_TARGETS was not set, and system GPU detection was uns
    cause: no GPU was visible, so the build is for a default architecture that may not be yours
    fix: *name-arch

  - id: libstdcxx-too-new
    phase: compile
    blame: toolchain
    match: |
      (?:/c\+\+/(?P<headers>\d+)[\d.]*|/(?P<headers>\d+)[\d.]*/include/c\+\+)/\S*\(\d+\): error: (?:identifier '(?:__is_\w+|__builtin_\w+|__remove_\w+|char8_t)' is undefined|user-defined literal operator not found|type name is not allowed)
      (?:type_traits|c\+\+config\.h)\(\d+\): error: (?:identifier '(?:__is_\w+|char8_t)' is undefined|user-defined literal operator not found)
    cause: "nvcc{{with .nvcc}} {{.}}{{end}} cannot read the C++ library of {{with .headers}}GCC {{.}}{{else}}this GCC{{end}}, and its version check is off"
    fix: use an older GCC as nvcc's host compiler ({{template "name-host" .}}), or a newer CUDA toolkit, and drop any flag that turns the check off
    repair: *next

  - id: std-function-packs
    phase: compile
    blame: toolchain
    match: |
      std_function\.h:\d+:\d+: error: parameter packs not expanded
    cause: nvcc 11.5 and older mishandle the <functional> of GCC 11
    fix: use CUDA 11.6 or newer and check that its nvcc is first on PATH, or use g++-10 as the host compiler
    needs: [g++-10]
    repair: *next

  - id: glibc-math-noexcept
    phase: compile
    blame: toolchain
    match: |
      exception specification is incompatible with that of previous function '(?P<function>cospi|sinpi|rsqrt)f?'
    cause: >-
      glibc {{if eq .function "rsqrt"}}2.42{{else}}2.41{{end}} and newer declare {{.function}} in a way that
      clashes with the headers of {{with .nvcc}}CUDA {{.}}{{else}}this CUDA{{end}}
    fix: >-
      use CUDA {{if eq .function "rsqrt"}}13.2{{else}}13.0{{end}} or newer, or a compiler that brings an older glibc,
      such as conda's; another GCC from the distro does not help
    repair: *next

  - id: libcuda-link
    phase: link
    blame: machine
    match: |
      libcuda\.so\.1, needed by (?s:.*?), not found
      \.so[\d.]*: undefined reference to 'cu[A-Z]\w+'
    hides: [link-error]
    cause: the linker needs the driver's libcuda.so.1, which this machine lacks
    fix: link the toolkit's stubs/libcuda.so into a directory of its own as libcuda.so.1, and pass -Wl,-rpath-link,FOLDER
    repair: {action: link-stub-driver, summary: linked against the toolkit's stub driver}

  - id: libcuda-link
    phase: link
    blame: machine
    match: |
      (?:cannot find|unable to find library) -lcuda\b
    cause: the linker cannot find libcuda, which comes with the driver
    fix: pass the toolkit's stubs directory to the linker with -L, and keep it off LD_LIBRARY_PATH
    repair:
      link_flags: ["-L{stubs}"]
      summary: added the directory of the toolkit's stub driver

  - id: libcuda-link
    phase: configure
    blame: machine
    match: |
      links to:? (?:target )?'?CUDA::cuda_driver'? but the target was not found
      CUDA_CUDA_LIBRARY(?: \(ADVANCED\))? linked by target
    cause: CMake cannot find libcuda, which comes with the driver; there is none here, as in a container build
    fix: add the toolkit's stubs directory to CMAKE_LIBRARY_PATH, and keep it off LD_LIBRARY_PATH
    repair:
      defines: {CMAKE_LIBRARY_PATH: "{stubs}"}
      summary: added the directory of the toolkit's stub driver

  - id: mixed-headers
    phase: compile
    blame: toolchain
    match: |
      CUDA compiler and CUDA toolkit headers are incompatible
      macro '__cudaLaunch' (?:requires|passed) \d+ arguments
    cause: nvcc reads the headers of another CUDA release
    fix: take the other toolkit out of CPATH and the -I flags; with wheels, install all NVIDIA packages at one version
    repair:
      unset_env: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH]
      summary: cleared the include paths of the environment

  - id: cublas-missing
    phase: configure
    blame: machine
    match: |
      links to:? (?:target )?'?CUDA::(?P<library>cu(?:blas|fft|rand|solver|sparse))\w*'? but the target was not found
      \(message\): Unable to find (?P<library>cublas)_v2\.h
      (?:fatal error:|Cannot open include file:) '?(?P<library>cublas|cusparse|cusolver|curand|cufft)\w*\.h[:']
      (?:cannot find|unable to find library) -l(?P<library>cublas)
    cause: "the CUDA toolkit has no development files for {{.library}}"
    fix: install them for this CUDA release; the HPC SDK has them in math_libs
    needs: ["{{.library}}"]
    repair: *other-sdk

  - id: runtime-dev-not-found
    phase: compile
    blame: machine
    match: |
      (?:fatal error:|Cannot open include file:) '?(?P<missing>(?:cuda(?:_runtime|_runtime_api|_fp16|_bf16)?|crt/host_\w+)\.h)[:']
      (?:cannot find|unable to find library) (?P<missing>-lcuda(?:rt|rt_static|devrt))\b
    cause: "the build cannot find {{.missing}} of the CUDA runtime"
    fix: pass the directories that `nvcc --dryrun -c x.cu` prints with -I and -L, call nvcc by its real path, or install cuda-cudart-dev
    needs: [cuda]
    repair:
      gpu_flags: ["-I{sdk_include}"]
      cxx_flags: ["-I{sdk_include}"]
      link_flags: ["-L{sdk_lib}"]
      summary: added the toolkit's include and library directories

  - id: host-cxx-missing
    phase: compile
    blame: toolchain
    match: |
      (?:cannot execute|error trying to exec) 'cc1plus'
    cause: the gcc in use has no C++ compiler installed, even if another g++ works
    fix: install the g++ of the same version as gcc, or name a working one ({{template "name-host" .}})
    needs: [c++]
    repair: *next

  - id: host-cxx-missing
    phase: compile
    blame: toolchain
    rank: symptom
    match: |
      Failed to preprocess host compiler properties
    cause: nvcc cannot run its host compiler
    fix: name a working g++ ({{template "name-host" .}}), and check CUDAHOSTCXX and NVCC_CCBIN
    needs: [c++]
    repair: *next

  - id: torch-cuda-mismatch
    phase: configure
    blame: toolchain
    match: |
      The detected CUDA version \((?P<detected>[\d.]+)\) mismatches the version that was used to compile PyTorch \((?P<torch>[\d.]+)\)
    cause: "the toolkit is CUDA {{.detected}}, and PyTorch was built with {{.torch}}"
    fix: "point CUDA_HOME at CUDA {{major .torch}} and give pip --no-build-isolation, or install a PyTorch built for CUDA {{major .detected}}"
    repair: *other-sdk

  - id: needs-arch-suffix
    phase: compile
    blame: toolchain
    match: |
      (?:Instruction|Feature) '(?P<feature>[^']+)' (?:not supported|cannot be compiled) (?:on \.target|for architecture) 'sm_(?P<sm>90|1\d\d)'
    cause: "the source uses {{.feature}}, which plain sm_{{.sm}} does not have"
    fix: "build for {{.sm}}a-real, with no plain {{.sm}} beside it"
    repair: {action: arch-suffix, summary: built for the architecture-specific target}

  - id: arch-too-low
    phase: compile
    blame: project
    match: |
      identifier '(?P<feature>__(?:dp4a|dp2a_\w+|h(?:fma|add|mul|sub)2?|nanosleep|reduce_\w+_sync))' is undefined
      no instance of overloaded function '(?P<feature>atomicAdd)' matches the argument list
      (?:Instruction|Feature) '(?P<feature>[^']+)' requires \.target sm_\d+ or higher
    hides: [sdk-release-mismatch]
    cause: "the source uses {{.feature}}, which the oldest architecture in this build does not have"
    fix: '{{template "name-archs" .}}; if yours is that old, the project does not support it'

  - id: kernel-too-large
    phase: compile
    blame: project
    match: |
      uses too much (?:shared data|parameter space)
    cause: a kernel needs more shared memory or parameter space than one of the architectures in this build has
    fix: '{{template "name-archs" .}}; if yours is among them, make the kernel''s sizes smaller'

  - id: warp-function-needs-sync
    phase: compile
    blame: toolchain
    match: |
      identifier '(?P<function>__shfl(?:_up|_down|_xor)?|__ballot|__any|__all)' is undefined
      Instruction '(?P<function>shfl|vote)' without '\.sync' is not supported
    hides: [sdk-release-mismatch]
    cause: "the source uses {{.function}} with no thread mask, which compiles only for virtual architectures before compute_70"
    fix: >-
      use the _sync forms, such as __shfl_down_sync(0xffffffff, ...); or build with CUDA 12 and
      -gencode=arch=compute_60,code=sm_NN
    repair: *other-sdk

  - id: bundled-library-mismatch
    phase: compile
    blame: toolchain
    rank: broad
    match: |
      The version of (?P<library>CUB) in your include path is not compatible
      (?P<root>\S*)/(?P<library>thrust|cub)/(?:[\w/.]+/)?\w+\.(?:cuh|h|inl)(?:\(\d+\): error: |:\d+:\d+: error: )
    except:
      root: "(?i)/cccl$|^/usr/include|/targets/[^/]+/include|/(cuda|rocm|nvidia)[^/]*/(v?[\\d.]+/)?include|-packages/|/conda"
    cause: "the project's own copy of {{.library}} does not compile with the headers of {{with .nvcc}}CUDA {{.}}{{else}}this SDK{{end}}"
    fix: build with the release of CUDA that the project names, or take its copy out of the include path so that the toolkit's is used
    repair: *other-sdk

  - id: source-predates-cuda13
    phase: compile
    blame: toolchain
    match: |
      (?:class '|'(?:const )?struct )cudaDeviceProp' has no member (?:named )?'(?P<member>clockRate|memoryClockRate|computeMode|deviceOverlap|kernelExecTimeoutEnabled)'
    hides: [sdk-release-mismatch]
    cause: "the source reads cudaDeviceProp::{{.member}}, which CUDA 13 removed"
    fix: update the engine, or build it with CUDA 12
    repair: *other-sdk

  - id: source-predates-cuda13
    phase: compile
    blame: toolchain
    match: |
      fatal error: '?(?P<header>(?:thrust|cub|cuda/std|nv)/[\w./]+)[:']
    without: [amd]
    when: '{{ne .used (print "<" .header ">")}}' # a header that a release dropped has not moved
    cause: "the compiler cannot find {{.header}}: CUDA 13 moved it to include/cccl, and a partial toolkit lacks it"
    fix: add the toolkit's include/cccl to the include path; if it has none, install the toolkit's CCCL package
    repair:
      cxx_flags: ["-I{sdk_include}/cccl"]
      summary: added the toolkit's include/cccl

  - id: source-predates-cuda13
    phase: compile
    blame: toolchain
    match: |
      (?P<library>CUB|Thrust|libcu\+\+) requires at least C\+\+ ?17
    hides: [standard-too-low]
    cause: "the engine is compiled as C++14 or older, and the {{.library}} of this CUDA needs C++17"
    fix: "{{if .cmake_build}}set CMAKE_CUDA_STANDARD=17{{else}}pass -std=c++17 to nvcc{{end}}, or build with CUDA 12"
    repair:
      defines: {CMAKE_CUDA_STANDARD: "17"}
      summary: set CMAKE_CUDA_STANDARD=17

  - id: fatbin-too-large
    phase: link
    blame: toolchain
    match: &too-large |
      relocation truncated to fit: R_X86_64_(?:PC32|REX_GOTPCRELX)
      relocation R_X86_64_PC32 out of range
    with: [nvcc-used]
    cause: the binary has passed 2 GB, as code for many architectures makes it do
    fix: build only the architectures that you need, or compress them with -Xfatbin=-compress-all
    repair:
      gpu_flags: [-Xfatbin=-compress-all]
      summary: compressed the GPU code

  - id: fatbin-too-large
    phase: link
    blame: project
    match: *too-large
    cause: the binary has passed 2 GB, as code for many architectures makes it do
    fix: build only the architectures that you need, or compress them (-Xfatbin=-compress-all for nvcc, --offload-compress for clang)
