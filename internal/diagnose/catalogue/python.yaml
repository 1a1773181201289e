# pip, setuptools and PyTorch.
rules:
  - id: build-isolation-hides-module
    phase: configure
    blame: machine
    match: &no-module |
      No module named '?(?P<module>[\w.]+)
    with: [pip-isolated]
    without: [pip-not-isolated]
    hides: [python-module-missing]
    cause: "the package is built in an isolated environment, which cannot see {{.module}} even if it is installed"
    fix: "install {{.module}} first{{if eq .module \"torch\"}}, with setuptools, wheel and ninja{{end}}, and pass --no-build-isolation"

  - id: python-module-missing
    case: extension
    phase: run
    blame: machine
    match: |
      No module named '(?P<module>[\w.]*(?:\._\w*C\w*|_cuda|_cuda\w+|_ext|_rasterization|simple_knn))'
      cannot import name '(?P<module>_C)' from
    cause: "the compiled module {{.module}} is missing: it was not built or installed here, or Python is run in the source directory, which hides the installed package"
    fix: run Python from another directory; if that does not help, install the package again with --no-build-isolation and read the build's log for why the module was left out

  - id: python-module-missing
    phase: configure
    blame: machine
    rank: broad
    match: |
      No module named '?(?P<module>[\w.]+)
      BackendUnavailable: Cannot import '(?P<module>\w+)
      invalid command 'bdist_(?P<module>wheel)'
      name '(?P<module>packaging)' is not defined|cannot import name '(?P<module>packaging)' from 'pkg_resources'
    cause: "the Python that runs this has no {{.module}}"
    fix: >-
      {{with lookup "module-fix" .module}}{{.}}{{else}}install it in that Python's environment{{if .windows}};
      if it has no release for Windows, you need a version of the program that does without it{{end}}{{end}}{{if .pip}};
      if it is installed, pass --no-build-isolation so that the build sees it{{end}}

  - id: torch-wrong-build
    phase: configure
    blame: machine
    match: |
      CUDA_HOME environment variable is not set|Cannot find CUDA_HOME|CUDA_HOME is not set|nvcc was not found
    with: [amd]
    without: [nvcc-used]
    hides: [toolkit-missing]
    cause: this ROCm build looks for CUDA, because the PyTorch that it sees is not a ROCm build, or the project supports only CUDA
    fix: install PyTorch from its ROCm index, check `torch.version.hip`, and pass --no-build-isolation so that pip does not fetch another; if that is done, use a version of the project that supports ROCm

  - id: torch-wrong-build
    case: cpu
    phase: run
    blame: machine
    match: |
      Torch not compiled with CUDA enabled|PyTorch is not linked with support for cuda
      Unknown runtime environment|Failed to infer device type
      (?:cuda|hip)_cmake_macros\.h
      (?:cannot find -l|cannot open input file ')(?:c10_cuda|torch_cuda|c10_hip|torch_hip)
      lib(?:torch_cuda|c10_cuda|torch_hip|c10_hip)\.so: %{cannot-open-library}
    hides: [library-missing, header-missing, shared-library-missing, silent-cpu-build]
    cause: the PyTorch in use is not built for this GPU's vendor, or sees no GPU; it may be a CPU build
    fix: >-
      install PyTorch from its {{if .amd}}ROCm{{else}}CUDA or ROCm{{end}} index and check `torch.cuda.is_available()`;
      then install this package again, with --no-build-isolation

  - id: torch-wrong-build
    case: cpu-version
    phase: configure
    blame: machine
    match: |
      CUDA_HOME environment variable is not set|nvcc was not found
    with: [cpu-torch]
    hides: [toolkit-missing]
    cause: the installed PyTorch is a CPU build, which takes no notice of a toolkit
    fix: install PyTorch from its CUDA or ROCm index, and build again with --no-build-isolation

  - id: torch-wrong-build
    case: nvidia
    phase: run
    blame: machine
    match: |
      Found no NVIDIA driver on your system
    cause: this PyTorch is built for CUDA, and finds no NVIDIA driver
    fix: for an AMD GPU, install PyTorch from its ROCm index; for an NVIDIA GPU, install the driver, and start a container with --gpus all

  # PyTorch says this in good builds too, so it counts only where nothing else does.
  - id: torch-wrong-build
    case: no-runtime
    phase: configure
    blame: machine
    rank: general
    match: |
      No (?:CUDA|ROCm) runtime is found, using
    with: [python]
    without: [compiler-error, linking]
    cause: "PyTorch sees no GPU: either it is a CPU build, or there is no GPU here, as in a container build"
    fix: check `torch.version.cuda` and `torch.version.hip`, and install a GPU build if both are None; otherwise name the architectures in TORCH_CUDA_ARCH_LIST

  - id: torch-abi-mismatch
    case: library
    phase: run
    blame: machine
    shapes: [unloadable]
    where: {library: '^lib(c10|torch|torch_cpu|torch_python|torch_cuda_(cu|cpp))\.so'}
    cause: "the extension cannot find PyTorch's {{.library}}: torch was not imported first, or it was built for another PyTorch"
    fix: 'import torch before it; if that does not help, {{template "rebuild-extension" .}}'

  - id: default-arch-without-gpu
    case: torch
    phase: configure
    blame: machine
    match: |
      in _get_cuda_arch_flags (?s:.{0,200}?)IndexError|arch_list\[-1\] \+= '\+PTX'
    cause: PyTorch takes the architecture from the GPU, and none is visible, as in a container build
    fix: set TORCH_CUDA_ARCH_LIST, such as to "8.6;9.0"

  - id: torch-too-old-for-gpu
    phase: run
    blame: machine
    match: |
      Unknown CUDA arch \((?P<arch>[^)]+)\) or GPU not supported
      CUDA capability (?P<arch>sm_\d+) is not compatible with the current PyTorch
      Unknown CUDA Architecture Name (?P<arch>\S+) in
    hides: [wrong-gpu-arch]
    cause: "this PyTorch does not support the architecture {{.arch}}"
    fix: install a PyTorch built with a CUDA that covers this GPU (12.8 or newer for Blackwell), or correct TORCH_CUDA_ARCH_LIST

  - id: gcc-too-new
    case: torch
    phase: configure
    blame: toolchain
    match: |
      \((?P<found>[\d.]+)\) is greater than the maximum required version by CUDA
      pybind11/\S*cast\.h:\d+:\d+: error: expected template-name before
    cause: "{{with .found}}the host compiler, version {{.}}, is too new for this CUDA toolkit{{else}}this nvcc cannot compile PyTorch's pybind11 headers with this GCC{{end}}"
    fix: set CC and CXX to an older GCC, such as 11, or use a newer CUDA toolkit and the PyTorch that goes with it

  - id: python-api-mismatch
    phase: run
    blame: machine
    rank: symptom
    match: |
      ImportError: cannot import name '(?P<name>\w+)' from '(?P<module>[\w.]+)'
      AttributeError: module '(?P<module>[\w.]+)' has no attribute '(?P<name>\w+)'
      TypeError: (?P<module>[\w.]+)\(\) got an unexpected keyword argument '(?P<name>\w+)'
      TypeError: (?P<module>[\w.]+)\(\): incompatible function (?P<name>arguments)
    except: {name: ^(_C|packaging)$}
    cause: "the installed {{.module}} is of another version or fork than its caller expects ({{.name}})"
    fix: install the versions that the project pins, its own copy of an extension too, in a new virtual environment

  - id: temp-on-other-disk
    phase: compile
    blame: machine
    match: |
      Invalid cross-device link
    cause: the build renames a file from the temporary directory into pip's cache, which is on another disk
    fix: pass --no-cache-dir, or point TMPDIR at a directory on the cache's disk

  - id: numpy-abi-mismatch
    phase: run
    blame: machine
    match: |
      compiled using NumPy 1\.x cannot be run in|numpy\.dtype size changed|numpy\.core\.multiarray failed to import
    cause: a module was built for another major release of NumPy
    fix: install `numpy<2`, or a newer build of that module

  - id: no-matching-wheel
    phase: configure
    blame: machine
    match: |
      is not a supported wheel on this platform|is incompatible with the current platform
      No matching distribution found for (?P<package>\S+)
      (?:has no wheels with a matching|doesn't have a source distribution or wheel for the current)
      requires a different Python:
      Because (?P<package>\S+) was not found in the (?:provided package locations|package registry|cache)
    cause: "there is no wheel{{with .package}} of {{.}}{{end}} for this Python version and platform in the indexes that pip was given"
    fix: take a wheel for this system and Python, or use a Python version that the package supports; a build for CUDA or ROCm often needs its own --index-url or --extra-index-url

  - id: python-packages-conflict
    phase: configure
    blame: machine
    rank: broad # uv says the same when a package does not exist
    match: |
      ResolutionImpossible|have conflicting dependencies|No solution found when resolving
    cause: the packages ask for versions of one dependency that do not agree
    fix: install in a new virtual environment, and let the package choose its own PyTorch

  - id: build-tool-missing
    case: ninja
    phase: configure
    blame: machine
    match: |
      Ninja is required to load C\+\+ extensions
    cause: PyTorch needs Ninja to build an extension, and it is not on PATH
    fix: run `pip install ninja`, with the environment activated

  - id: windows-sdk-variable-unset
    phase: configure
    blame: machine
    match: |
      VC environment is activated but DISTUTILS_USE_SDK is not set
    cause: PyTorch refuses to build in a developer prompt unless it is told to use that prompt's tools
    fix: set DISTUTILS_USE_SDK=1

  - id: text-encoding
    phase: configure
    blame: machine
    rank: broad
    match: |
      UnicodeDecodeError: '(?P<codec>[\w-]+)' codec can't decode
    without: [compiler-error]
    cause: "Python read a file or the compiler's output as {{.codec}}, and it is in another encoding; that may hide the compiler's own error"
    fix: set PYTHONUTF8=1, and on Windows VSLANG=1033 for English messages; then build again

tables:
  module-fix:
    {distutils: "install setuptools, since Python 3.12 dropped distutils",
     pkg_resources: "install a setuptools older than 81",
     packaging: "install packaging and a current setuptools",
     cmake: "the cmake on PATH is pip's wrapper, which an isolated build hides: install the distro's CMake, or uninstall pip's",
     amdsmi: "install amdsmi from ROCm's share/amd_smi"}
