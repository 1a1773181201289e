# Real HIP and CUDA compilers, and the oldest and newest CMake.
debian g++ make cmake ninja-build git hipcc libamdhip64-dev rocm-device-libs
conda cuda-12.4 cuda-nvcc=12.4 cuda-cudart-dev cuda-cuobjdump
conda cuda-13.0 cuda-nvcc=13.0 cuda-cudart-dev cuda-cuobjdump
conda cmake-4 cmake=4
