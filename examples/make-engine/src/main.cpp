#include <math.h>
#include <stdio.h>
#include <string.h>

#include "norm.h"

constexpr int kRows = 64;

// Every value of a row has one magnitude, so each must come out as 1 or -1.
static float sign(int i) { return i % 3 ? 1 : -1; }

int main(int argc, char** argv) {
  static float values[kRows * kWidth];
  for (int i = 0; i < kRows * kWidth; i++) values[i] = sign(i) * (2 + i / kWidth);
  if (const char* error = normalise(values, kRows)) {
    fprintf(stderr, "engine: %s\n", error);
    return 1;
  }
  printf("normalised %d rows of %d with %s\n", kRows, kWidth, backend());
  if (argc < 2 || strcmp(argv[1], "--self-test") != 0) return 0;

  int wrong = 0;
  for (int i = 0; i < kRows * kWidth; i++) wrong += !(fabsf(values[i] - sign(i)) < 1e-4f);
  printf("self-test %s: %d wrong\n", wrong ? "FAILED" : "passed", wrong);
  return wrong != 0;
}
