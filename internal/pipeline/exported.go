package pipeline

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gpusetup/gpusetup/internal/artifact/stage"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/state/portable"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// This file has the commands that work on a folder that `gpusetup export` wrote.

// needsProject fails in a session on an exported folder.
func (s *Session) needsProject() error {
	if s.exported == "" {
		return nil
	}
	return problem.New(problem.Usage, "exported-folder",
		"%s holds an exported engine, and not its project", s.exported).
		WithFix("use run, env, test or status here, or give -C the project's directory")
}

func readExported(dir string) (fixedEngine, error) {
	description, err := portable.Read(dir)
	if err != nil {
		return fixedEngine{}, err
	}
	e := fixedEngine{
		Artifact: description.Artifact(dir, dir), needs: description.Needs, standsAlone: true,
		binaries: []string{filepath.Join(dir, portable.FileName)},
		fix:      "export a build that suits this machine; " + portable.FileName + " lists what this one needs",
	}
	for _, file := range description.Files {
		if file.Kind != store.Data {
			e.binaries = append(e.binaries, filepath.Join(dir, file.Name))
		}
	}
	e.damage = func() error {
		why := description.Damage(dir)
		if why == "" && e.Engine != "" && !stage.IsProgramFile(e.Engine) {
			why = fsutil.Shorten(dir, e.Engine) + " is no longer executable"
		}
		if why == "" {
			return nil
		}
		return portable.Damaged(dir, why)
	}
	return e, nil
}

// openExported reads the session's exported folder, and chooses the GPUs for it.
func (s *Session) openExported(ctx context.Context) (fixedEngine, machine.GPUSelection, error) {
	e, err := readExported(s.exported)
	if err != nil {
		return e, machine.GPUSelection{}, err
	}
	if why := s.unmetFlag(e.Record, nil); why != "" {
		return e, machine.GPUSelection{}, problem.New(problem.Usage, "exported-folder",
			"the engine in %s is not the one asked for: %s", s.exported, why).
			WithFix("leave out the build flags, and their GPUSETUP_ variables")
	}
	var hardware detect.Hardware
	if e.Backend != gpu.CPU {
		hardware = s.usersHardware(ctx)
	}
	gpus, err := machine.SelectGPUs(hardware, e.Backend, e.needs.Archs, s.Request.GPUs)
	return e, gpus, err
}

// usersHardware detects the GPUs, and keeps the result in the user's cache, since there is no state folder.
func (s *Session) usersHardware(ctx context.Context) detect.Hardware {
	cache := userdir.Cache(s.Env)
	if cache == "" {
		return machine.Host(s.Env).Hardware(ctx, nil)
	}
	file := filepath.Join(cache, "hardware.json")
	hardware, known := machine.RecallHardware(file, s.Env)
	if !known {
		hardware = machine.Host(s.Env).Hardware(ctx, nil)
		machine.RememberHardware(file, s.Env, hardware)
	}
	return hardware
}

// startExported returns the exported engine. With checked, it first makes sure that it runs here.
func (s *Session) startExported(ctx context.Context, checked bool) (*Ready, error) {
	e, gpus, err := s.openExported(ctx)
	if err != nil {
		return nil, err
	}
	build := &store.Build{Record: e.Record, Provenance: store.Provenance{Env: e.Env}}
	program, err := s.programIn(build)
	if err == nil && checked {
		build.Record, err = s.admit(ctx, e, gpus, false)
	}
	if err != nil {
		return nil, err
	}
	// Nothing prunes an exported folder, so any open file will do for a lease.
	lease, err := os.Open(filepath.Join(s.exported, portable.FileName))
	return s.ready(build, program, gpus, lease), err
}

func (s *Session) testExported(ctx context.Context) (Result, error) {
	e, gpus, err := s.openExported(ctx)
	if err == nil {
		e.Record, err = s.admit(ctx, e, gpus, true)
	}
	if err != nil {
		return Result{Outcome: Failed, Record: e.Record}, err
	}
	return Result{Outcome: Fresh, Record: e.Record}, nil
}

func (s *Session) statusOfExported() (Status, error) {
	e, err := readExported(s.exported)
	if err != nil {
		return Status{}, err
	}
	status := Status{Fresh: true, Record: &e.Record}
	if err := e.damage(); err != nil {
		status.Fresh, status.Reasons = false, []string{err.Error()}
	}
	return status, nil
}
