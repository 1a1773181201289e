package builder

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/toolchain"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// remembered are the remedies that led to a good build. The next build starts with them.
type remembered struct {
	// Repairs and Lost go by a toolchain's identity. Lost holds the failure for which it was given up.
	Repairs map[string][]diagnose.Repair `json:"repairs,omitempty"`
	Lost    map[string]string            `json:"lost,omitempty"`
	// MostJobs is 0 until a compiler has run out of memory.
	MostJobs int `json:"most_jobs,omitempty"`
}

// remedies are those in force, and what this build has tried.
type remedies struct {
	remembered
	retried, halved bool
	// sdkCompilerOnly rules out every host compiler but the SDK's own.
	sdkCompilerOnly bool
	tried           []string
}

func newRemedies(old remembered) remedies {
	r := remedies{remembered: remembered{map[string][]diagnose.Repair{}, map[string]string{}, old.MostJobs}}
	maps.Copy(r.Repairs, old.Repairs)
	maps.Copy(r.Lost, old.Lost)
	return r
}

func (r *remedies) repairsFor(chain toolchain.Toolchain) []diagnose.Repair {
	return r.Repairs[chain.Identity()]
}

// mostJobs lets a -j that the user gives beat the memory of an earlier build, but not a failure in this one.
func (r *remedies) mostJobs(userAsked bool) int {
	if userAsked && !r.halved {
		return 0
	}
	return r.MostJobs
}

func (r *remedies) reasonToSkip(chain toolchain.Toolchain) string {
	if cause := r.Lost[chain.Identity()]; cause != "" {
		return "the build failed with it: " + cause
	}
	if r.sdkCompilerOnly && chain.Host.Path != chain.SDK.Compiler {
		return "the project needs the SDK's clang for C++"
	}
	return ""
}

func (r *remedies) annotate(failed *Failure) error {
	for _, remedy := range r.tried {
		failed.Problem = failed.Problem.WithNote("tried", "%s", remedy)
	}
	return failed
}

// Repairs says what the repairs in force do.
func (b *Builder) Repairs() []string {
	var summaries []string
	for _, repair := range b.remedies.repairsFor(b.Found.Toolchain) {
		summaries = append(summaries, repair.Summary)
	}
	return summaries
}

// remedy changes something that may cure a failure, and reports whether it found anything untried.
// Only the root cause counts, so an error in the project's own code is never tried again.
func (b *Builder) remedy(ctx context.Context, failed *Failure) (bool, error) {
	var root diagnose.Finding
	if len(failed.findings) > 0 {
		root = failed.findings[0]
	}
	done, err := b.repair(ctx, root.Repair, failed)
	if done == "" && err == nil && failed.phase == "configure" && root.Blame != diagnose.Project {
		done, err = b.startClean()
	}
	if done == "" && err == nil && root.Blame == diagnose.Toolchain {
		done, err = b.nextToolchain(ctx, failed)
	}
	if done != "" {
		b.remedies.tried = append(b.remedies.tried, done)
		b.Progress.Say(progress.Note, "%s failed: %s; %s", failed.phase, failed.Problem.Cause, done)
	}
	return done != "", err
}

// repair returns what it did, or "" if the repair has been tried or cannot be.
func (b *Builder) repair(ctx context.Context, repair diagnose.Repair, failed *Failure) (string, error) {
	r := &b.remedies
	switch repair.Action {
	case diagnose.NextToolchain:
		return b.nextToolchain(ctx, failed)
	case diagnose.SDKCompilerAsHost:
		r.sdkCompilerOnly = true
		return b.nextToolchain(ctx, failed)
	case diagnose.RetryOnce:
		if r.retried {
			return "", nil
		}
		r.retried = true
		return repair.Summary, nil
	case diagnose.FewerJobs:
		count, _ := b.JobCount()
		if count == 1 {
			return "", nil
		}
		r.MostJobs, r.halved = count/2, true
		return "resumed with " + plural(r.MostJobs, "job"), nil
	case diagnose.CleanConfigure:
		if len(repair.Defines)+len(repair.UnsetEnv)+len(repair.Env) == 0 {
			return b.startClean()
		}
	}

	identity := b.Found.Toolchain.Identity()
	if repair.IsZero() || slices.ContainsFunc(r.Repairs[identity], func(old diagnose.Repair) bool { return old.Summary == repair.Summary }) {
		return "", nil
	}
	before := b.signature()
	r.Repairs[identity] = append(slices.Clip(r.Repairs[identity]), repair)
	if err := b.decide(); err != nil || b.signature() == before {
		return "", err // it is in force already, and the attempt would be the same
	}
	return repair.Summary, nil
}

func (b *Builder) signature() string {
	set, unset := b.Job.Env.Since(b.Planner.Env)
	return fsutil.Digest(slices.Concat([]string{b.recipe()}, set, unset)...)
}

// startClean helps only where the build folder held an earlier build's work, since every configure starts with no cache.
func (b *Builder) startClean() (string, error) {
	if !b.reused {
		return "", nil
	}
	return "started again from an empty build folder", b.wipe()
}

func (b *Builder) nextToolchain(ctx context.Context, failed *Failure) (string, error) {
	loser := b.Found.Toolchain
	if b.remedies.Lost[loser.Identity()] != "" {
		return "", nil
	}
	b.remedies.Lost[loser.Identity()] = failed.Problem.Cause
	err := b.findToolchain(ctx)
	if _, noneLeft := errors.AsType[*toolchain.Failure](err); noneLeft {
		return "", nil
	}
	return "went on to " + b.Found.Toolchain.String(), err
}
