package plan

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/cards"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/manifest"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Target is what a build is for, and why.
type Target struct {
	Backend                   gpu.Backend
	Archs                     []gpu.Arch
	BackendReason, ArchReason string
	BuildType                 cmake.Define
	Cards                     cards.Set
	// Situation is what the manifest's rules are tested against, but for the SDK.
	Situation manifest.Situation
	// Inference says what was worked out for a manifest that is silent, or is "".
	Inference string
	Warnings  []string
}

// chooseTarget is a pure function of the project, the machine and the request.
func chooseTarget(engine *Engine, facts machine.Machine, in Input) (Target, error) {
	t := Target{Warnings: slices.Clone(facts.Hardware.Warnings)}
	if err := t.chooseBackend(engine, facts.Hardware, in); err != nil {
		return t, err
	}
	if err := t.chooseArchs(engine, facts.Hardware, in); err != nil {
		return t, err
	}
	var err error
	if t.Cards, err = cards.For(facts.Hardware, t.Backend, t.Archs, in.Order.GPUs); err != nil {
		return t, err
	}
	t.Situation = manifest.Situation{
		Backend: t.Backend, Archs: t.Archs, CPU: facts.CPU.Features, BuildType: in.Order.BuildType,
		OS: append([]string{runtime.GOOS, facts.OS.ID}, facts.OS.Like...),
	}
	return t, t.chooseBuildType(engine)
}

func (t *Target) chooseBackend(engine *Engine, hardware detect.Hardware, in Input) error {
	has := engine.Backends()
	best, seen := t.bestCard(engine, hardware, in)
	switch {
	case len(in.Order.Archs) > 0:
		t.Backend, t.BackendReason = in.Order.Backend, "--arch"
	case in.Order.Backend != "":
		t.Backend, t.BackendReason = in.Order.Backend, "--backend"
	case seen:
		t.Backend, t.BackendReason = best.Backend, "the best visible GPU is "+cards.Describe(best)
	case in.Repeat != nil && slices.Contains(has, in.Repeat.Backend):
		t.Backend, t.BackendReason = in.Repeat.Backend, "the last build's, since no GPU is visible"
	case slices.Equal(has, []gpu.Backend{gpu.CPU}):
		t.Backend, t.BackendReason = gpu.CPU, "the project has no other"
	default:
		return noGPU(hardware, has)
	}
	// What was only inferred is no reason to refuse: verification will judge.
	if engine.inferred == nil && !slices.Contains(has, t.Backend) {
		return problem.New(problem.Usage, "backend-unsupported", "the project has no %s backend", t.Backend).
			WithNote("found", "its manifest has %s", joinBackends(has)).WithFix("choose one of those, or add %s under `backends`", t.Backend)
	}
	return nil
}

// bestCard passes over a vendor whose cards the project does not support or --gpu does not name, if another's will do.
func (t *Target) bestCard(engine *Engine, hardware detect.Hardware, in Input) (detect.GPU, bool) {
	best, seen := hardware.Best(engine.Backends())
	if !seen || in.Order.Backend != "" {
		return best, seen
	}
	suitable := slices.DeleteFunc(slices.Clone(engine.Backends()), func(backend gpu.Backend) bool {
		chosen, _ := hardware.Choose(backend, in.Order.GPUs)
		return !slices.ContainsFunc(chosen, func(card detect.GPU) bool { return card.Arch == "" || engine.Manifest.Supports(card.Arch) })
	})
	other, ok := hardware.Best(suitable)
	if !ok || other.Backend == best.Backend {
		return best, true
	}
	if !engine.Manifest.Supports(best.Arch) {
		t.leaveOut(engine, best)
	}
	return other, true
}

func (t *Target) leaveOut(engine *Engine, card detect.GPU) {
	t.Warnings = append(t.Warnings, fmt.Sprintf("left out %s: the project supports %s", cards.Describe(card), engine.Manifest.SupportedArchs(card.Backend)))
}

