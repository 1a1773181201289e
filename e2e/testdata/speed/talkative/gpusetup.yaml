version: 1
engine: engine
smoke:
  - ctest: {min_tests: 1}
