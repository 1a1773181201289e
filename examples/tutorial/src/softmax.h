#pragma once

#include <vector>

// Turns logits into probabilities. Throws std::runtime_error if the device fails.
std::vector<float> softmax(std::vector<float> logits);

// Names the device that softmax runs on.
const char* device();
