#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#define BACKEND "HIP"
#elif defined(__CUDACC__)
#define GPU(name) cuda##name
#define BACKEND "CUDA"
#else
#define __device__
#define BACKEND "CPU"
#endif

#include <math.h>

#include "norm.h"

const char* backend() { return BACKEND; }

__device__ static void normalise_row(float* row) {
  float squares = 0;
  for (int i = 0; i < kWidth; i++) squares += row[i] * row[i];
  const float scale = 1 / sqrtf(squares / kWidth);
  for (int i = 0; i < kWidth; i++) row[i] *= scale;
}

#ifdef GPU

__global__ void normalise_kernel(float* values) { normalise_row(values + blockIdx.x * kWidth); }

const char* normalise(float* values, int rows) {
  const size_t bytes = sizeof(float) * rows * kWidth;
  float* device = nullptr;
  GPU(Error_t) status = GPU(Malloc)(&device, bytes);
  if (!status) status = GPU(Memcpy)(device, values, bytes, GPU(MemcpyHostToDevice));
  if (!status) {
    normalise_kernel<<<rows, 1>>>(device);
    status = GPU(GetLastError)();
  }
  if (!status) status = GPU(Memcpy)(values, device, bytes, GPU(MemcpyDeviceToHost));
  (void)GPU(Free)(device);
  return status ? GPU(GetErrorString)(status) : nullptr;
}

#else

const char* normalise(float* values, int rows) {
  for (int row = 0; row < rows; row++) normalise_row(values + row * kWidth);
  return nullptr;
}

#endif
