# Package managers, recipes and installed packages.
rules:
  - id: package-unavailable
    phase: configure
    blame: machine
    match: |
      error: target not found: (?P<package>\S+)|Could not find all required packages: (?P<package>\S+)
      no ebuilds to satisfy '(?P<package>[^']+)'
      Unable to locate package (?P<package>\S+)|No match for argument: (?P<package>\S+)|nothing provides (?P<package>\S+)
      packages have unmet dependencies
    cause: "the package manager cannot get {{or .package \"the versions that the packages need\"}}: its lists are old, or the repository is part-way through an update or is for another release"
    fix: update the package lists and the system, and check the repository; if it stays so, build that dependency first or tell the packager

  - id: package-unavailable
    case: file
    phase: configure
    blame: machine
    match: |
      Could not install packages due to an OSError: \[Errno 2\][^']*'(?P<file>[^']+\.(?:whl|tar\.gz))'
      Could not open requirements file: \[Errno 2\][^']*'(?P<file>[^']+)'
    cause: "pip was given {{.file}}, which does not exist"
    fix: correct the path; a relative one starts at the current directory

  - id: download-changed
    phase: configure
    blame: machine
    match: |
      did not pass the validity check|hash mismatch in fixed-output|checksum failed for|Failed on \w+ verification|does not match expected value
    cause: a download does not have the checksum that the recipe expects
    fix: delete the cached download and try again; if it still differs, the file has changed upstream and the recipe needs its new checksum

  - id: patch-rejected
    phase: configure
    blame: machine
    match: |
      patch does not apply|hunks? FAILED|can't find file to patch|Reversed \(or previously applied\) patch
    cause: "a patch does not apply: the sources are left from an earlier build, or are of another version than the patch"
    fix: delete the unpacked sources and build again; if it still fails, the recipe's patch needs an update

  - id: installation-incomplete
    phase: configure
    blame: machine
    match: |
      references the file '(?P<file>[^']+)' but this file does not exist
      File or directory (?P<file>\S+) referenced by variable \w+ does not exist
      file INSTALL cannot find '(?P<file>[^']+)'
      (?:failed to open for reading \([^)]*\):|file STRINGS file|No such file or directory:) '?(?P<file>\S*(?:rocm|ROCm|cuda|CUDA)[^\s']*(?:version|\.h\b)[^\s':]*)
    cause: "the build expects {{.file}}, which is not there: that package is incomplete, has moved, or is laid out otherwise than the project assumes"
    fix: install the package that has that file, or correct the variable that names its root; if no package puts it there, the project's build files need to change

  - id: installation-incomplete
    case: include
    phase: configure
    blame: machine
    match: |
      Imported target '(?P<target>[^']+)' includes non-existent path '(?P<file>[^']+)'
    cause: "the installed CMake files of {{.target}} name {{.file}}, which does not exist: they were packaged wrongly, or this CMake reads them differently"
    fix: reinstall, update or rebuild the package that has them; if CMake was just updated, try another release of it

  - id: dependency-api-mismatch
    phase: compile
    blame: project
    rank: broad
    shapes: [name]
    where: {scope: '(^|\s)(llvm|clang|lld|mlir|fmt|boost|cv|absl|google|spdlog|Eigen|pybind11|nanobind|nlohmann|tbb|ceres|cutlass|ck|AV[A-Z]\w+|Py\w+)\b'}
    cause: &api-cause "the source uses {{with .scope}}{{.}}::{{end}}{{or .name .symbol}}, which the version of that library in use does not have"
    fix: &api-fix use the version of that library that the project expects, and check that no other copy is found first; or update the project

  - id: dependency-api-mismatch
    case: c
    phase: compile
    blame: project
    rank: broad
    shapes: [name]
    where: {name: '^(av_|avcodec_|avformat_|AV_|CODEC_|PIX_FMT_|_?Py[A-Z_]|PyArray_|drm[A-Z]|AMDGPU_|MPI_|ompi_|CV_)'}
    cause: *api-cause
    fix: *api-fix

  - id: dependency-api-mismatch
    case: link
    phase: link
    blame: project
    rank: broad
    shapes: [symbol]
    where: {symbol: '^(vtable for |typeinfo for )?(llvm|clang|fmt|boost|cv|absl|google|spdlog|tbb|YAML)::|^_ZN?K?\d+(llvm|clang|fmt|boost|cv|absl|google|spdlog|tbb)'}
    cause: "nothing defines {{.symbol}}: that library is not linked, or is of another version or C++ ABI than its headers"
    fix: link the library that goes with the headers in use, remove any second copy, and build again in a clean directory

  - id: object-format-unknown
    phase: link
    blame: toolchain
    match: |
      plugin needed to handle lto object|file format not recognized|bytecode stream in file
    cause: the linker cannot read an object, as when link-time optimisation mixes two compilers, or a file is damaged
    fix: take -flto out of the flags (a distro's packaging often adds it), and build again in a clean directory

  - id: not-a-git-checkout
    phase: configure
    blame: machine
    match: |
      setuptools-scm was unable to detect version
    cause: the build takes its version from git, and the sources have no .git
    fix: build from a git clone, or set SETUPTOOLS_SCM_PRETEND_VERSION

  - id: option-renamed
    phase: configure
    blame: project
    match: |
      (?:\(message\):|\*\*\*) (?P<old>[A-Z]\w+) is (?:deprecated|removed|no longer)(?s:.{0,80}?)[Uu]se (?P<new>[A-Z]\w+) instead
    cause: "the project no longer takes the option {{.old}}"
    fix: "use {{.new}} in its place, in a clean build directory"

  - id: sandbox-denies-gpu
    phase: configure
    blame: machine
    match: |
      ACCESS DENIED: \w+: (?P<device>/dev/(?:kfd|dri|nvidia)\S*)
    cause: "the package's build looks for the GPU at {{.device}}, which its sandbox forbids"
    fix: name the GPU's architecture so that the build need not look, or let the recipe allow that file

  - id: license-not-allowed
    phase: configure
    blame: machine
    match: |
      has an unfree license
    cause: Nix refuses packages under an unfree licence, as CUDA's are
    fix: set allowUnfree, or NIXPKGS_ALLOW_UNFREE=1 with --impure

  - id: kernel-module-failed
    phase: compile
    blame: machine
    rank: root
    match: |
      Bad return status for module build on kernel
    cause: the driver's kernel module does not compile, as when the kernel is newer than that driver supports
    fix: use a newer driver or a supported kernel; ROCm can also use the kernel's own amdgpu (amdgpu-install --no-dkms)
