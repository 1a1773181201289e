#include "softmax.h"

#include <cuda_runtime.h>

#include <stdexcept>

// One warp handles the whole vector.
__global__ void softmax_kernel(float* x, int n) {
  float top = -INFINITY, sum = 0;
  for (int i = threadIdx.x; i < n; i += warpSize) top = fmaxf(top, x[i]);
  for (int d = warpSize / 2; d > 0; d /= 2) top = fmaxf(top, __shfl_xor_sync(~0u, top, d));
  for (int i = threadIdx.x; i < n; i += warpSize) sum += expf(x[i] - top);
  for (int d = warpSize / 2; d > 0; d /= 2) sum += __shfl_xor_sync(~0u, sum, d);
  for (int i = threadIdx.x; i < n; i += warpSize) x[i] = expf(x[i] - top) / sum;
}

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

std::vector<float> softmax(std::vector<float> logits) {
  const size_t bytes = logits.size() * sizeof(float);
  float* x = nullptr;
  check(cudaMalloc(&x, bytes));
  check(cudaMemcpy(x, logits.data(), bytes, cudaMemcpyHostToDevice));
  softmax_kernel<<<1, 32>>>(x, static_cast<int>(logits.size()));
  check(cudaGetLastError());
  check(cudaMemcpy(logits.data(), x, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(x));
  return logits;
}

const char* device() { return "GPU"; }
