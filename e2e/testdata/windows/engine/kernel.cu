#ifdef __HIP__
struct dim3 { unsigned x, y, z; };
extern "C" int hipLaunchKernel(const void*, dim3, dim3, void**, decltype(sizeof 0), void*);
#endif
__attribute__((global)) void fill(int* out) { *out = 1; }
