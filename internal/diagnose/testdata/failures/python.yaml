- finds: [build-isolation-hides-module]
  says: ["cannot see torch", "--no-build-isolation"]
  origin: written
  log: |
    Getting requirements to build wheel ... error
      File "<string>", line 5, in <module>
    ModuleNotFoundError: No module named 'torch'

- finds: [python-module-missing]
  says: ["engine._C is missing"]
  origin: written
  log: |
    ModuleNotFoundError: No module named 'engine._C'
    ImportError: cannot import name '_C' from 'engine'

- finds: [python-module-missing]
  says: ["has no scikit_build_core"]
  origin: written
  log: |
    pip._vendor.pyproject_hooks._impl.BackendUnavailable: Cannot import 'scikit_build_core.build'

- finds: [python-module-missing]
  says: ["no distutils", "install setuptools"]
  origin: written
  log: |
    ModuleNotFoundError: No module named 'distutils'
    error: invalid command 'bdist_wheel'
    NameError: name 'packaging' is not defined

- finds: [torch-wrong-build]
  origin: written
  log: |
    $ ROCM_PATH=/opt/rocm pip install .
    OSError: CUDA_HOME environment variable is not set. Please set it to your CUDA install root.

- finds: [torch-wrong-build]
  origin: written
  log: |
    AssertionError: Torch not compiled with CUDA enabled
    RuntimeError: Unknown runtime environment
    CUDAMacros.h:8:10: fatal error: c10/cuda/impl/cuda_cmake_macros.h: No such file or directory
    /usr/bin/ld: cannot find -lc10_cuda
    OSError: libtorch_cuda.so: cannot open shared object file: No such file or directory

- finds: [torch-wrong-build]
  origin: written
  log: |
    RuntimeError: Found no NVIDIA driver on your system.

- finds: [torch-abi-mismatch]
  says: ["libc10.so"]
  origin: written
  log: |
    ImportError: libc10.so: cannot open shared object file: No such file or directory

- finds: [default-arch-without-gpu]
  origin: written
  log: |
    File "cpp_extension.py", line 1980, in _get_cuda_arch_flags
        arch_list[-1] += '+PTX'
    IndexError: list index out of range

- finds: [torch-too-old-for-gpu]
  says: ["architecture 8.9"]
  origin: written
  log: |
    ValueError: Unknown CUDA arch (8.9) or GPU not supported
    GPU with CUDA capability sm_120 is not compatible with the current PyTorch installation.
    Unknown CUDA Architecture Name 9.0a in CUDA_SELECT_NVCC_ARCH_FLAGS

- finds: [gcc-too-new, source-error]
  says: ["version 11.3.0"]
  origin: written
  log: |
    RuntimeError: The current installed version of g++ (11.3.0) is greater than the maximum required version by CUDA 11.3.
    include/pybind11/detail/../cast.h:45:120: error: expected template-name before '<' token

- finds: [numpy-abi-mismatch]
  origin: written
  log: |
    A module that was compiled using NumPy 1.x cannot be run in NumPy 2.0.1 as it may crash.

- finds: [no-matching-wheel]
  says: ["of kernels "]
  origin: written
  log: |
    error: No solution found when resolving dependencies
      cause: Because kernels was not found in the provided package locations and you require kernels, we can conclude that your requirements are unsatisfiable.
- finds: [no-matching-wheel]
  says: ["of kernels==2.1"]
  origin: written
  log: |
    ERROR: No matching distribution found for kernels==2.1
    ERROR: kernels-2.1-cp310-cp310-linux_x86_64.whl is not a supported wheel on this platform.
    Because kernels==2.1 has no wheels with a matching Python ABI tag
    ERROR: Package 'kernels' requires a different Python: 3.14.0 not in '<3.13'

- finds: [python-packages-conflict]
  origin: written
  log: |
    ERROR: ResolutionImpossible

- finds: [build-tool-missing]
  origin: written
  log: |
    RuntimeError: Ninja is required to load C++ extensions

- finds: [windows-sdk-variable-unset]
  origin: written
  log: |
    UserWarning: It seems that the VC environment is activated but DISTUTILS_USE_SDK is not set.

- finds: [text-encoding]
  says: ["as gbk"]
  origin: written
  log: |
    UnicodeDecodeError: 'gbk' codec can't decode byte 0xa2 in position 90

- finds: [torch-wrong-build]
  origin: written
  log: |
    No CUDA runtime is found, using CUDA_HOME='/usr/local/cuda'
    Traceback (most recent call last):
    TypeError: expected string or bytes-like object

- finds: [python-api-mismatch]
  says: ["installed torch.library"]
  origin: written
  log: |
    AttributeError: module 'torch.library' has no attribute 'register_fake'
    ImportError: cannot import name 'Config' from 'models'
    TypeError: Settings.__new__() got an unexpected keyword argument 'antialiasing'
    TypeError: rasterize(): incompatible function arguments.

- finds: [temp-on-other-disk]
  origin: written
  log: |
    error: [Errno 18] Invalid cross-device link: 'kernels.whl'

- finds: [torch-wrong-build]
  origin: written
  log: |
    torch.__version__  = 2.5.1+cpu
    OSError: CUDA_HOME environment variable is not set.
