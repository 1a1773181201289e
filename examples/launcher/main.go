// Command launcher builds the project in the working folder if needed, then becomes its engine.
package main

import (
	"context"
	"log"
	"os"

	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func main() {
	ready, err := engine.Ensure(context.Background(), engine.Options{Dir: "."})
	if err == nil {
		if ready.RebuildError != nil {
			log.Printf("starting the last good engine: %v", ready.RebuildError)
		}
		err = ready.Exec(os.Args[1:]...)
	}
	failure := problem.From(err, problem.Build)
	log.Fatalf("%s\nfix: %s", failure.Cause, failure.Fix)
}
