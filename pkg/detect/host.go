// Package detect gathers a machine's facts: its OS, CPU, GPUs, SDKs, compilers and build tools.
// It reaches the machine only through a Host, so a captured file tree serves as well as the real one.
package detect

import (
	"context"
	"path/filepath"
	"runtime"
	"strings"
)

// Runner starts the tools that detection asks.
type Runner interface {
	// Output runs argv to its end and returns stdout and stderr together.
	// It kills the program when ctx ends.
	Output(ctx context.Context, argv ...string) (string, error)
}

// Host is the machine to look at. Paths in results are as that machine sees them, without Root.
type Host struct {
	// Root is a folder that stands for "/". Empty means the real file system.
	Root string
	// Env holds KEY=VALUE entries, as os.Environ returns them.
	Env []string
	// Runner is nil when nothing may be run.
	Runner Runner
}

// path is where this process finds the host's file name.
func (h Host) path(name string) string {
	if h.Root == "" {
		return name
	}
	return filepath.Join(h.Root, name)
}

// lookupEnv tells an empty variable from an unset one. The last entry wins, as it does for a child process.
func (h Host) lookupEnv(name string) (string, bool) {
	for i := len(h.Env) - 1; i >= 0; i-- {
		key, value, _ := strings.Cut(h.Env[i], "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value, true
		}
	}
	return "", false
}
