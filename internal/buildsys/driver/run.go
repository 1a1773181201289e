package driver

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
)

// result is how an attempt ended.
type result struct {
	attempt
	err            error
	stdout, stderr []byte
	peak           int64
}

// messages returns all that the compiler printed. MSVC prints its errors on stdout.
func (r result) messages() string { return string(r.stderr) + "\n" + string(r.stdout) }

// wasRejected reports whether the compiler itself refused the code, and was not killed.
func (r result) wasRejected() bool {
	exit, ok := errors.AsType[*exec.ExitError](r.err)
	return ok && exit.Exited()
}

// handle runs the command, records it, and returns its exit code.
func (c command) handle(ctx context.Context) int {
	began := time.Now()
	// Git keeps no empty folder, so a Makefile's obj/ is often missing from a clone.
	if output, tree := c.output(), c.env.Get(TreeVariable); tree != "" && fsutil.Inside(output, tree) {
		_ = os.MkdirAll(filepath.Dir(output), 0o777)
	}
	// Only a command that reads files can be repeated.
	repeatable := c.source() != "" && !backend.Has(c.argv, "-") && !c.isCheck()
	last := c.run(ctx, c.rewrite(), repeatable)
	if repeatable && last.wasRejected() {
		last = c.repair(ctx, last)
	}
	_, _ = os.Stdout.Write(last.stdout)
	_, _ = os.Stderr.Write(last.stderr)
	if journal := c.env.Get(JournalVariable); journal != "" {
		run := Run{
			Dir: c.dir, Argv: last.argv, Source: c.source(), Output: c.output(), Changes: last.changes,
			Failed: last.err != nil, Start: began, Took: time.Since(began), Peak: last.peak,
		}
		if run.Failed && last.fallback != nil {
			run.Fallback = last.fallback.argv
		}
		if err := record(journal, run, c.forUser(last)); err != nil && last.err == nil {
			return exitCode(err)
		}
	}
	return exitCode(last.err)
}

// isHeard reports whether the command's messages are meant for the user, who sees none of the build tool's output.
// They are not if the command only asks the compiler something, or if the project sends them to a file.
func (c command) isHeard() bool {
	info, err := os.Stderr.Stat()
	isPipe := err == nil && info.Mode()&os.ModeNamedPipe != 0
	return isPipe && !c.spec.Foreign && !c.isCheck() && c.output() != "" && c.output() != os.DevNull
}

// forUser returns what a command that succeeded has printed for the user. A failure is diagnosed from the log.
func (c command) forUser(r result) []byte {
	if r.err != nil || !c.isHeard() {
		return nil
	}
	if c.links() && runtime.GOOS != "windows" {
		return slices.Concat(r.stderr, r.stdout)
	}
	printed := slices.Clone(r.stderr)
	// MSVC prints its warnings on stdout, among lines that are meant for the build tool.
	for line := range bytes.Lines(r.stdout) {
		if bytes.Contains(line, []byte(": warning ")) {
			printed = append(printed, line...)
		}
	}
	return printed
}

// execute runs the compiler. If hold is set, the output is kept in the result and not printed.
func (c command) execute(ctx context.Context, next attempt, hold bool) result {
	var temporary []string
	defer func() {
		for _, file := range temporary {
			fsutil.Discard(file)
		}
	}()
	launched := c.launch(ctx, next.argv, func() string {
		file, err := os.CreateTemp("", Name)
		if err != nil {
			return ""
		}
		temporary = append(temporary, file.Name())
		file.Close()
		return file.Name()
	})

	var stdout, stderr bytes.Buffer
	child := exec.CommandContext(ctx, launched.Argv[0], launched.Argv[1:]...)
	child.Env, child.Stdin, child.Stdout, child.Stderr = launched.Env, os.Stdin, os.Stdout, os.Stderr
	if hold {
		// A cache may leave a server behind that keeps the pipes open.
		child.Stdout, child.Stderr, child.WaitDelay = &stdout, &stderr, time.Second
	}
	peak, err := runMeasured(child)
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil
	}
	return result{next, err, stdout.Bytes(), stderr.Bytes(), peak}
}

// launch puts the launchers or the cache in front of the compiler. Our cache takes the place of one that the project
// starts, since that is not set up to avoid stale objects. It is not combined with any other launcher.
func (c command) launch(ctx context.Context, argv []string, scratch func() string) proc.Command {
	cache, plain := c.spec.Cache, proc.Command{Argv: argv, Env: c.envFor(argv)}
	others := slices.DeleteFunc(slices.Clone(c.launchers), func(word string) bool {
		return backend.Runs([]string{word}, "ccache") || backend.Runs([]string{word}, "sccache")
	})
	dialect, hasGPU := c.dialect()
	// A build folder may be built again by hand, when the cache's settings are not in the environment.
	byHand := c.env.Get(JournalVariable) == ""
	switch {
	case cache.Path == "", byHand, len(others) > 0, !c.compiles():
		return proc.Command{Argv: slices.Concat(c.launchers, argv), Env: plain.Env}
	case cache.HostOnly && c.isForGPU():
		return plain
	case hasGPU:
		return dialect.ThroughCache(ctx, cache, plain, scratch)
	}
	return cache.Launch(plain)
}
