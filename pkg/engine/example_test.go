package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// A launcher starts the example engine, which is built first if need be.
// With no Request and no StateDir, it would be built for the machine's GPU and kept in the project.
func ExampleEnsure() {
	state, err := os.MkdirTemp("", "state")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(state)

	ctx := context.Background()
	ready, err := engine.Ensure(ctx, engine.Options{
		Dir:      "../../examples/engine",
		Request:  record.Request{Backend: gpu.CPU},
		StateDir: state,
		Progress: func(event progress.Event) {
			if event.Kind == progress.Started {
				fmt.Println(event.Text)
			}
		},
	})
	if err != nil {
		log.Panic(err)
	}
	defer ready.Close()

	if err := ready.Command(ctx, "--self-test").Run(); err != nil {
		log.Panic(err)
	}
	// Output:
	// detect
	// probe
	// configure
	// compile
	// verify
	// smoke test
	// 256x4096 Q4 product on the CPU: y[0] = 217.75
	// self-test passed: max error 0
}
