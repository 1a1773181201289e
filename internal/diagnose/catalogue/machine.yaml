# Memory, disk, network, missing packages and crashes: the same for both vendors.
rules:
  - id: compiler-out-of-memory
    phase: compile
    blame: machine
    rank: root
    match: |
      unable to execute command: %{killed}
      %{killed} signal terminated program
      internal compiler error: Killed
      (?:terminated with|died due to) signal 9\b
      nvcc error : '[^']+' died with status 0x(?:09|89)\b
      LLVM ERROR: out of memory|virtual memory exhausted|\bcc1(?:plus)?: out of memory allocating
      (?:[Cc]atastrophic error:|ptxas fatal :) (?:out of memory|Memory allocation failure)
      \.o Killed\b| Killed (?:\[\d+/\d+\]|ninja:|FAILED:)
      error C1060: compiler is out of heap space
      FAILED: \[code=137\]|\bg?make(?:\[\d+\])?: \*\*\* \[[^\]]*\] (?:Error 137|Killed)\b
    hides: [compiler-crash]
    cause: the compiler ran out of memory, or was killed for using too much
    fix: build with fewer parallel jobs (-j, or MAX_JOBS for PyTorch extensions) and only the architectures that you need
    repair: {action: fewer-jobs, summary: halved the parallel jobs}

  - id: temp-disk-full
    phase: compile
    blame: machine
    rank: root
    match: |
      error while writing (?:generated C\+\+|generated C|intermediate language|preprocessed output) file
      fatbinary fatal : Could not write file
      Could not open output file '[^']*tmpxft_
      error (?:writing to|closing) /tmp/(?:cc\w+\.\w+|tmpxft_\S+):
      unable to make temporary file|Cannot create temporary file in
    hides: [disk-full, compiler-crash]
    cause: the compiler cannot write its temporary files, because their directory is full or unusable
    fix: point TMPDIR at a directory with several gigabytes free, or build with fewer parallel jobs
    repair: {action: private-temp, summary: moved temporary files into the state directory}

  - id: disk-full
    phase: compile
    blame: machine
    rank: root
    match: |
      %{no-space}|Disk quota exceeded|\[Errno 28\]|not enough space on the disk
      IO failure on output stream|fatal error: error (?:writing to|closing) \S
    hides: [compiler-crash]
    cause: a file cannot be written, because the disk is full or over its quota
    fix: "free some space (`df -h` shows where), or build on another disk"

  - id: compiler-crash
    phase: compile
    blame: toolchain
    match: |
      internal compiler error: \S
      PLEASE submit a bug report to
      (?:frontend|linker) command failed due to signal
      nvcc error : '[^']+' died (?:due to signal|with status) \w+
      (?:ptxas|nvlink) fatal : (?:\(C\d+\) )?Internal (?:compiler )?error
      \bld terminated with signal (?:6|11)\b
      \.o (?:Segmentation fault|Bus error|Illegal instruction)
      \.o Aborted\b
      FAILED: \[code=13[459]\] \S+\.o\s|\.o\] Error 13[459]\b
      error C1001: (?:An internal error|Internal compiler error)
    cause: the compiler crashed
    fix: build again; if it crashes on the same file, use a newer release of that compiler, or an older if it is the newest, and if on another file, test the machine's memory
    repair: {action: retry-once, summary: ran the step again}

  - id: network-failure
    phase: configure
    blame: machine
    match: |
      (?:Could not|Couldn't) resolve (?:host|proxy)
      fatal: unable to access 'https?:
      Failed to connect to \S+ port \d
      error: RPC failed;
      error: downloading '[^']+' failed|Each download failed
      Failed to clone repository|fatal: clone of '[^']+' into submodule path
      ssh: connect to host \S+ port \d+:
      <urlopen error \S
      CERTIFICATE_VERIFY_FAILED|SSL certificate problem|HTTPError: HTTP Error (?:40[13]|429|5)
      Remote end closed connection|Connection reset by peer|Read timed out|Temporary failure in name resolution|Network is unreachable
      file DOWNLOAD cannot compute hash on failed download
      wget: unable to resolve host address
    hides: [cmake-error]
    cause: a download failed
    fix: check the connection, the proxy settings (https_proxy) and the address, and build again; or download the file by hand

  - id: header-missing
    phase: compile
    blame: machine
    rank: broad
    match: |
      fatal error: (?P<header>[^\s:']+\.(?:h|hh|hpp|hxx|cuh|inc|inl)): \S
    shapes: [header]
    cause: "the compiler cannot find the header {{.header}}"
    fix: >-
      install the development package that has it, or if it is installed, add its directory with -I;
      if it belongs to the engine, fetch its submodules and check the name

  - id: library-missing
    phase: link
    blame: machine
    rank: broad
    match: |
      (?:cannot find|unable to find library) -l(?::lib)?(?P<library>[\w+.-]*[\w+])
      warning: (?P<file>lib\S+), needed by \S+, not found
    hides: [link-error]
    cause: "the linker cannot find {{or .file (print \"lib\" .library)}}"
    fix: install the development package that has it, or pass its directory with -L; if it is the project's own, build that part first

  - id: pkg-config-module-missing
    phase: configure
    blame: machine
    rank: broad
    match: |
      (?P<module>[\w+.-]+)'(?:, required by '[^']+',)? (?:not )?found CMake Error at \S*FindPkgConfig
      \(message\): None of the required '(?P<module>[\w+.-]*[\w+])
    cause: "pkg-config cannot find {{.module}}, which the project requires"
    fix: install its development package, or add the directory of its .pc file to PKG_CONFIG_PATH

  # The status must follow, since makefiles also try programs that they can do without.
  - id: program-missing
    phase: compile
    blame: machine
    rank: broad
    match: |
      sh: (?:line )?(?:\d+: )?(?P<program>[\w+.-]+): (?:command )?not found (?:ninja: build stopped|g?make\S* \*\*\* \[[^\]]*\] Error 127)
      make\S* (?P<program>[\w+.-]+): %{no-such-file}[^*]*\*\*\* \[[^\]]*\] Error 127
    except: {program: ^(nvcc|hipcc)$}
    cause: "the build runs {{.program}}, which is not installed or not on PATH"
    fix: install it, or add its directory to PATH

  - id: non-pic-hip-objects
    phase: link
    blame: toolchain
    match: &non-pic |
      recompile with -fPI[CE]
    with: [nvcc-used]
    cause: position-dependent objects are linked into a shared library or a PIE
    fix: "{{if .cmake_build}}configure with -DCMAKE_POSITION_INDEPENDENT_CODE=ON{{else}}add -Xcompiler=-fPIC to nvcc's flags{{end}}; a static library that is installed must be rebuilt so too"
    repair:
      gpu_flags: [-Xcompiler=-fPIC]
      cxx_flags: [-fPIC]
      defines: {CMAKE_POSITION_INDEPENDENT_CODE: "ON"}
      summary: added -fPIC

  - id: non-pic-hip-objects
    phase: link
    blame: toolchain
    match: *non-pic
    cause: position-dependent objects are linked into a shared library or a PIE
    fix: "{{if .cmake_build}}configure with -DCMAKE_POSITION_INDEPENDENT_CODE=ON{{else}}add -fPIC to the GPU compiler's flags, which CXXFLAGS do not reach{{end}}; a static library that is installed must be rebuilt so too"
    repair:
      gpu_flags: [-fPIC]
      cxx_flags: [-fPIC]
      defines: {CMAKE_POSITION_INDEPENDENT_CODE: "ON"}
      summary: added -fPIC

  - id: old-libstdcxx-first
    phase: run
    blame: toolchain
    match: |
      (?P<library>\S*libstdc\+\+\.so\.6): version '(?P<version>(?:GLIBCXX|CXXABI)_[\d.]+)' not found
      undefined reference(?: to|:) [^@]*@+(?P<version>(?:GLIBCXX|CXXABI)_\d[\d.]*)
    hides: [link-error, installations-mixed]
    cause: "{{or .library \"the libstdc++ in use\"}} is too old: it lacks {{.version}}"
    fix: take the conda environment or older GCC that supplies it off PATH and LD_LIBRARY_PATH, or update its libstdc++ (libstdcxx-ng in conda)
    repair: {action: next-toolchain, summary: tried another toolchain}

  - id: conda-toolchain-mix
    phase: link
    blame: toolchain
    match: |
      (?:compiler_compat/|conda-linux-gnu/bin/|conda-linux-gnu-)ld: warning: (?P<library>lib(?:gomp|pthread|dl|rt|m|stdc\+\+|gcc_s)\.so[\d.]*), needed by
    hides: [link-error, installations-mixed, runtime-not-linked, library-missing]
    cause: "conda's linker is used with the system's compiler or libraries, and cannot find {{.library}}"
    fix: take the compiler, the linker and the C++ library all from conda or all from the system, and clear the flags that conda exports
    repair:
      unset_env: [LD, LDFLAGS, COMPILER_PATH]
      summary: cleared conda's linker settings
