__declspec(dllimport) int runtime(void);
__declspec(dllimport) int blas(void);

// It is 0 with the SDK's libraries, and 9 with the driver's runtime.
__declspec(dllexport) int status(void) { return runtime() + blas(); }