func noGPU(hardware detect.Hardware, wanted []gpu.Backend) error {
	failure := problem.New(problem.Toolchain, "no-gpu", "no usable GPU was found")
	var ways []string
	for _, card := range hardware.GPUs {
		if !slices.Contains(wanted, card.Backend) {
			failure = failure.WithNote("found", "%s, but this build is for %s", cards.Describe(card), joinBackends(wanted))
			continue
		}
		failure = failure.WithNote("found", "%s", cards.Describe(card))
		if card.Fix != "" && !slices.Contains(ways, card.Fix) {
			ways = append(ways, card.Fix)
		}
	}
	for _, warning := range hardware.Warnings {
		failure = failure.WithNote("found", "%s", warning)
	}
	example := "sm_90"
	if !slices.Contains(wanted, gpu.CUDA) {
		example = "gfx1030"
	}
	ways = append(ways, "pass --arch to compile only (such as --arch "+example+"), or --backend cpu")
	return failure.WithFix("%s", strings.Join(ways, "; or "))
}

func (t *Target) chooseArchs(engine *Engine, hardware detect.Hardware, in Input) error {
	if t.Backend == gpu.CPU {
		return nil
	}
	for _, arch := range in.Order.Archs {
		if !engine.Manifest.Supports(arch) {
			return unsupported(engine, problem.Usage, arch, string(arch))
		}
	}
	t.Archs, t.ArchReason = slices.Clone(in.Order.Archs), "--arch"
	if len(t.Archs) > 0 && in.Repeat == nil {
		return nil
	}

	present, err := cards.For(hardware, t.Backend, t.Archs, in.Order.GPUs)
	if err != nil {
		return err
	}
	var reasons []string
	if len(t.Archs) > 0 {
		reasons = []string{t.ArchReason}
	}
	add := func(arch gpu.Arch, reason string) {
		if !slices.Contains(t.Archs, arch) {
			t.Archs, reasons = append(t.Archs, arch), append(reasons, reason)
		}
	}
	for _, card := range present.LeftOver {
		switch {
		case !engine.Manifest.Supports(card.Arch):
			t.leaveOut(engine, card)
		case len(present.InUse) == 0 || in.Repeat == nil || !slices.Contains(in.Repeat.PassedOver, card.Arch):
			add(card.Arch, cards.Describe(card))
		}
	}
	// A start under a narrower mask must not take code away from the next start under a wider one.
	if in.Repeat != nil && in.Repeat.Backend == t.Backend {
		visible := len(present.InUse)+len(present.LeftOver) > 0
		for _, arch := range in.Repeat.Archs {
			stillHere := slices.ContainsFunc(hardware.GPUs, func(card detect.GPU) bool { return cards.Serves([]gpu.Arch{arch}, card.Arch) })
			if engine.Manifest.Supports(arch) && (stillHere || !visible) && !cards.Serves(t.Archs, arch.Processor()) {
				add(arch, "the last build")
			}
		}
	}
	t.ArchReason = strings.Join(slices.Compact(reasons), ", ")

	switch {
	case len(t.Archs) > 0:
		return nil
	case len(present.LeftOver) > 0:
		return unsupported(engine, problem.Toolchain, present.LeftOver[0].Arch, cards.Describe(present.LeftOver[0]))
	}
	return noGPU(hardware, []gpu.Backend{t.Backend})
}

func unsupported(engine *Engine, kind problem.Kind, arch gpu.Arch, name string) error {
	return problem.New(kind, "arch-unsupported", "the project does not support %s", name).
		WithNote("found", "its manifest's `archs` are %s", engine.Manifest.SupportedArchs(arch.Backend())).
		WithFix("build for one of those with --arch, or use --backend cpu, or add %s to `archs` if the engine does run on it", arch)
}

// chooseBuildType takes CMAKE_BUILD_TYPE among the defines for the build type, since it decides the folder and the checks.
func (t *Target) chooseBuildType(engine *Engine) error {
	settings, inference, err := engine.Settings(t.Situation)
	if err != nil {
		return err
	}
	t.Inference = inference
	chosen := cmake.Define{Name: buildTypeName, Value: "Release", Origin: "the default"}
	if settings.BuildType != "" {
		chosen.Value, chosen.Origin = settings.BuildType, "the manifest"
	}
	for _, define := range slices.Concat(settings.Defines, engine.defines) {
		if isBuildType(define) && !define.Unset {
			chosen.Value, chosen.Origin = cmp.Or(define.Value, "Release"), define.Origin
		}
	}
	if asked := t.Situation.BuildType; asked != "" {
		chosen.Value, chosen.Origin = asked, "--build-type"
	}
	chosen.Value, err = project.BuildType(chosen.Value)
	t.BuildType, t.Situation.BuildType = chosen, chosen.Value
	return err
}

const buildTypeName = "CMAKE_BUILD_TYPE"

func isBuildType(define manifest.Define) bool {
	return define.Key() == buildTypeName
}
