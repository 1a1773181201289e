package compile

import (
	"context"
	"errors"
	"slices"

	"github.com/gpusetup/gpusetup/internal/backend/probe"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/state/freshness"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// attemptWithRepairs makes attempts until one succeeds or no repair is left.
func (c *Compiler) attemptWithRepairs(ctx context.Context) error {
	loop := repair.Loop{
		Backend: c.plan.Target.Backend, Progress: c.plan.options.Progress,
		Attempt: func() error { return c.attemptOrBypassCache(ctx) },
		Take:    func(step repair.Step, failed *repair.Failure) (string, error) { return c.take(ctx, step, failed) },
	}
	build := func() error { return loop.Run(c.plan.repairs) }
	err := build()
	if err == nil {
		err = c.returnToFirstSDK(ctx, build)
	}
	return c.plan.repairs.Annotate(err)
}

// take carries out one step of the repair loop, and describes what it did. It returns "" if the step would change
// nothing.
func (c *Compiler) take(ctx context.Context, step repair.Step, failed *repair.Failure) (string, error) {
	switch step {
	case repair.HalveJobs:
		count, _ := c.plan.Jobs()
		return c.plan.repairs.HalveJobs(count), nil
	case repair.ApplyRule:
		return c.applyRule(failed)
	case repair.UndoRule:
		return c.undoRule(ctx, failed)
	case repair.OtherSDK:
		return c.otherSDK(ctx, failed)
	case repair.StartClean:
		// Every configure already starts without a CMake cache, so a wipe helps only if an earlier build left files.
		if !c.reused {
			return "", nil
		}
		return "started again from an empty build directory", c.wipe()
	}
	return c.dropToolchain(ctx, step, failed)
}

// applyRule applies a repair's flags and variables, unless the next attempt would be the same as the last.
func (c *Compiler) applyRule(failed *repair.Failure) (string, error) {
	rule, before := failed.Root.Repair, c.attemptKey()
	applied := &appliedRule{rule: rule, phase: failed.Phase, before: c.plan}
	applied.failed = c.failedCompiles()
	undo := c.plan.repairs.Add(c.plan.Found.Toolchain, rule)
	if undo == nil {
		return "", nil
	}
	if err := c.replan(); err != nil {
		return "", err
	}
	if c.attemptKey() == before {
		undo()
		return "", c.replan()
	}
	applied.undo, c.lastRule = undo, applied
	return rule.Summary, nil
}

// appliedRule is a rule's repair, with the state of the build before it.
type appliedRule struct {
	rule diagnose.Repair
	undo func()
	// before is the plan that failed in phase. failed are the compiles that did.
	before Plan
	phase  string
	failed []compilation
}

// undoRule takes back the last repair if it broke what worked before, so that its own error does not bury the one that
// it was meant for. The next attempt then meets that one again.
func (c *Compiler) undoRule(ctx context.Context, failed *repair.Failure) (string, error) {
	last := c.lastRule
	c.lastRule = nil
	if last == nil || last.phase != "compile" {
		return "", nil
	}
	if failed.Phase == "compile" {
		// Flags are at fault if they cannot compile even an empty file, which those before them could.
		now := c.failedCompiles()
		if len(now) == 0 || len(last.failed) == 0 || c.plan.compilesEmptyFile(ctx, now[0]) ||
			!last.before.compilesEmptyFile(ctx, last.failed[0]) {
			return "", ctx.Err()
		}
	}
	last.undo()
	c.plan.repairs.Ban(last.rule)
	return "took back the last repair, which led to an error of its own", c.replan()
}

// attemptKey hashes all that an attempt runs. It includes the flags, since under Make they are not in the command.
func (c *Compiler) attemptKey() string {
	job := c.plan.Job
	return fsutil.Digest(slices.Concat(
		[]string{c.configureKey()}, job.GPUFlags.Words, job.CXXFlags.Words, job.LinkFlags.Words,
		job.Toolchain.ArchFlags(), slices.Sorted(slices.Values(job.Env)),
	)...)
}

// dropToolchain goes on to another toolchain, if one is left.
func (c *Compiler) dropToolchain(ctx context.Context, step repair.Step, failed *repair.Failure) (string, error) {
	undo := c.plan.repairs.Drop(step, c.plan.Found.Toolchain, failed.Problem.Cause)
	if undo == nil {
		return "", nil
	}
	next, err := c.plan.withToolchain(ctx)
	if _, noneLeft := errors.AsType[*probe.Failure](err); noneLeft {
		undo()
		return "", nil
	}
	if err != nil {
		return "", err
	}
	return "went on to " + next.Found.Toolchain.String(), c.use(next)
}

// relinkIfStale rebuilds from an empty folder if the result still needs a library that is gone. Build tools compare
// modification times, so they do not relink for a new library that is older than the program, or that only a flag
// names.
func (c *Compiler) relinkIfStale(ctx context.Context, into store.Store, staged store.Staged) (store.Staged, error) {
	env := c.plan.Target.Env
	gone := freshness.StillNeeded(c.plan.options.Gone.Paths, staged.Build, env)
	if len(gone) == 0 {
		return staged, nil
	}
	c.say(progress.Note, "building from an empty directory, since the result still needs %s", gone[0])
	if err := c.wipe(); err != nil {
		return staged, err
	}
	staged, err := c.compileAndStage(ctx, into)
	if err != nil {
		return staged, err
	}
	gone = freshness.StillNeeded(gone, staged.Build, env)
	if len(gone) == 0 || !c.plan.options.Gone.WereThere {
		return staged, nil
	}
	return staged, problem.New(problem.Check, "library-gone", "the new build needs %s too, which is gone", gone[0]).
		WithFix("install that library again, or upgrade the one that needs it")
}
