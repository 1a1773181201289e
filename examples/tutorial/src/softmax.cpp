#include "softmax.h"

#include <algorithm>
#include <cmath>

std::vector<float> softmax(std::vector<float> logits) {
  if (logits.empty()) return logits;
  const float top = *std::max_element(logits.begin(), logits.end());
  float sum = 0;
  for (float& x : logits) sum += x = std::exp(x - top);
  for (float& x : logits) x /= sum;
  return logits;
}

const char* device() { return "CPU"; }
