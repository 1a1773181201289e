package freshness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/record"
)

func (v *Verdict) judgeGPUs(c Case) error {
	build, provenance := c.Build, c.Build.Provenance
	picks := c.Request.GPUs
	if c.Request.Backend != "" && c.Request.Backend != build.Backend {
		picks = nil // --gpu refers to another vendor's cards
	}
	var err error
	v.GPUs, err = machine.SelectGPUs(c.Hardware, build.Backend, build.Archs, picks)
	if err != nil {
		return err
	}
	best, ok := c.Hardware.Best(provenance.Backends)
	if ok && c.Request.Backend == "" && best.Backend != build.Backend && !hasCard(c.Hardware, build.Backend) {
		v.Reasons = append(v.Reasons, "new GPU "+string(best.Arch))
	}
	if c.ToStart || len(c.Request.Archs) == 0 {
		for _, arch := range machine.ArchsOf(v.GPUs.LeftOver) {
			if len(v.GPUs.InUse) == 0 || !slices.Contains(provenance.PassedOver, arch) {
				v.Reasons = append(v.Reasons, "new GPU "+string(arch))
			}
		}
	} else if len(build.Archs) != len(c.Request.Archs) && slices.Equal(provenance.Request.Archs, c.Request.Archs) &&
		!slices.Contains(c.Request.Archs, gpu.AllMajor) {
		v.Reasons = append(v.Reasons, "a start has added architectures to those of --arch")
	}
	// The manifest's rules were checked only for the cards that a prebuilt engine was chosen for.
	for _, arch := range machine.ArchsOf(v.GPUs.InUse) {
		if build.Origin == record.OriginPrebuilt && len(c.Request.Archs) == 0 && !slices.Contains(build.Archs, arch) {
			v.Reasons = append(v.Reasons, "new GPU "+string(arch))
		}
	}
	v.Retest = retest(build, v.GPUs)
	return nil
}

// hasCard reports whether the machine has a usable GPU for backend. Hidden GPUs count too, since hiding one with a mask
// such as CUDA_VISIBLE_DEVICES does not change the hardware.
func hasCard(hardware detect.Hardware, backend gpu.Backend) bool {
	return slices.ContainsFunc(hardware.GPUs, func(card detect.GPU) bool {
		return card.Backend == backend && card.Unusable == ""
	})
}

func retest(build *store.Build, gpus machine.GPUSelection) string {
	if smoke.OutcomeOf(build.Record) == smoke.NotAsked() {
		return "the build's tests were left for later"
	}
	if len(build.Provenance.Tests) == 0 || len(gpus.InUse) == 0 {
		return reload(build, gpus)
	}
	switch driver := gpus.DriverName(); {
	case build.Smoke == record.Pending:
		return "the smoke test is pending"
	case build.Smoke == record.Skipped:
		return "the build has not been tested on " + gpus.String()
	case driver != build.Provenance.TestedDriver:
		return fmt.Sprintf("driver %s → %s", build.Provenance.TestedDriver, driver)
	}
	for _, arch := range machine.ArchsOf(gpus.InUse) {
		if !slices.Contains(build.Provenance.TestedOn, arch) {
			return "the build has not been tested on " + string(arch)
		}
	}
	return ""
}

func cpuChanges(build *store.Build) []string {
	then, now := build.Provenance.CPU, detect.Host{}.CPU()
	if then.Arch != now.Arch {
		return []string{fmt.Sprintf("CPU %s → %s", then.Arch, now.Arch)}
	}
	stillHas := func(feature string) bool { return slices.Contains(now.Features, feature) }
	lost := slices.DeleteFunc(slices.Clone(then.Features), stillHas)
	if len(lost) > 0 {
		return []string{"this CPU lacks " + strings.Join(lost, ", ")}
	}
	return nil
}

// toolChanges describes changes to the files of the SDK and the compilers. It names the new version if there is one,
// and otherwise the files.
func toolChanges(ctx context.Context, c Case, changes []fingerprint.Change) []string {
	if len(changes) == 0 {
		return nil
	}
	var reasons []string
	old, host := c.Build.Provenance.SDK, c.Build.HostCompiler
	env := c.Project.EnvFor(c.Build.Provenance.Request)
	restricted := machine.RestrictedRunner{Env: env, Caller: c.Project.Env, Project: c.Project.Dir}
	facts, _ := machine.Survey(ctx, machine.Options{
		Env: env, Runner: restricted, ProjectDir: c.Project.Dir, Hardware: &c.Hardware, SDK: old.Root,
	})
	sdks := facts.Software.SDKs
	if old.Root != "" && !fsutil.Exists(old.Compiler) {
		reasons = append(reasons, backend.SDKName(old)+" in "+old.Root+" is gone")
	} else if old.Root != "" && len(sdks) > 0 && sdks[0].Version != "" && sdks[0].Version != old.Version {
		reasons = append(reasons, backend.SDKName(old)+" → "+sdks[0].Version)
	}
	for _, compiler := range facts.Software.Compilers {
		if compiler.Path == host.Path && compiler.Version != "" && compiler.Version != host.Version {
			oldName := backend.CompilerName(detect.Compiler{Family: host.Family, Version: host.Version})
			reasons = append(reasons, oldName+" → "+compiler.Version)
		}
	}
	if len(reasons) > 0 {
		return reasons
	}
	for _, change := range changes {
		reasons = append(reasons, change.Describe(c.Project.Dir))
	}
	return reasons
}

// WhyUnrunnable says why a build cannot run on this machine, or returns "". Being stale does not keep a build from
// running. env is the caller's environment.
func WhyUnrunnable(build *store.Build, gpus machine.GPUSelection, env proc.Env) string {
	switch lost := cpuChanges(build); {
	case build.Smoke == record.Failed:
		return "it failed its smoke test"
	case build.Damage() != "":
		return build.Damage()
	case len(lost) > 0:
		return lost[0]
	case len(gpus.InUse) == 0 && len(gpus.LeftOver) > 0:
		return "it has no code for " + gpu.Join(machine.ArchsOf(gpus.LeftOver))
	case len(build.Provenance.TestedOn) > 0 && !hasCard(gpus.Hardware, build.Backend):
		return gpus.Absence()
	}
	gone := unloadable(build, env)
	if len(gone) > 0 {
		return "the library " + gone[0] + " is gone"
	}
	return ""
}
