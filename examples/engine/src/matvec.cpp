#include "runtime.h"

#include <stdexcept>

#include "matvec.h"

namespace {

__device__ float dot(const Block& block, const float* x) {
  float sum = 0;
  for (int i = 0; i < kBlockSize / 2; i++) {
    sum += ((block.nibbles[i] & 15) - 8) * x[2 * i] + ((block.nibbles[i] >> 4) - 8) * x[2 * i + 1];
  }
  return block.scale * sum;
}

}  // namespace

#ifdef GPU

constexpr int kThreads = 64;

// One thread block a row: the threads share its blocks, then add up their sums.
__global__ void matvec_kernel(const Block* matrix, const float* x, float* y, int blocks_per_row) {
  __shared__ float sums[kThreads];
  const int row = blockIdx.x, thread = threadIdx.x;
  sums[thread] = 0;
  for (int b = thread; b < blocks_per_row; b += kThreads) {
    sums[thread] += dot(matrix[row * blocks_per_row + b], x + b * kBlockSize);
  }
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (thread < half) sums[thread] += sums[thread + half];
  }
  if (thread == 0) y[row] = sums[0];
}

namespace {

void check(GPU(Error_t) status) {
  if (status != GPU(Success)) throw std::runtime_error(GPU(GetErrorString)(status));
}

template <typename T>
struct DeviceCopy {
  T* data = nullptr;

  explicit DeviceCopy(const std::vector<T>& host) {
    check(GPU(Malloc)(&data, host.size() * sizeof(T)));
    check(GPU(Memcpy)(data, host.data(), host.size() * sizeof(T), GPU(MemcpyHostToDevice)));
  }
  DeviceCopy(const DeviceCopy&) = delete;
  ~DeviceCopy() { (void)GPU(Free)(data); }
};

}  // namespace

std::string device_name() {
  DeviceProperties properties;
  check(GPU(GetDeviceProperties)(&properties, 0));
  return properties.name;
}

std::vector<float> matvec(const std::vector<Block>& matrix, const std::vector<float>& x) {
  const int blocks_per_row = x.size() / kBlockSize, rows = matrix.size() / blocks_per_row;
  std::vector<float> y(rows);
  DeviceCopy<Block> device_matrix(matrix);
  DeviceCopy<float> device_x(x), device_y(y);
  matvec_kernel<<<rows, kThreads>>>(device_matrix.data, device_x.data, device_y.data, blocks_per_row);
  check(GPU(GetLastError)());
  check(GPU(Memcpy)(y.data(), device_y.data, rows * sizeof(float), GPU(MemcpyDeviceToHost)));
  return y;
}

#else

std::string device_name() { return "the CPU"; }

std::vector<float> matvec(const std::vector<Block>& matrix, const std::vector<float>& x) {
  const size_t blocks_per_row = x.size() / kBlockSize;
  std::vector<float> y(matrix.size() / blocks_per_row);
  for (size_t b = 0; b < matrix.size(); b++) {
    y[b / blocks_per_row] += dot(matrix[b], &x[b % blocks_per_row * kBlockSize]);
  }
  return y;
}

#endif
