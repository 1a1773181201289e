# A program that was built on another machine does not start on this one.
rules:
  - id: glibc-too-old
    phase: run
    blame: machine
    match: |
      version 'GLIBC_(?P<version>[\d.]+)' not found
    hides: [installations-mixed, old-libstdcxx-first]
    cause: "the program was built on a newer system: it needs glibc {{.version}}"
    fix: '{{template "other-build" .}}, or run it in a container of a newer distro; do not replace the system''s glibc'

  - id: processor-too-old
    phase: run
    blame: machine
    rank: symptom
    match: |
      Illegal instruction(?P<harmless> detected)?|SIGILL: illegal|signal: illegal instruction
      0xc000001d|0xC000001D|-1073741795
    cause: the program uses processor instructions, such as AVX2 or AVX-512, that this machine does not have
    fix: '{{template "other-build" .}}, with the options for those instructions off'

  - id: windows-backend-dll-missing
    case: import
    phase: run
    blame: machine
    rank: broad
    match: |
      DLL load failed while importing
      \(or one of its dependencies\)|or one of its dependencies\.
      0xc000013[59]|0xC000013[59]|-1073741515|3221225781
      The specified (?:module|procedure) could not be found
    cause: Windows cannot load a DLL, because one that it needs is missing or of another version
    fix: >-
      {{if .python}}for a PyTorch extension, install the build that matches your PyTorch and its CUDA, and import torch first; otherwise {{end}}install the
      {{if .amd}}HIP SDK{{else}}CUDA or HIP{{end}} release that it was built for and the Visual C++ Redistributable, and put the SDK's bin on PATH
      {{- if .python}} and in os.add_dll_directory{{end}}; `dumpbin /dependents` names the DLLs

  - id: executable-stack
    phase: run
    blame: machine
    match: |
      (?P<library>[\w+.-]+): cannot enable executable stack
    cause: "{{.library}} asks for an executable stack, which glibc 2.41 and SELinux refuse"
    fix: install a newer build of it, or clear the flag with `patchelf --clear-execstack`

  - id: gpu-unsupported
    phase: run
    blame: machine
    match: |
      amdgpu is not supported(?s:.{0,250}?gpu_type=(?P<gfx>gfx\w+))?
      (?:Attempting to use hipBLASLt on an?|hipBLASLt on an) unsupported architecture
      only supports? (?:Ampere|Hopper|sm\d\d|gfx\w+)[^\n]{0,30}(?:GPUs|or newer)
      CUBLAS_STATUS_ARCH_MISMATCH
      One of GPU archs of \[[^\]]*\] is invalid or not supported
    cause: "this build or one of its libraries does not support {{or .gfx \"this GPU\"}}"
    fix: >-
      {{with lookup "family-override" .gfx}}run with HSA_OVERRIDE_GFX_VERSION={{.}}, or {{end}}use a build or a release that
      covers this GPU, or turn off the feature that needs a newer one

  - id: gpu-newer-than-toolkit
    case: nvrtc
    phase: run
    blame: toolchain
    match: |
      nvrtc: error: invalid value for --gpu-architecture
    cause: the CUDA runtime compiler that this program loads does not know this GPU
    fix: use a build for a CUDA release that supports the GPU

  - id: driver-too-old
    case: stated
    phase: run
    blame: toolchain
    match: |
      NVIDIA driver on your system is too old
      unsatisfied condition: cuda>=
    cause: the NVIDIA driver is older than the CUDA that this program was built with
    fix: update the driver, or use a build or image for an older CUDA

  - id: blas-call-failed
    phase: run
    blame: machine
    rank: symptom
    match: |
      (?:CU|HIP)BLAS_STATUS_(?:NOT_INITIALIZED|INTERNAL_ERROR|NOT_SUPPORTED|EXECUTION_FAILED)
    cause: "the BLAS library failed: it has no kernels for this GPU or type, is of another release than the program's, or has no memory left"
    fix: 'use a build and libraries of one release that supports this GPU, with no other copy on {{template "library-path" .}}; and free some GPU memory'

  - id: gpu-runtime-cannot-start
    case: cuda
    phase: run
    blame: machine
    match: |
      OS call failed or operation not supported on this OS
    shapes: [cuda-code]
    where: {code: ^304$}
    cause: "the system refused a call that CUDA needs: a sandbox forbids it, such as a container's seccomp profile or a service's hardening"
    fix: try it outside the sandbox, or with `docker run --security-opt seccomp=unconfined`; if that works, allow the call in the profile

  - id: gpu-runtime-cannot-start
    phase: run
    blame: machine
    rank: broad
    match: |
      HSA_STATUS_ERROR_OUT_OF_RESOURCES
    cause: "ROCm cannot get what it needs from the kernel: this user may not open the GPU, the kernel's driver does not suit this ROCm, or memory is used up"
    fix: join the groups render and video, read what `dmesg` says of amdgpu, and use a kernel that this ROCm supports

  - id: visual-cxx-runtime-too-old
    phase: run
    blame: machine
    rank: symptom
    match: |
      access violation reading 0x0000000000000000|WinError 1114
    cause: a DLL crashed as it started; the usual reason is an old msvcp140.dll, from the system or from another package
    fix: install the newest Visual C++ Redistributable, and take older copies of that DLL off PATH; otherwise use another build

  - id: container-has-no-gpu
    phase: run
    blame: machine
    match: |
      could not select device driver '\w*' with capabilities
      unknown or invalid runtime name: nvidia|unresolvable CDI devices
    cause: the container engine cannot hand out NVIDIA GPUs
    fix: install NVIDIA's container toolkit, run `nvidia-ctk runtime configure`, and restart the engine

  - id: gpu-hang
    phase: run
    blame: machine
    match: |
      HW Exception by GPU node
    cause: the GPU hung, as it does with code for another architecture, or with a kernel or firmware that does not suit this ROCm
    fix: unset HSA_OVERRIDE_GFX_VERSION and build for the real architecture; otherwise use another kernel, firmware or ROCm

  - id: pcie-atomics-missing
    phase: run
    blame: machine
    match: |
      operation cannot be performed in the present state|[Pp]cie atomics not enabled
    cause: ROCm needs PCIe atomics, which this slot or virtual machine does not give
    fix: put the GPU in a slot that is wired to the processor, or turn atomics on for the virtual machine

  - id: runtime-lib-not-found
    case: stated
    phase: run
    blame: machine
    rank: symptom
    match: |
      no (?:compatible|suitable) rocm (?:library )?found
    cause: the program finds no ROCm libraries of the release that it was built for
    fix: install that release of ROCm, or the program's own package of its ROCm libraries
