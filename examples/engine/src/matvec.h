// A quantised matrix-vector product, the inner loop of LLM inference.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

constexpr int kBlockSize = 32;

// 32 weights of 4 bits each, with one scale: weight = scale * (nibble - 8).
struct Block {
  float scale;
  uint8_t nibbles[kBlockSize / 2];
};

// Names the device that matvec runs on. Throws if there is none.
std::string device_name();

// Multiplies a row-major matrix by x, whose length is a multiple of kBlockSize. Throws on a device error.
std::vector<float> matvec(const std::vector<Block>& matrix, const std::vector<float>& x);
