package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// coldBuild returns the first build of a new checkout: no cached probes, no step times and no compiler cache.
// It builds only on the first call.
func (b *bench) coldBuild() (*build, error) {
	if b.cold != nil {
		return b.cold, nil
	}
	dir, err := b.checkout("cold")
	if err != nil {
		return nil, err
	}
	b.cold, err = b.build(dir, "--cache", "off")
	if err != nil {
		return nil, err
	}
	return b.cold, b.keepTrace(b.cold, "cold")
}

func (b *bench) coldRow() error {
	cold, err := b.coldBuild()
	if err == nil {
		b.printBuild("cold build", cold)
		printOwnCost("own cost, cold", cold, 3)
	}
	return err
}

// historyRow builds everything again, with the probes cached and the steps' times known.
func (b *bench) historyRow() error {
	cold, err := b.coldBuild()
	if err != nil {
		return err
	}
	source, err := b.quickestSource(cold)
	if err != nil {
		return err
	}
	// Removing the build folder does not make the published build stale, so a source is edited too.
	if err := errors.Join(edit(source), os.RemoveAll(cold.WorkDir)); err != nil {
		return err
	}
	again, err := b.build(b.path("cold"), "--cache", "off")
	if err != nil {
		return err
	}
	b.printBuild("cold build, with history", again)
	printOwnCost("own cost, probes cached", again, 0.3)
	return b.keepTrace(again, "history")
}

func (b *bench) printBuild(name string, r *build) {
	compile, floor := r.phases["compile"], r.steps.floor(b.cores)
	measured := fmt.Sprintf("%.1f s: configure %.1f, compile %.1f = %.3f× its floor of %.1f",
		r.wall, r.phases["configure"], compile, compile/floor, floor)
	printLine(name, measured, "at most 1.05× the floor", verdict(compile <= 1.05*floor))
}

func printOwnCost(name string, r *build, limit float64) {
	measured := fmt.Sprintf("%.2f s: detect %.2f, probe %.2f, copy and verify %.2f",
		r.own(), r.phases["detect"], r.phases["probe"], r.phases["verify"])
	printLine(name, measured, fmt.Sprintf("under %g s", limit), verdict(r.own() < limit))
}

func (b *bench) baseline(name string, jobs int) (*build, error) {
	r, err := b.byHand(name, jobs)
	if err != nil {
		return nil, err
	}
	measured := fmt.Sprintf("%.1f s: configure %.1f, compile %.1f", r.wall, r.phases["configure"], r.phases["compile"])
	if len(r.steps) > 0 {
		floor := r.steps.floor(b.cores)
		measured += fmt.Sprintf(" = %.3f× its floor of %.1f", r.phases["compile"]/floor, floor)
	}
	printLine(fmt.Sprintf("by hand, -j %d", jobs), measured, "", "")
	return r, nil
}

func (b *bench) handRow() error {
	hand, err := b.baseline("hand", b.cores)
	if err == nil && b.cold != nil {
		// The machine's speed varies between runs by more than the two builds differ, so scale to equal step times.
		scaled := hand.wall
		if len(hand.steps) > 0 {
			scaled *= b.cold.steps.floor(b.cores) / hand.steps.floor(b.cores)
		}
		ours, probe := b.cold.wall-b.cold.phases["smoke test"], b.cold.phases["probe"]
		measured := fmt.Sprintf("%+.1f s; %+.1f s at equal step times; the probe took %.1f",
			ours-hand.wall, ours-scaled, probe)
		printLine("  cold build against it", measured, "at most +the probe", verdict(ours-scaled <= probe))
	}
	return err
}

func (b *bench) halfRow() error {
	half, err := b.baseline("half", max(b.cores/2, 1))
	if err == nil && b.cold != nil {
		gain := half.wall / (b.cold.wall - b.cold.phases["smoke test"])
		printLine("  cold build against it", fmt.Sprintf("%.2f× as fast", gain), "at least 1.5×", verdict(gain >= 1.5))
	}
	return err
}

// editRow times the rebuild after one edit.
// It alternates between gpusetup and the bare build tool, in one build folder.
func (b *bench) editRow() error {
	const rounds = 5
	cold, err := b.coldBuild()
	if err != nil {
		return err
	}
	source, sourceErr := b.quickestSource(cold)
	plan, planErr := b.plan(b.path("cold"))
	if err := errors.Join(sourceErr, planErr); err != nil {
		return err
	}
	var bare, ours, detect, load []float64
	for range rounds {
		if err := edit(source); err != nil {
			return err
		}
		took, err := runPhase(plan, "compile")
		err = errors.Join(err, edit(source))
		if err != nil {
			return err
		}
		r, err := b.build(b.path("cold"), "--cache", "off")
		if err != nil {
			return err
		}
		bare = append(bare, took)
		ours = append(ours, r.wall-r.onGPU())
		detect, load = append(detect, r.phases["detect"]), append(load, r.phases["load"])
	}
	behind := median(ours) - median(bare)
	measured := fmt.Sprintf("%.2f s against %.2f s bare; detect %.2f; and %.2f s to load",
		median(ours), median(bare), median(detect), median(load))
	printLine("one edited file", measured, "within 0.3 s", verdict(behind <= 0.3))
	return nil
}

// quickestSource returns the project's source that compiled fastest. It is the best one to edit,
// because the noise in a long compile would hide gpusetup's overhead.
func (b *bench) quickestSource(r *build) (string, error) {
	commands, err := cmake.ReadCompileCommands(filepath.Join(r.WorkDir, "..", ".."))
	source, least := "", r.wall
	for _, command := range commands {
		took, ran := r.steps[fsutil.Shorten(r.WorkDir, command.Object)]
		if ran && took < least &&
			fsutil.Inside(command.Source, b.path("cold")) && !fsutil.Inside(command.Source, r.WorkDir) {
			source, least = command.Source, took
		}
	}
	if source == "" {
		return "", errors.Join(errors.New("found no source to edit"), err)
	}
	return source, nil
}

func edit(source string) error {
	text, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	return os.WriteFile(source, append(text, "\n/* edited */\n"...), 0o666)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// cacheRow fills an empty cache from one checkout, and builds another.
func (b *bench) cacheRow() error {
	const name = "fresh checkout, warm cache"
	installed := func(tool string) bool {
		_, err := exec.LookPath(tool)
		return err == nil
	}
	if !slices.ContainsFunc([]string{"ccache", "sccache"}, installed) {
		printLine(name, "not measured: neither ccache nor sccache is installed", "", "")
		return nil
	}
	var runs [2]*build
	for i := range runs {
		dir, err := b.checkout(fmt.Sprint("cache", i))
		if err != nil {
			return err
		}
		runs[i], err = b.build(dir)
		if err != nil {
			return err
		}
	}
	filling, warm, cold := runs[0], runs[1], b.cold
	if cold == nil {
		cold = filling
	}
	printLine("cold build, filling the cache", fmt.Sprintf("%.1f s; %s", filling.wall, filling.hits), "", "")
	gain := cold.wall / warm.wall
	measured := fmt.Sprintf("%.1f s = %.1f× as fast; %s", warm.wall, gain, warm.hits)
	printLine(name, measured, "at least 10×", verdict(gain >= 10))
	phases := fmt.Sprintf("probe %.1f, configure %.1f, compile %.1f",
		warm.phases["probe"], warm.phases["configure"], warm.phases["compile"])
	printLine("", phases, "", "")
	return nil
}
