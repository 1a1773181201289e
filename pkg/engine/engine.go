package engine

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Engine is a published build that is ready to start. It is not pruned until [Engine.Close], or while it runs.
type Engine struct {
	// Record.Engine is the path of the program: the one that [Options.Engine] names, or else the default one.
	Record record.Record
	// Env is the program's whole environment: the caller's, plus the variables in Set and without those in Unset.
	Env   []string
	Set   map[string]string
	Unset []string
	// RebuildError is set when this is the last good engine, and stands in for one that failed to build.
	RebuildError error

	lease *os.File
}

// Ensure returns an engine to start, rebuilding it first if anything has changed.
// When nothing has, it starts no process, takes no lock and reports no progress.
//
// If the rebuild fails, it returns the last good engine with [Engine.RebuildError] set, unless Strict forbids that.
func Ensure(ctx context.Context, o Options) (*Engine, error) {
	s, err := open(o)
	if err != nil {
		return nil, err
	}
	return engineOf(s.Ensure(ctx))
}

// Current returns the published engine as it is, fresh or not. It builds nothing.
func Current(ctx context.Context, o Options) (*Engine, error) {
	s, err := open(o)
	if err != nil {
		return nil, err
	}
	return engineOf(s.Current(ctx))
}

func engineOf(ready *pipeline.Ready, err error) (*Engine, error) {
	if err != nil {
		return nil, err
	}
	return &Engine{
		Record: ready.Record, Env: ready.Env, Set: ready.Set, Unset: ready.Unset,
		RebuildError: ready.RebuildError, lease: ready.Lease,
	}, nil
}

// Command returns a command that starts the engine with this process's standard streams.
func (e *Engine) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, e.Record.Engine, args...)
	cmd.Env, cmd.Stdin, cmd.Stdout, cmd.Stderr = e.Env, os.Stdin, os.Stdout, os.Stderr
	if e.Record.Engine == "" {
		cmd.Err = pipeline.NoEngine(e.Record)
	}
	return cmd
}

// Exec turns this process into the engine, and returns only on failure.
// On Windows the engine is a child that cannot outlive this process, which exits as the child does.
func (e *Engine) Exec(args ...string) error {
	if e.Record.Engine == "" {
		return pipeline.NoEngine(e.Record)
	}
	err := proc.Become(append([]string{e.Record.Engine}, args...), e.Env, e.lease)
	return problem.New(problem.Check, "engine-not-started", "cannot start %s: %v", e.Record.Engine, err).
		WithFix("if the state directory's disk does not allow programs to run, pass --state-dir with one that does")
}

// ExecUnder is like [Engine.Exec], but starts a tool such as a debugger or a profiler, with the engine and args added
// to the tool's own words. A tool that is not on PATH is looked for in the SDK that the engine was built with.
func (e *Engine) ExecUnder(tool []string, args ...string) error {
	if len(tool) == 0 || e.Record.Engine == "" {
		return e.Exec(args...)
	}
	program, err := proc.LookPath(tool[0], "", e.Env)
	if err != nil && filepath.Base(tool[0]) != tool[0] {
		return problem.New(problem.Usage, "tool-not-found", "cannot run %s: %v", tool[0], errors.Unwrap(err)).
			WithFix("give --under the path of an executable file")
	}
	where := "on PATH"
	if sdk := e.Record.SDK; err != nil && sdk != nil && sdk.Root != "" {
		bin := filepath.Join(sdk.Root, "bin")
		where += " or in " + bin
		program, err = proc.LookPath(filepath.Join(bin, tool[0]), "", e.Env)
	}
	if err != nil {
		return problem.New(problem.Usage, "tool-not-found", "there is no program %s %s", tool[0], where).
			WithFix("install it, or give --under its path")
	}
	err = proc.Become(slices.Concat([]string{program}, tool[1:], []string{e.Record.Engine}, args), e.Env, e.lease)
	return problem.New(problem.Check, "engine-not-started", "cannot start %s: %v", program, err).
		WithFix("check that it runs by itself")
}

// Close lets the build be pruned once it is old and no longer runs.
func (e *Engine) Close() error { return e.lease.Close() }
