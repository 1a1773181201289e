package pipeline

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gpusetup/gpusetup/internal/artifact"
	"github.com/gpusetup/gpusetup/internal/artifact/devicecode"
	"github.com/gpusetup/gpusetup/internal/artifact/load"
	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/secrets"
	"github.com/gpusetup/gpusetup/internal/build/compile"
	"github.com/gpusetup/gpusetup/internal/build/compilecache"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Site is the machine on which an artifact is verified and tested.
type Site struct {
	GPUs machine.GPUSelection
	Env  proc.Env
	// Secrets are kept out of the log and of failures. Advisor may be nil.
	Secrets  secrets.List
	Advisor  diagnose.Advisor
	Progress progress.Func
	// RequireSmoke makes it a failure when the tests cannot run.
	RequireSmoke bool
	// NoSmoke leaves the tests and the loading of device code for later.
	NoSmoke bool
	// Turn, if set, is held while the tests run. Even tests on the CPU may share a port or a file.
	Turn sync.Locker
}

// SiteOf is the machine that a plan was made for.
func SiteOf(p compile.Plan, report progress.Func, requireSmoke bool) Site {
	return Site{
		GPUs: p.Target.GPUs, Env: p.Target.Env, Secrets: p.Secrets(), Advisor: p.Target.Advisor(),
		Progress: report, RequireSmoke: requireSmoke, Turn: p.Turn(),
	}
}

// verifyCode reads the device code in an artifact's files.
func verifyCode(ctx context.Context, a artifact.Artifact, site Site) (verify.Found, error) {
	site.Progress.Say(progress.Started, "verify")
	if a.Backend == gpu.CPU {
		return verify.Found{Code: []gpu.Code{}}, nil
	}
	want := verify.Want{
		Archs: a.Archs, Cards: machine.ArchsOf(site.GPUs.InUse), DriverMaxSDK: site.GPUs.Driver().MaxSDK,
		AllowPartial: a.AllowPartialArchs,
	}
	found, err := verify.DeviceCode(a.Core, want)
	if err != nil && want.DriverMaxSDK != "" {
		// If the only fault is PTX that seems too new for the driver, then the driver has the last word.
		want.DriverMaxSDK = ""
		if anyDriver, fault := verify.DeviceCode(a.Core, want); fault == nil && driverLoads(ctx, a, site) {
			found, err = anyDriver, nil
		}
	}
	if failure, ok := errors.AsType[*problem.Error](err); ok && failure.ID == verify.IDNoGPUCode {
		err = explainNoGPUCode(failure, a)
	}
	if err != nil {
		return found, repair.Lasting(err)
	}
	site.Progress.Say(progress.Detail, "device code: %s", strings.Join(lists.Map(found.Code, devicecode.Name), ", "))
	for _, warning := range found.Warnings {
		site.Progress.Say(progress.Warning, "%s", warning)
	}
	return found, nil
}

// driverLoads reports whether the driver takes every module of an artifact.
func driverLoads(ctx context.Context, a artifact.Artifact, site Site) bool {
	site.Progress = nil // the load that follows the smoke tests is the one to report
	site.NoSmoke = false
	outcome, err := loadCode(ctx, a, site, artifact.Tested{})
	return err == nil && outcome.Loaded
}

func explainNoGPUCode(failure *problem.Error, a artifact.Artifact) error {
	failure.Log = a.Compiled.ConfigureLog
	if elsewhere := verify.WithKernels(a.Compiled.Unstaged, a.Backend); len(elsewhere) > 0 {
		name := filepath.Base(elsewhere[0])
		return failure.WithNote("found", "%s has kernels, but the engine does not link it", name).
			WithFix("if the engine loads it at run time, list it under `targets` or `publish` in the manifest")
	}
	if unused := a.Compiled.UnusedDefines; len(unused) > 0 {
		return failure.WithNote("found", "CMake reports that the project never used %s", strings.Join(unused, ", ")).
			WithFix("the option is misspelt or has been renamed: " +
				"look it up in the project's CMake files and correct it")
	}
	return failure.WithFix("turn the project's %s option on, with -D or under backends.%s.defines in the manifest",
		strings.ToUpper(string(a.Backend)), a.Backend)
}

