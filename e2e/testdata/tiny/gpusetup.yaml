version: 1
engine: tiny
smoke:
  - run: ["{engine}"]
    expect: "kernels: "
backends:
  cuda:
    defines: {TINY_CUDA: ON}
  hip:
    defines: {TINY_HIP: ON}
  cpu: {}
