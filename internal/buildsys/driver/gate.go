package driver

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/gpusetup/gpusetup/internal/buildsys/gate"
	"github.com/gpusetup/gpusetup/internal/diagnose"
)

// GateVariable names a folder that gate.Open has prepared. If it is set, compiles are held back when memory is short.
const GateVariable = "GPUSETUP_CC_GATE"

// run makes one attempt, through the gate if there is one. The output of a command that can be repeated, or that
// links, is kept in the result and not printed.
func (c command) run(ctx context.Context, next attempt, repeatable bool) (last result) {
	dir, hold := c.env.Get(GateVariable), repeatable || c.links() && c.isHeard()
	if dir == "" || !repeatable {
		return c.execute(ctx, next, hold)
	}
	gate.At(dir).Run(gate.Compile{ForGPU: c.isForGPU(), Output: c.output(), Attempt: func(mark string) gate.Outcome {
		name, value, _ := strings.Cut(mark, "=")
		c.env = c.env.With(name, value)
		last = c.execute(ctx, next, hold)
		return gate.Outcome{Peak: last.peak, OutOfMemory: last.ranOutOfMemory()}
	}})
	return last
}

// ranOutOfMemory reports whether the compiler or one of its steps was killed, or could not allocate.
func (r result) ranOutOfMemory() bool {
	exit, ok := errors.AsType[*exec.ExitError](r.err)
	if !ok {
		return false
	}
	// A wrapper script reports the signal in its exit code.
	status, _ := exit.Sys().(syscall.WaitStatus)
	if status.Signal() == syscall.SIGKILL || exit.ExitCode() == 128+int(syscall.SIGKILL) {
		return true
	}
	report, _ := diagnose.Scan(strings.NewReader(r.messages()), nil)
	return slices.ContainsFunc(report.Findings, func(f diagnose.Finding) bool {
		return f.Repair.Action == diagnose.FewerJobs
	})
}
