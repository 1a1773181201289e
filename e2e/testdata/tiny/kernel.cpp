// The kernel is compiled and never launched, so that the engine runs with no GPU.
#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif

#if defined(__HIP__) || defined(__CUDACC__)
__global__ void kernel(int* out) { *out = 7; }
int kernel_count() { return 1; }
#else
int kernel_count() { return 0; }
#endif
