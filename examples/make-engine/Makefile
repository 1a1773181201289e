# make CUDA=1 GPU_ARCH=sm_90, make HIP=1 GPU_ARCH=gfx1030, or plain make for the CPU.
CXXFLAGS = -O2 -std=c++17

ifeq ($(CUDA),1)
  KERNEL_CXX = nvcc
  KERNEL_FLAGS = -x cu -arch=$(GPU_ARCH)
else ifeq ($(HIP),1)
  KERNEL_CXX = hipcc
  KERNEL_FLAGS = --offload-arch=$(GPU_ARCH)
else
  KERNEL_CXX = $(CXX)
endif

engine: src/main.o src/norm.o
	$(KERNEL_CXX) -o $@ $^

src/norm.o: src/norm.cpp
	$(KERNEL_CXX) $(CXXFLAGS) $(KERNEL_FLAGS) -c -o $@ $<

check: engine
	./engine --self-test

clean:
	rm -f engine src/*.o

.PHONY: check clean
