version: "3"
silent: true

env:
  CGO_ENABLED: "0"
  # As in a release. The tag leaves out a Markdown library that costs every start 0.4 ms.
  GOFLAGS: -trimpath -tags=urfave_cli_no_docs

tasks:
  default:
    cmd: ./task --list

  build:
    desc: Build bin/gpusetup
    vars:
      # The entry point that notes which signals the caller ignores: see cmd/gpusetup/ignored_linux.go.
      ENTRY: '{{if and (eq OS "linux") (has ARCH (list "amd64" "arm64"))}}-ldflags=-E=gpusetupEntry{{end}}'
    cmd: go build {{.ENTRY}} -o bin/ ./cmd/gpusetup

  demo:
    desc: Install what is missing, and build the example engine
    deps: [build]
    cmd: sh scripts/demo.sh

  toolchains:
    desc: Install the compilers and tools that the tests use
    cmd: sh scripts/test-toolchains.sh

  test:
    desc: Install the test toolchains, and run every test
    deps: [toolchains]
    cmd: sh scripts/test.sh {{.CLI_ARGS | default "./..."}}

  lint:
    desc: Run golangci-lint, go vet, the check of the released Go API, and the linters for Python, shell and workflows
    cmds:
      - '"$(go -C tools tool -n golangci-lint)" run ./...'
      - go vet ./...
      - GOOS=windows go vet ./...
      - sh scripts/check-api.sh
      - sh scripts/lint-python.sh

  bench:
    desc: Measure starts and builds side by side with the alternatives; give a project folder after --
    deps: [build]
    cmds:
      - go run ./bench/start {{.CLI_ARGS}}
      - go run ./bench/build {{.CLI_ARGS}}

  dist:
    desc: Build the archives, packages and wheels in dist/
    cmd: sh scripts/dist.sh