// runTests runs an artifact's smoke tests on the GPUs in use.
func runTests(ctx context.Context, a artifact.Artifact, site Site) (artifact.Tested, error) {
	if site.NoSmoke && len(a.Tests) > 0 {
		return artifact.Tested{Outcome: smoke.NotAsked()}, nil
	}
	if site.Turn != nil {
		site.Turn.Lock()
		defer site.Turn.Unlock()
	}
	site.Progress.Say(progress.Started, "smoke test")
	echo := &proc.Echo{Progress: site.Progress}
	defer echo.Flush()
	began, gpus, env := time.Now(), site.GPUs, compilecache.WithoutStore(site.Env)
	testEnv := a.Environment(gpus.Show(env))
	outcome, err := smoke.Suite{
		Tests: a.Tests, Dropped: a.DroppedTests, Env: testEnv, GPUs: len(gpus.InUse), Absence: gpus.Absence(),
		TooFull: func(ctx context.Context, outOfMemory bool) string { return gpus.TooFull(ctx, env, outOfMemory) },
		Advisor: site.Advisor, LogFile: filepath.Join(a.LogDir, "smoke.log"), Echo: echo,
		Secrets: append(secrets.In(testEnv), site.Secrets...),
	}.Run(ctx)
	if failure, ok := errors.AsType[*problem.Error](err); ok {
		backend.BlameDriverLibrary(gpus.Driver(), &failure.Diagnosis)
		if failure.ID == smoke.IDFailed {
			err = repair.Lasting(err)
		}
	}
	return artifact.Tested{
		Outcome: outcome, Archs: machine.ArchsOf(gpus.InUse), Driver: gpus.DriverName(), Took: time.Since(began),
	}, err
}

// checkLinks checks that an artifact's programs and libraries find their libraries and symbols.
func checkLinks(a artifact.Artifact, site Site, tested artifact.Tested) error {
	warnings, err := load.Links{
		Files: a.Files(), Env: a.Environment(site.Env),
		NoGPU: site.GPUs.Absence() != "", Ran: tested.Result == record.Passed,
	}.Check()
	for _, warning := range warnings {
		site.Progress.Say(progress.Warning, "%s", warning)
	}
	return err
}

// loadCode has the driver load an artifact's device code on the GPUs in use.
func loadCode(ctx context.Context, a artifact.Artifact, site Site, tested artifact.Tested) (load.Outcome, error) {
	if len(site.GPUs.InUse) > 0 {
		// Starting the GPU driver can take longer than all the rest of a small rebuild.
		if site.NoSmoke {
			return load.Outcome{Note: smoke.NotAsked().Note}, nil
		}
		if site.Turn != nil {
			site.Turn.Lock()
			defer site.Turn.Unlock()
		}
		site.Progress.Say(progress.Started, "load")
	}
	outcome, err := load.Device{
		Files: a.Files(), Archs: a.Archs, AllowPartial: a.AllowPartialArchs, Loader: a.Loader, GPUs: site.GPUs,
		Env: a.Environment(compilecache.WithoutStore(site.Env)), Limit: load.Limit,
		LogFile: filepath.Join(a.LogDir, "load.log"), Ran: tested.Result == record.Passed,
	}.Check(ctx)
	for _, warning := range outcome.Warnings {
		site.Progress.Say(progress.Warning, "%s", warning)
	}
	return outcome, repair.Lasting(err)
}

// summary is a line such as "verified sm_90 code, -O3 · smoke test passed on 1 GPU · code loaded on 1 GPU".
func summary(a artifact.Artifact, found verify.Found, proof artifact.Proof) string {
	ran := whatRan(proof.Tested.Outcome, proof.Load)
	if a.Backend == gpu.CPU {
		return ran
	}
	return strings.TrimSuffix("verified "+found.Summary+", "+a.Compiled.Level, ", ") + " · " + ran
}

// whatRan describes the smoke tests and the loading. It gives a reason that holds for both only once.
func whatRan(tested smoke.Outcome, loaded load.Outcome) string {
	switch {
	case loaded.Note == "":
		return tested.String()
	case loaded.Note == tested.Note && !loaded.Loaded:
		return tested.String() + " · code not loaded"
	}
	return tested.String() + " · " + loaded.String()
}
