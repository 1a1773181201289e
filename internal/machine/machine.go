// Package machine gathers a machine's facts: it picks the profile, and hands its search paths to detection.
package machine

import (
	"context"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/profiles"
)

// Options say which machine to look at, and what the user has already decided.
type Options struct {
	// Root is a captured file tree to examine in place of "/". If it is set and Runner is nil, no tool is run.
	Root string
	Env  proc.Env
	// Runner starts the tools. When it is nil and there is no Root, they are real processes with Env.
	Runner     detect.Runner
	ProjectDir string
	// Profile is a name or a file. It overrides Pinned.
	Profile string
	// SDK and HostCompiler, when set, are the only ones to report.
	SDK, HostCompiler string
	Pinned            *profiles.Profile
	// Also is a pin's SDK and compiler, which are reported even if they are outside the search paths.
	Also detect.Choice
	// Hardware, when set, is already known and is not detected.
	Hardware *detect.Hardware
}

// Machine describes a machine: the hardware to build for, and the software to build with.
type Machine struct {
	OS            detect.OS
	CPU           detect.CPU
	Hardware      detect.Hardware
	Software      detect.Software
	Profile       profiles.Profile
	ProfileReason string
}

// Host is the machine that this process runs on.
func Host(env proc.Env) detect.Host {
	return detect.Host{Env: env, Runner: proc.Runner{Env: env}}
}

// Survey detects a machine's facts. It fails if the SDK or compiler that the options name is not valid. One that a
// profile names is only marked in Software, and CheckFixed validates it once the backend is known.
func Survey(ctx context.Context, o Options) (Machine, error) {
	host, err := o.host()
	if err != nil {
		return Machine{}, err
	}
	m := Machine{OS: host.OS(), CPU: host.CPU()}
	m.Profile, m.ProfileReason, err = o.profile(m.OS)
	if err != nil {
		return Machine{}, err
	}

	search := o.search(m)
	host.Env = withHomeExpanded(host.Env, search.Variables)
	if o.Hardware != nil {
		m.Hardware, m.Software = *o.Hardware, host.Software(ctx, search)
	} else {
		m.Hardware, m.Software = host.Survey(ctx, search)
	}
	if err := ctx.Err(); err != nil {
		return Machine{}, err
	}
	if err := m.checkNamed(host, search); err != nil {
		return Machine{}, err
	}
	return m, nil
}

func (o Options) host() (detect.Host, error) {
	if o.Root == "" && o.Runner == nil {
		return Host(o.Env), nil
	}
	if o.Root != "" && !fsutil.IsDir(o.Root) {
		return detect.Host{}, problem.New(problem.Usage, "root-not-found", "%s is not a directory", o.Root).
			WithFix("give --root the directory that holds the captured etc, sys and usr")
	}
	return detect.Host{Root: o.Root, Env: o.Env, Runner: o.Runner}, nil
}
