option(TINY_CUDA "" OFF)
option(TINY_HIP "" OFF)
set(TINY_WORD hello CACHE STRING "")
