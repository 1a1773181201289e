package toolchain

import (
	"context"
	_ "embed" // the probe's sources
	"errors"
	"path/filepath"
	"slices"
	"sync"
)

var (
	//go:embed probe/host.cpp
	hostSource string
	//go:embed probe/kernel.cpp
	kernelSource string
)

// probe builds the probe and, with a trial, runs it. It returns no rejection for a toolchain that passes.
func (s *Search) probe(ctx context.Context, t Toolchain, trial *Trial) (_ Toolchain, untried string, _ *Rejection, _ error) {
	t, rejection, err := s.enterMSVC(ctx, t)
	if rejection != nil || err != nil {
		return t, "", rejection, err
	}
	program, rejection, err := s.build(ctx, t)
	if rejection == nil && err == nil && trial != nil {
		untried, rejection, err = s.try(ctx, t, program)
	}
	return t, untried, rejection, err
}

// build compiles the probe's two halves side by side, and links them with the libraries that the manifest requires.
func (s *Search) build(ctx context.Context, t Toolchain) (program result, _ *Rejection, _ error) {
	settings, err := s.Settings(t.SDK.Version)
	if err != nil {
		return result{}, nil, err
	}
	env := t.Environment(s.Env).WithAll(s.Profile.Env)
	std := settings.Requires.Std

	host, kernel := t.objectFile("host"), t.objectFile("kernel")
	steps := []step{{
		argv:   t.compileHost(std, "host.cpp", host),
		source: "host.cpp", text: hostSource, output: host, tools: []string{t.Host.Path, t.GCCInstall.Dir, t.MSVC.Path}, env: env,
	}}
	sdkFiles := slices.Concat(t.Files(), t.SDK.IncludeDirs, t.SDK.LibraryDirs)
	if compile := t.vendor.compileKernel(t, std); compile != nil {
		steps[0].argv = append(steps[0].argv, "-DPROBE_HAS_KERNEL")
		steps = append(steps, step{
			argv:   append(compile, "-O2", "-c", "kernel.cpp", "-o", kernel),
			source: "kernel.cpp", text: kernelSource, output: kernel, tools: sdkFiles, env: env,
		})
	}
	objects, errs := make([]result, len(steps)), make([]error, len(steps))
	var group sync.WaitGroup
	for i := range steps {
		group.Go(func() { objects[i], errs[i] = s.run(ctx, steps[i]) })
	}
	group.Wait()
	if err := errors.Join(errs...); err != nil {
		return result{}, nil, err
	}

	var names []string
	for _, object := range objects {
		if !object.OK {
			return result{}, s.explainCompile(t, object), nil
		}
		// By a relative name, since nvcc cannot bear every character that the cache's path may have.
		names = append(names, filepath.Join("..", filepath.Base(object.path)))
	}
	link := step{output: t.programFile("probe"), tools: sdkFiles, env: env}
	link.argv = t.linkProgram(names, settings.Requires.Libraries, link.output)
	if program, err = s.run(ctx, link); err != nil || program.OK {
		return program, nil, err
	}
	return program, s.explainLink(t, program, settings.Requires.Libraries), nil
}
