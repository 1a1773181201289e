// One spelling for the CUDA and HIP runtimes: GPU(Malloc) is cudaMalloc or hipMalloc.
#pragma once

#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
using DeviceProperties = hipDeviceProp_t;
#elif defined(__CUDACC__)
#include <cuda_runtime.h>
#define GPU(name) cuda##name
using DeviceProperties = cudaDeviceProp;
#else
#define __device__
#endif
