# Errors that are reported in the engine's own source and build files. The general ones have no known cause, and say so.
rules:
  - id: source-error
    phase: compile
    blame: project
    rank: general
    shapes: [located]
    # The first error decides: after one in a system or SDK header, the rest are its fallout.
    except:
      file: "(?i)^/usr/(local/)?(include|lib\\w*|share)/|^/opt/(cuda|rocm|nvidia)|^/nix/store/|/(site|dist)-packages/|/torch/include/|/include/g\\+\\+\
        |/include/c\\+\\+/|/lib(64)?/(gcc|clang)/|/sysroot/|/targets/[^/]+/include/|/(cuda|rocm)-\\d[^/]*/.*include/\
        |/include/(hip|hsa|crt|cccl|cub|thrust|cuda/std|bits|(hip|roc)(blas|blaslt|cub|prim|rand|solver|sparse|wmma))/\
        |/include/(cuda|cuda_runtime(_api)?|cuda_[bf][fp]\\d+|cublas\\w*)\\.h(pp)?$|__clang_(cuda|hip)_\
        |/VC/Tools/|Kits/\\d+/Include/|/(CUDA/v|ROCm/)\\d+\\.\\d|tmpxft_|\\.cudafe1\\.|^<\
        |/CMake(Scratch|Tmp)/|CMake\\w+Compiler(Id|ABI)"
    cause: "the compiler stops at {{.file}}:{{.line}}: {{.message}}"
    fix: >-
      gpusetup knows no cause for this: either the source is wrong there, and another revision may build,
      or it is written for another compiler, SDK or set of options

  - id: cmake-error
    phase: configure
    blame: project
    rank: general
    match: |
      CMake Error (?:at|in) (?P<file>(?:[A-Za-z]:/)?[^:]+)(?::(?P<line>\d+))?(?: \((?P<command>\w+)\))?:
    except:
      file: ^/usr/(local/)?(lib|share)|/share/cmake[^/]*/Modules/|/lib(64)?/([^/]+/)?cmake/|/CMake(Scratch|Tmp)/|-populate|-subbuild/|\.(o|obj)(\.\w+)?\.cmake$
      command: (?i)^(project|enable_language|find_\w+)$
    cause: "CMake stops at {{.file}}{{with .line}}:{{.}}{{end}}{{with .command}}, in {{.}}(){{end}}"
    fix: >-
      {{if eq (lower .command) "message"}}this is a check of the project's own: install or turn on what its message asks for, or turn off the option that needs it
      {{- else}}gpusetup knows no cause for this: CMake's message may be about an option, about something that this machine lacks,
      or about the project's own code{{end}}

  - id: makefile-error
    phase: configure
    blame: project
    rank: general
    match: |
      (?P<file>[^\s:]+):(?P<line>\d+): \*\*\* (?P<message>missing separator|recipe commences before first target|missing 'end(?:if|ef)'|unterminated (?:variable reference|call to function))
    cause: "the engine's makefile has an error at {{.file}}:{{.line}}: {{.message}}"
    fix: correct that line; recipes are indented with a tab

  - id: link-error
    phase: link
    blame: project
    rank: general
    shapes: [symbol]
    cause: "nothing in the link defines {{.symbol}}"
    fix: >-
      either the source or library that defines it is left out of this target, or a library is of another version than its headers;
      a clean build directory rules out objects that an earlier build left

  - id: duplicate-symbol
    phase: link
    blame: project
    rank: general
    match: |
      multiple definition of '(?P<symbol>[^']+)'
      error: duplicate symbol: (?P<symbol>.+)
    cause: "the engine defines {{.symbol}} more than once"
    fix: keep one definition, or make it inline

  - id: unknown-target
    phase: compile
    blame: project
    match: |
      ninja: error: unknown target '(?P<target>[^']+)'(?:, did you mean '(?P<nearest>[^']+)')?
      No rule to make target '(?P<target>[^']+)'\.
    cause: "the project has no target named {{.target}}"
    fix: "{{with .nearest}}did you mean {{.}}? Otherwise {{end}}check the name, and the options that the target depends on"

  - id: silent-cpu-build
    case: unused-option
    phase: configure
    blame: project
    rank: warning
    # Only a switch counts. GPU_TARGETS or CUDAToolkit_ROOT go unused in many good builds.
    match: |
      Manually-specified variables were not used by the project:(?: \w+)*? (?P<option>\w+_(?:CUDA|CUBLAS|HIP|HIPBLAS|ROCM))\s
    cause: "the project has no option {{.option}}, so setting it gives no GPU code"
    fix: look up the option's current name in the project's option() lines, and configure again

  - id: silent-cpu-build
    case: stated
    phase: run
    blame: project
    rank: symptom
    match: |
      (?:(?:built|compiled|configured) without|not (?:built|compiled) with) (?:CUDA|GPU|HIP|ROCm|cuBLAS)|No CUDA support
    cause: this build has no GPU code, as most packaged and default builds do not
    fix: get a build for your GPU, or build it with the project's current GPU option, with no cached wheel, and uninstall the other

  - id: silent-cpu-build
    phase: run
    blame: project
    rank: symptom
    match: |
      no usable GPU found, --gpu-layers option will be ignored
      \| BLAS = 0 \|
    cause: the engine runs on the CPU alone, because it was built without GPU code or the GPU runtime did not start
    fix: "run `gpusetup inspect` on it; if it has no GPU code, rebuild with the project's current GPU option and no cached wheel"
