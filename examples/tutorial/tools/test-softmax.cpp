// Equal logits must give equal probabilities.
#include <cmath>
#include <cstdio>

#include "softmax.h"

int main() {
  const int n = 100;
  for (float p : softmax(std::vector<float>(n, 3))) {
    if (!(std::fabs(p - 1.0f / n) < 1e-6f)) {
      std::printf("got %g, want %g\n", p, 1.0 / n);
      return 1;
    }
  }
  std::printf("ok on the %s\n", device());
}
