version: 1
engine: engine
smoke:
  - run: ["{engine}", --self-test]
    expect: "self-test passed: max error 0\\b"
    timeout: 60s
backends:
  cuda:
    defines: {ENGINE_CUDA: ON}
  hip:
    defines: {ENGINE_HIP: ON}
  cpu: {}
