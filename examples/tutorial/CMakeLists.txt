# The project of docs/tutorial.md. It knows nothing of gpusetup, and has the habits of many real engines: GPU support is
# off by default, the list of architectures is fixed, and a library serves several programs.
cmake_minimum_required(VERSION 3.21)
project(sampler CXX)
set(CMAKE_CXX_STANDARD 17)

option(SAMPLER_CUDA "Build the CUDA kernels" OFF)

if(SAMPLER_CUDA)
  set(CMAKE_CUDA_ARCHITECTURES 75 80 86 89 90)
  enable_language(CUDA)
  add_library(core SHARED src/softmax.cu)
else()
  add_library(core SHARED src/softmax.cpp)
endif()
target_include_directories(core PUBLIC src)

add_executable(sampler tools/sampler.cpp)
add_executable(test-softmax tools/test-softmax.cpp)
target_link_libraries(sampler PRIVATE core)
target_link_libraries(test-softmax PRIVATE core)
