version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gochecknoinits, misspell, nolintlint, revive, unconvert, unparam, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
run:
  allow-parallel-runners: true
