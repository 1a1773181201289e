#include <stdio.h>

#include "value.h"

int kernel_count();

int main() {
  printf("%s %d, kernels: %d\n", WORD, VALUE, kernel_count());
  return 0;
}
