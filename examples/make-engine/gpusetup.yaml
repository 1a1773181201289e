version: 1
engine: engine
smoke:
  - make: check
    expect: "self-test passed: 0 wrong"
backends:
  cuda:
    defines: {CUDA: 1, GPU_ARCH: "{archs}"}
    max_archs: 1
  hip:
    defines: {HIP: 1, GPU_ARCH: "{archs}"}
    max_archs: 1
  cpu: {}
