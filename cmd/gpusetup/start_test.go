package main

import (
	"io"
	"testing"

	"github.com/gpusetup/gpusetup/internal/ui"
)

// BenchmarkCommandLine is what every start pays before its command runs.
func BenchmarkCommandLine(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		c := &console{stdout: io.Discard, printer: &ui.Printer{Out: io.Discard}}
		c.execute([]string{"completion", "-q", "bash"})
	}
}
