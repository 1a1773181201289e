# The shapes of a CUDA toolkit. The first layout that fits a folder describes it, so the plainest comes last.
layouts:
  - name: cuda-windows
    backend: cuda
    roots: ["${ProgramFiles}/NVIDIA GPU Computing Toolkit/CUDA/v*", "/Program Files/NVIDIA GPU Computing Toolkit/CUDA/v*"]
    within: [Library, Lib/site-packages/nvidia/cu*] # conda and pip
    markers: [bin/nvcc.exe]
    compilers: [bin/nvcc]
    include_dirs: [include]
    library_dirs: [bin/x64, bin/x86_64, bin, lib/x64]

  # The prefix's own include and lib folders hold everything else that conda installed, an older libstdc++ included.
  - name: cuda-conda
    backend: cuda
    roots: ["${CONDA_PREFIX}"]
    markers: [conda-meta/cuda-nvcc-tools-*]
    compilers: [bin/nvcc]
    include_dirs: ["targets/{cuda_target}/include"]
    library_dirs: ["targets/{cuda_target}/lib"]
    stub_dirs: ["targets/{cuda_target}/lib/stubs"]

  - name: cuda-pip
    backend: cuda
    roots: ["${VIRTUAL_ENV}", "${HOME}/.local", /usr/local]
    within: [lib*/python3*/*-packages/nvidia/cu*]
    markers: [../../nvidia_cuda_nvcc-*]
    compilers: [bin/nvcc]
    include_dirs: [include]
    library_dirs: [lib]

  - name: cuda-hpc-sdk
    backend: cuda
    roots: ["/opt/nvidia/hpc_sdk/Linux_{cpu}/*", "${NVHPC_ROOT}"]
    within: ["cuda/[0-9]*.[0-9]*"]
    markers: ["../../math_libs/{release}"]
    compilers: [bin/nvcc]
    include_dirs: [include, "targets/{cuda_target}/include", "../../math_libs/{release}/include"]
    library_dirs: [lib64, "targets/{cuda_target}/lib", "../../math_libs/{release}/lib64"]
    stub_dirs: [lib64/stubs, "targets/{cuda_target}/lib/stubs"]

  # /usr/bin/nvcc is a script that starts the real one.
  - name: cuda-debian
    backend: cuda
    roots: [/usr]
    markers: [lib/nvidia-cuda-toolkit/bin/nvcc]
    compilers: [bin/nvcc, lib/nvidia-cuda-toolkit/bin/nvcc]
    include_dirs: [include]
    library_dirs: ["lib/{cpu}-linux-gnu"]
    stub_dirs: ["lib/{cpu}-linux-gnu/stubs"]

  - name: cuda-negativo17
    backend: cuda
    roots: [/usr]
    markers: [include/cuda/cuda_runtime.h]
    compilers: [bin/nvcc]
    include_dirs: [include/cuda]
    library_dirs: [lib64]
    stub_dirs: [lib64/stubs]

  # Each component has a store path of its own, and the shell lists them in CUDAToolkit_ROOT.
  - name: cuda-nix
    backend: cuda
    markers: [nix-support]
    compilers: [bin/nvcc]
    include_dirs: [include, "${CUDAToolkit_ROOT}/include"]
    library_dirs: [lib, "${CUDAToolkit_ROOT}/lib"]
    stub_dirs: [lib/stubs, "${CUDAToolkit_ROOT}/lib/stubs"]

  # NVIDIA's deb, rpm and runfile; also Jetson, and /opt/cuda on Arch and Gentoo.
  - name: cuda-nvidia
    backend: cuda
    roots: [/usr/local/cuda*, /opt/cuda*]
    compilers: [bin/nvcc]
    include_dirs: [include, "targets/{cuda_target}/include"]
    library_dirs: [lib64, "targets/{cuda_target}/lib", lib]
    stub_dirs: [lib64/stubs, "targets/{cuda_target}/lib/stubs", lib/stubs]
