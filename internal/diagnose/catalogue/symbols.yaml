# Symbols that nothing defines, at a link or at a start, told apart by their names.
rules:
  - id: torch-abi-mismatch
    phase: run
    blame: machine
    match: |
      operator (?P<symbol>(?:torchvision|torchaudio)::\w+) does not exist
      (?:PyTorch and \w+ were compiled with different CUDA|Couldn't load custom C\+\+ ops)
    shapes: [symbol]
    where: {symbol: '^_Z\w{0,4}?(3c10|2at|5torch|6caffe2)|\b(c10|at|torch|caffe2)::|^(THP|aoti_torch_|torch_)'}
    hides: [installations-mixed, link-error]
    cause: "the extension was built for another PyTorch than the installed one{{if has .symbol \"cxx11\"}}, or with the other C++11 ABI{{end}}"
    fix: '{{template "rebuild-extension" .}}'

  - id: extension-not-loaded
    phase: run
    blame: machine
    rank: symptom
    match: |
      '_OpNamespace' (?:'\w+' )?object has no attribute
      There is no registered Platform called
      [Ff]ailed to (?:load|import) (?:from )?(?:the )?(?:backend|plugin|\w+\._C)
    cause: "the compiled part of the package did not load: it is missing, or was built for another {{if .python}}PyTorch, {{end}}SDK or glibc"
    fix: >-
      find the loader's own error earlier in the log, or by importing that module or running ldd on it, and check any variable
      that names a directory of plugins; then install a build that suits this machine

  - id: python-abi-mismatch
    phase: run
    blame: machine
    match: |
      Python version mismatch: module was compiled for
    shapes: [symbol]
    where: {symbol: '^_?Py[A-Z_]', library: '.'}
    hides: [installations-mixed, link-error]
    cause: the module was built for another version of Python
    fix: run it with the Python that built it, or build it again with this one in a clean directory

  - id: driver-too-old
    case: symbol
    phase: run
    blame: toolchain
    shapes: [symbol]
    where: {symbol: '^(cu[A-Z]|nvml[A-Z])', library: '.'}
    without: [linking]
    hides: [installations-mixed, link-error]
    cause: "the NVIDIA driver's library does not have {{.symbol}}: the driver is older than this program, or the program is not linked with libcuda"
    fix: update the driver, or use a build for an older CUDA; if you built it, link it with -lcuda

  - id: old-libstdcxx-first
    case: symbol
    phase: link
    blame: toolchain
    shapes: [symbol]
    where: {symbol: 'throw_bad_array_new_length|__cxa_call_terminate|ios_base_library_init|glibcxx_assert_fail|_M_replace_cold|exception_ptr.*_M_(release|addref)|__libc_single_threaded|__isoc23_'}
    hides: [installations-mixed, link-error]
    cause: "some code was compiled with a newer GCC or C library than the one that it is linked with, which lacks {{.symbol}}"
    fix: "use one compiler for everything, the GPU compiler's host too; {{template \"one-installation\" .}}"
    repair: &next {action: next-toolchain, summary: tried another toolchain}

  - id: runtime-not-linked
    case: clang
    phase: link
    blame: toolchain
    shapes: [symbol]
    where: {symbol: ^__kmpc_}
    hides: &fallout [installations-mixed, link-error]
    cause: "clang's OpenMP code calls {{.symbol}}, and the link has no OpenMP library, or GCC's"
    fix: link with that clang and -fopenmp, compile with GCC, or turn off the project's OpenMP option
    repair:
      link_flags: [-fopenmp]
      summary: linked with -fopenmp

  - id: runtime-not-linked
    phase: link
    blame: project
    shapes: [symbol]
    where: {symbol: '^(GOMP_|omp_)'}
    hides: *fallout
    cause: "{{.symbol}} is OpenMP's, and the OpenMP library of the compiler that made the code is not linked"
    fix: compile and link with one compiler and -fopenmp (clang needs its libomp installed), or turn off the project's OpenMP option

  - id: runtime-not-linked
    case: system
    phase: link
    blame: project
    shapes: [symbol]
    where: {symbol: '^(pthread_|dl(open|sym|close|error|addr)|shm_|clock_gettime|std::(experimental::)?filesystem|_ZNK?St10filesystem|__atomic_)'}
    hides: *fallout
    cause: "{{.symbol}} is in a library of its own on this system, which the link does not name"
    fix: "add -l{{if has .symbol \"filesystem\"}}stdc++fs, or use GCC 9 or newer{{else if has .symbol \"pthread\"}}pthread{{else if has .symbol \"atomic\"}}atomic{{else if has .symbol \"dl\"}}dl{{else}}rt{{end}} to the link"

  - id: runtime-not-linked
    case: builtins
    phase: link
    blame: toolchain
    shapes: [symbol]
    where: {symbol: '^__(trunc|extend)[a-z]f[a-z]f2|^__gnu_[fh]2[fh]_ieee'}
    hides: *fallout
    cause: "clang's code calls {{.symbol}} for 16-bit floats, and this GCC's libgcc does not have it"
    fix: link with the SDK's clang and --rtlib=compiler-rt -unwindlib=libgcc, or use GCC 12 or newer
    repair: *next

  - id: runtime-not-linked
    case: sdk
    phase: link
    blame: project
    rank: broad
    shapes: [symbol]
    where: {symbol: '^(__imp_)?(__)?(cuda|cu|cublas|cufft|cusparse|cusolver|curand|nvrtc|nccl|hip|hipblas|hiprtc)[A-Z]|^(rocblas|hsa)_', library: '^$', version: '^$'}
    except: {symbol: 'RegisterLinkedBinary|@'}
    hides: [link-error]
    cause: "{{.symbol}} is the SDK's: either its library is not linked, or the one that is linked is older than the headers"
    fix: link that library; if it is linked, take the headers and the libraries from one installation, in a clean build directory

  - id: device-link-missing
    phase: link
    blame: project
    shapes: [symbol]
    where: {symbol: '^(__cudaRegisterLinkedBinary|__hip_fatbin|__hip_gpubin_handle|__fatbinwrap_)'}
    hides: *fallout
    cause: relocatable GPU code is linked with no device link
    fix: link with the GPU compiler (nvcc, or clang with -fgpu-rdc --hip-link), or compile without relocatable device code

  - id: cxx-abi-mismatch
    phase: link
    blame: toolchain
    match: |
      error LNK2038: mismatch detected for '(?P<symbol>\w+)'
    shapes: [symbol]
    where: {symbol: '^(__std_|_Cnd_|_Thrd_|_Mtx_)'}
    hides: *fallout
    cause: "the objects come from different MSVC toolsets or runtime settings ({{.symbol}})"
    fix: build everything with one toolset, no older than the libraries', and one of /MD and /MT in one configuration, in a clean directory

  - id: installations-mixed
    phase: run
    blame: toolchain
    match: |
      (?P<provider>\S+\.so[\d.]*): version '(?P<version>[^']+)' not found \(required by (?P<library>\S+)\)
      Option '(?P<symbol>[\w-]+)' registered more than once
    shapes: [symbol]
    # Only an installed library counts. The project's own may simply lack a source file.
    where: {library: '^(symbol lookup error: |/usr/|/lib|/opt/|/nix/)|-packages/|conda|miniforge|mamba|/(rocm|cuda)[-/]'}
    except: {version: '^(GLIBC|GLIBCXX|CXXABI)_'}
    hides: [link-error]
    cause: >-
      two installations are mixed{{if .conda}}, one of them conda's{{end}}:
      {{with .library}}{{.}} needs {{or $.symbol $.version}}, and gets {{or $.provider "a library"}} of another version{{else}}two copies of LLVM are loaded{{end}}
    fix: &unmix '{{template "one-installation" .}}'

  - id: installations-mixed
    case: versioned
    phase: link
    blame: toolchain
    shapes: [symbol]
    where: {symbol: '\w@+[A-Za-z]\w*[_.]\w'}
    except: {symbol: '@(GLIBCXX|CXXABI)_|^\?'}
    hides: [link-error]
    cause: "two installations are mixed{{if .conda}}, one of them conda's{{end}}: {{.symbol}} is needed, and the library that the linker found is of another version"
    fix: *unmix

  - id: installations-mixed
    case: runtime-compiler
    phase: run
    blame: toolchain
    match: |
      failed to open (?:lib)?nvrtc-builtins|builtins: link error
    cause: "CUDA's runtime compiler and its builtins come from different toolkits{{if .conda}}, one of them conda's{{end}}"
    fix: 'use one toolkit to build and to run, with its library directory first on {{template "library-path" .}}'

  - id: extension-incomplete
    phase: run
    blame: project
    rank: general
    match: |
      (?:ImportError|OSError): (?P<library>\S+): undefined symbol: (?P<symbol>\w+)
    hides: [link-error]
    cause: "{{.library}} needs {{.symbol}}, which nothing that is loaded defines"
    fix: >-
      either it is left over from another version, so delete the build directory and install it again with no cache;
      or its build left out a source or a library
