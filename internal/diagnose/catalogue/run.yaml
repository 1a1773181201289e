# Drivers, devices and running the engine.
rules:
  - id: gfx-override-mismatch
    case: malformed
    phase: run
    blame: machine
    rank: root
    match: |
      HSA_OVERRIDE_GFX_VERSION\w* (?P<override>\S+) is invalid
    cause: "HSA_OVERRIDE_GFX_VERSION={{.override}} is malformed, or names hardware that is too different"
    fix: unset it, or give three numbers of the GPU's own family, such as 10.3.0 for gfx1030

  - id: gfx-override-mismatch
    phase: run
    blame: machine
    rank: root
    match: |
      (?:ROCm|HIP|CUDA) error: (?:invalid device function|no kernel image is available|device kernel image is invalid)
    with: [gfx-override]
    cause: "HSA_OVERRIDE_GFX_VERSION={{.override}} makes the GPU ask for code that the engine was not built with"
    fix: unset it if ROCm supports the GPU's real architecture; otherwise build for the architecture that it names

  - id: gfx-override-mismatch
    case: other-family
    phase: run
    blame: machine
    match: |
      (?P<harmless>')?HSA_STATUS_ERROR_INVALID_ISA
    cause: the GPU refused the engine's code, as it does when HSA_OVERRIDE_GFX_VERSION names another family
    fix: unset HSA_OVERRIDE_GFX_VERSION, and build for the GPU's real architecture

  - id: igpu-beside-dgpu
    phase: run
    blame: machine
    rank: root
    match: |
      for GPU arch ?: (?P<igpu>gfx103[67])\b
    cause: &igpu-cause "the engine also uses the processor's integrated GPU, {{.igpu}}, which the build or rocBLAS does not cover"
    fix: &igpu-fix leave only the discrete GPU visible, with ROCR_VISIBLE_DEVICES (HIP_VISIBLE_DEVICES on Windows)

  - id: igpu-beside-dgpu
    phase: run
    blame: machine
    rank: root
    match: |
      for GPU arch ?: (?P<igpu>gfx(?:90c|103[35]|1103|115[023]))\b
    with: [amd-discrete]
    cause: *igpu-cause
    fix: *igpu-fix

  - id: igpu-beside-dgpu
    phase: run
    blame: machine
    rank: root
    match: |
      (?:ROCm|HIP|CUDA) error: (?:invalid device function|no kernel image is available|device kernel image is invalid)
    with: [amd-integrated, amd-discrete]
    when: "{{eq .current .igpu_index}}"
    cause: *igpu-cause
    fix: *igpu-fix

  - id: rocblas-no-kernels
    phase: run
    blame: machine
    match: |
      rocBLAS error: Cannot read (?s:.*?)TensileLibrary\S*(?s:.*?) for GPU arch ?: (?P<gfx>gfx\w+)|rocBLAS error: (?:Cannot read|Could not (?:initialize Tensile|load))
    cause: "the installed rocBLAS has no kernels for {{or .gfx \"this GPU\"}}"
    fix: >-
      install a rocBLAS that covers it, with its rocblas/library directory, or a build that has one{{with and (not .windows) (lookup "family-override" .gfx)}},
      or build for its family and run with HSA_OVERRIDE_GFX_VERSION={{.}}{{end}}

  - id: wrong-gpu-arch
    phase: run
    blame: machine
    match: |
      no kernel image is available for execution on the device
      invalid device function|device kernel image is invalid
      (?P<harmless>')?(?:hipErrorNoBinaryForGpu|cudaErrorNoKernelImageForDevice|CUDA_ERROR_NO_BINARY_FOR_GPU)
      Unable to find code object for all current devices
      (?:ROCm|HIP|CUDA) error: (?:shared object initialization failed|invalid kernel file|named symbol not found)
      has no device code compatible with|Cannot find CO in the bundle|No compatible code objects found for
    shapes: [cuda-code]
    where: {code: '^(98|209)$'}
    cause: "the engine{{if .python}}, or PyTorch,{{end}} holds no code for this GPU{{if .amd}}, or for an integrated GPU that it uses too{{end}}"
    fix: >-
      rebuild it for the architecture of every GPU in use, or get a build that covers them{{if .amd}}; hide an integrated one with
      HIP_VISIBLE_DEVICES{{if not .windows}}; HSA_OVERRIDE_GFX_VERSION can make a GPU run the code of its family{{end}}{{end}}; `gpusetup inspect` shows what it holds, and `gpusetup detect` what they need

  - id: ptx-newer-than-driver
    phase: run
    blame: toolchain
    match: |
      provided PTX was compiled with an unsupported toolchain
      (?P<harmless>')?(?:cudaErrorUnsupportedPtxVersion|CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
    shapes: [cuda-code]
    where: {code: ^222$}
    cause: the engine has only PTX for this GPU, from a toolkit newer than the driver
    fix: update the driver, or use a toolkit or a build for the CUDA release that `nvidia-smi` shows; or rebuild with the GPU's own architecture as NN-real
    repair: &next {action: next-toolchain, summary: tried another toolchain}

  - id: driver-too-old
    case: no-driver
    phase: run
    blame: machine
    match: &insufficient |
      CUDA driver version is insufficient for CUDA runtime version
      (?P<harmless>')?cudaErrorInsufficientDriver
    with: [nvidia-driver-absent]
    cause: no NVIDIA driver is loaded, which CUDA reports as an old one
    fix: install the driver; start a container with --gpus all

  - id: driver-too-old
    phase: run
    blame: toolchain
    match: *insufficient
    shapes: [cuda-code]
    where: {code: ^35$}
    cause: the NVIDIA driver is older than the engine's CUDA runtime, or there is none
    fix: "check that `nvidia-smi` works; then update the driver (525 for CUDA 12, 580 for CUDA 13), or rebuild with an older toolkit"
    repair: *next

  - id: driver-mismatch
    phase: run
    blame: machine
    match: |
      Driver/library version mismatch
      system has unsupported display driver / cuda driver combination
    shapes: [cuda-code]
    where: {code: ^803$}
    cause: NVIDIA's libraries and the loaded kernel module are of different versions
    fix: reboot after a driver upgrade, and take any cuda/compat directory off the loader's path

  - id: driver-mismatch
    case: no-forward-compatibility
    phase: run
    blame: machine
    match: |
      forward compatibility was attempted on non supported HW
    shapes: [cuda-code]
    where: {code: ^804$}
    cause: this GPU has no forward compatibility, so it cannot use a libcuda that is newer than the kernel module
    fix: >-
      take any cuda/compat directory off the loader's path, then update the driver or use a CUDA that it supports;
      if there is no such directory, load the module of the driver that is installed

  - id: driver-not-ready
    phase: run
    blame: machine
    match: |
      failed to initialize CUDA: unknown error|CUDA unknown error
    shapes: [cuda-code]
    where: {code: ^999$}
    cause: CUDA cannot start, most often because nvidia_uvm is not loaded or is stuck after a suspend
    fix: "run `sudo rmmod nvidia_uvm; sudo modprobe nvidia_uvm`, or reboot"

  - id: driver-not-ready
    case: fabric-manager
    phase: run
    blame: machine
    match: |
      system not yet initialized
    shapes: [cuda-code]
    where: {code: ^802$}
    cause: this NVSwitch machine has no running fabric manager of the driver's version
    fix: install the nvidia-fabricmanager that matches the driver, and start its service

  - id: stub-libcuda
    phase: run
    blame: machine
    match: |
      CUDA driver is a stub library
    shapes: [cuda-code]
    where: {code: ^34$}
    cause: the toolkit's stub libcuda was loaded in place of the driver
    fix: take the stubs directory out of LD_LIBRARY_PATH and the engine's rpath

  - id: kfd-permission
    phase: detect
    blame: machine
    match: |
      is not member of '\w+' group
    hides: [no-usable-device]
    cause: this user may not open /dev/kfd
    fix: >-
      join the group that owns it (`sudo usermod -aG {{or .group "render"}} $USER`) and log in again;
      give a container that group's number with --group-add

  - id: wsl-gpu-not-exposed
    phase: detect
    blame: machine
    match: |
      hsa_init Failed, possibly no supported GPU devices|ROCk module is NOT loaded|ROCR: unsupported GPU|no ROCm-capable device is detected
    with: [wsl]
    hides: [no-usable-device]
    cause: WSL does not expose the GPU to ROCm
    fix: install AMD's WSL runtime (librocdxg) and the matching Windows driver; before ROCm 7.13, also set HSA_ENABLE_DXG_DETECTION=1

  - id: visible-devices-hide-gpu
    phase: run
    blame: machine
    match: |
      no (?:ROCm|CUDA)-capable device is detected
    with: [gpu-mask]
    hides: [no-usable-device]
    cause: "{{.mask}} hides every GPU"
    fix: "unset {{.mask}}, or set it to the GPU to use"

  - id: visible-devices-hide-gpu
    case: two-masks
    phase: run
    blame: machine
    match: |
      no ROCm-capable device is detected
    with: [rocr-mask, hip-mask-past-first]
    hides: [no-usable-device]
    cause: HIP_VISIBLE_DEVICES counts among the GPUs that ROCR_VISIBLE_DEVICES leaves, and points past the only one
    fix: set only one of the two

  - id: no-usable-device
    case: hip
    phase: run
    blame: machine
    match: |
      no ROCm-capable device is detected|ROCk module is NOT loaded|hsa_init Failed, possibly no supported GPU|No HIP GPUs are available
      (?P<harmless>')?hipErrorNoDevice\b
    cause: ROCm finds no GPU that it can use
    fix: >-
      check that amdgpu is loaded, that you can open /dev/kfd, and that no *_VISIBLE_DEVICES variable hides the GPU;
      a container needs --device /dev/kfd --device /dev/dri

  - id: no-usable-device
    case: cuda
    phase: run
    blame: machine
    match: |
      no CUDA-capable device is detected
      (?P<harmless>')?(?:cudaErrorNoDevice|CUDA_ERROR_NO_DEVICE)\b
      NVIDIA-SMI has failed because|No CUDA GPUs are available
    shapes: [cuda-code]
    where: {code: ^100$}
    cause: CUDA finds no GPU that it can use
    fix: >-
      check that the driver is loaded, that /dev/nvidia* exist, and that CUDA_VISIBLE_DEVICES does not hide the GPU;
      under WSL, put /usr/lib/wsl/lib first on LD_LIBRARY_PATH

  - id: runtime-lib-not-found
    case: driver
    phase: run
    blame: machine
    match: |
      libcuda\.so\.1: %{cannot-open-library}
    cause: "{{if .amd}}this is a build for CUDA, on a machine with ROCm{{else}}libcuda.so.1 is missing; it comes with the NVIDIA driver, not with the toolkit{{end}}"
    fix: "{{if .amd}}install the build for ROCm in its place{{else}}install the driver; start a container with --gpus all; with no NVIDIA GPU, use a build for the GPU that you have{{end}}"

  - id: runtime-lib-not-found
    phase: run
    blame: machine
    match: |
      (?P<library>lib(?:cu(?:dart|blas|blasLt|fft|rand|solver|sparse|sparseLt|dnn\w*|pti)|nccl|nvToolsExt|nvrtc[\w-]*|MIOpen|rccl|nvJitLink|amdhip64|amd_comgr|hsa-runtime64|hip\w+|roc\w+|omp)\.so[\d.]*)(?:: %{cannot-open-library}| => not found)
      Unable to load any of \{(?P<library>[\w.]+)
    cause: "the loader cannot find {{.library}}: it is not installed or not on the loader's path, or the program was built for another major release of the SDK"
    fix: >-
      install it, or add the SDK's library directory to the rpath or LD_LIBRARY_PATH; if only another version is installed,
      {{template "other-build" .}}, and never link one version to the other

  - id: runtime-lib-not-found
    case: windows
    phase: run
    blame: machine
    match: |
      (?P<library>(?:cudart64_|cublas64_|cublasLt64_|amdhip64|hipblas|rocblas)\w*\.dll)'? (?:was not found|(?:=> )?not found|is missing)
      (?:Could not (?:find|load)|Failed to load) (?:module |library |dynamic library )?'?(?P<library>(?:cudart64_|cublas64_|cublasLt64_|amdhip64|hipblas|rocblas)\w*\.dll)
    cause: "Windows cannot find {{.library}}: the SDK's bin is not on PATH, or the program was built for another major release"
    fix: add the bin of that release of the SDK to PATH (bin\x64 for CUDA 13), or use a build for the release that you have

  - id: shared-library-missing
    phase: run
    blame: machine
    rank: broad
    match: |
      error while loading shared libraries: (?P<library>[^\s:]+): %{cannot-open-library}
    shapes: [unloadable]
    cause: "the loader cannot find {{.library}}"
    fix: >-
      install the package that has it, or add its directory to the rpath or LD_LIBRARY_PATH; if another version of it is installed, rebuild;
      if it is the program's own, that install is incomplete, so take another

  - id: gpu-out-of-memory
    phase: run
    blame: machine
    match: |
      (?:CUDA|HIP|ROCm)(?: error(?: \d+)?:?)? out of memory
      (?:cuda|hip)(?:Malloc|MemGetInfo|SetDevice|StreamCreate).*(?: failed)?: out of memory
      (?P<harmless>')?(?:hipErrorOutOfMemory|cudaErrorMemoryAllocation|CUDA_ERROR_OUT_OF_MEMORY|CUBLAS_STATUS_ALLOC_FAILED)
    cause: "the GPU has too little free memory{{if and .amd .current (ne .current \"0\")}}, or device {{.current}} is an integrated GPU that should not be used{{end}}"
    fix: >-
      stop what else uses the GPU, choose another one{{if .amd}} with HIP_VISIBLE_DEVICES{{end}}, or run with a smaller model or batch;
      rebuilding does not help

  - id: gpu-memory-fault
    phase: run
    blame: machine
    match: |
      Memory access fault by GPU node
    cause: a kernel touched memory that it may not; if trivial kernels do so too, the driver stack is at fault, and otherwise the engine
    fix: unset HSA_OVERRIDE_GFX_VERSION, and update the firmware, the kernel and ROCm together; rebuilding does not help
