// Prints the probabilities of the logits that it is given.
#include <cstdio>
#include <cstdlib>

#include "softmax.h"

int main(int argc, char** argv) {
  std::vector<float> logits;
  for (int i = 1; i < argc; i++) logits.push_back(std::strtof(argv[i], nullptr));
  std::printf("%s:", device());
  for (float p : softmax(logits)) std::printf(" %.3f", p);
  std::printf("\n");
}
