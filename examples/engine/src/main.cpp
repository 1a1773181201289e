#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>

#include "matvec.h"

namespace {

constexpr int kRows = 256, kColumns = 4096;

uint32_t next_random(uint32_t& state) {
  state = state * 1664525u + 1013904223u;
  return state >> 24;
}

// Small whole inputs and power-of-two scales keep every sum exact in a float, whatever the order of addition.
void fill(std::vector<Block>& matrix, std::vector<float>& x) {
  uint32_t state = 1;
  for (Block& block : matrix) {
    block.scale = 1.0f / (1 << next_random(state) % 3);
    for (uint8_t& pair : block.nibbles) pair = next_random(state);
  }
  for (float& value : x) value = static_cast<int>(next_random(state) % 9) - 4;
}

// The reference dequantises one weight at a time, and shares no code with the kernel.
double reference(const std::vector<Block>& matrix, const std::vector<float>& x, int row) {
  double sum = 0;
  for (int column = 0; column < kColumns; column++) {
    const Block& block = matrix[(row * kColumns + column) / kBlockSize];
    const int nibble = block.nibbles[column % kBlockSize / 2] >> (column % 2 * 4) & 15;
    sum += block.scale * (nibble - 8) * x[column];
  }
  return sum;
}

int run(bool self_test) {
  std::vector<Block> matrix(kRows * kColumns / kBlockSize);
  std::vector<float> x(kColumns);
  fill(matrix, x);
  const std::vector<float> y = matvec(matrix, x);
  std::printf("%dx%d Q4 product on %s: y[0] = %g\n", kRows, kColumns, device_name().c_str(), y[0]);
  if (!self_test) return 0;

  double worst = 0;
  for (int row = 0; row < kRows; row++) {
    const double error = std::fabs(y[row] - reference(matrix, x, row));
    if (error > worst || std::isnan(error)) worst = error;
  }
  std::printf("self-test %s: max error %g\n", worst == 0 ? "passed" : "FAILED", worst);
  return worst == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) {
  try {
    return run(argc > 1 && std::strcmp(argv[1], "--self-test") == 0);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "engine: %s\n", error.what());
    return 1;
  }
}
