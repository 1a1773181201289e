package toolchain

import (
	"context"
	_ "embed" // the probe's sources
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/gpusetup/gpusetup/internal/diagnose"
)

var (
	//go:embed probe/host.cpp
	hostSource string
	//go:embed probe/kernel.cpp
	kernelSource string
)

// probe builds the probe and, for a trial, runs it. It returns no rejection for a toolchain that passes.
func (s *Search) probe(ctx context.Context, t Toolchain) (untried string, _ *Rejection, _ error) {
	program, rejection, err := s.build(ctx, t)
	if rejection != nil || err != nil || s.Trial == nil {
		return "", rejection, err
	}
	return s.try(ctx, t, program)
}

// build compiles the probe's two halves side by side, and links them with the libraries that the manifest requires.
func (s *Search) build(ctx context.Context, t Toolchain) (program result, _ *Rejection, _ error) {
	settings, err := s.Settings(t.SDK.Version)
	if err != nil {
		return result{}, nil, err
	}
	env := t.Environment(s.Env).WithAll(s.Profile.Env)
	std := settings.Requires.Std

	steps := []step{{
		argv:   slices.Concat([]string{t.CXX}, t.CXXFlags, []string{standardFlag(std), "-O2", "-fPIC", "-c", "host.cpp", "-o", "host.o"}),
		source: "host.cpp", text: hostSource, output: "host.o", tools: []string{t.Host.Path, t.GCCInstall.Dir}, env: env,
	}}
	sdkFiles := slices.Concat(t.Files(), t.SDK.IncludeDirs, t.SDK.LibraryDirs)
	if compile := t.vendor.compileKernel(t, std); compile != nil {
		steps[0].argv = append(steps[0].argv, "-DPROBE_HAS_KERNEL")
		steps = append(steps, step{
			argv:   append(compile, "-O2", "-c", "kernel.cpp", "-o", "kernel.o"),
			source: "kernel.cpp", text: kernelSource, output: "kernel.o", tools: sdkFiles, env: env,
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

	driver := t.vendor.link(t)
	link := step{argv: driver[:1:1], output: "probe", tools: sdkFiles, env: env}
	for _, object := range objects {
		if !object.OK {
			return result{}, s.explain(object, "compile"), nil
		}
		// By a relative name, since nvcc cannot bear every character that the cache's path may have.
		link.argv = append(link.argv, filepath.Join("..", filepath.Base(object.path)))
	}
	link.argv = append(append(link.argv, driver[1:]...), "-o", "probe")
	for _, library := range settings.Requires.Libraries {
		link.argv = append(link.argv, "-l"+library)
	}
	if program, err = s.run(ctx, link); err != nil || program.OK {
		return program, nil, err
	}
	return program, s.explainLink(t, program, settings.Requires.Libraries), nil
}

// standardFlag spells the standards that came last as older compilers know them too.
func standardFlag(std int) string {
	if draft, ok := map[int]string{23: "2b", 26: "2c"}[std]; ok {
		return "-std=c++" + draft
	}
	return fmt.Sprintf("-std=c++%d", std)
}

func (s *Search) explainLink(t Toolchain, failed result, libraries []string) *Rejection {
	missing := filter(libraries, func(library string) bool { return strings.Contains(failed.Output, "-l"+library) })
	if len(missing) == 0 {
		return s.explain(failed, "link")
	}
	rejection := reject("library-missing", "the project requires the library %s, which is not installed", strings.Join(missing, " and "))
	if t.SDK.Root != "" {
		rejection = rejection.found("%s in %s lacks it", SDKName(t.SDK), t.SDK.Root)
	}
	rejection.Needs, rejection.progress, rejection.wholeSDK = missing, probed, true
	return rejection
}

// explain words the failure of one step of the probe.
func (s *Search) explain(failed result, verb string) *Rejection {
	report, _ := diagnose.Scan(strings.NewReader(s.Support.Real(failed.Output)), s.Advisor)
	rejection := reject("probe-failed", "the toolchain cannot %s a small test program", verb).
		fix("read the log; another --sdk or --host-compiler may work")
	rejection.Evidence = strings.Join(report.FirstErrors, "\n")
	// The probe is known to be right, so a finding that blames the source says nothing.
	if i := slices.IndexFunc(report.Findings, func(f diagnose.Finding) bool { return f.Blame != diagnose.Project }); i >= 0 {
		finding := report.Findings[i]
		rejection.Diagnosis, rejection.Needs = finding.Diagnosis, finding.Needs
		rejection.wholeMachine = verb == "run" && finding.Blame == diagnose.Machine && finding.Repair.Action != diagnose.NextToolchain
	} else if len(report.FirstErrors) > 0 {
		rejection.Brief = report.FirstErrors[0]
	}
	rejection.progress = probed
	return rejection
}
