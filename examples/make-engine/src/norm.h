// RMS normalisation, as between the layers of a transformer.
#pragma once

constexpr int kWidth = 256;

// Names the backend that normalise was compiled for.
const char* backend();

// Scales each row of kWidth values to a root mean square of 1. Returns the device's error, or nullptr.
const char* normalise(float* values, int rows);
