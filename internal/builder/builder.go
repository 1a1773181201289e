// Package builder carries out a plan in its build folder: it configures and compiles, and retries where that can help.
package builder

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/inputs"
	"github.com/gpusetup/gpusetup/internal/jobs"
	"github.com/gpusetup/gpusetup/internal/plan"
	"github.com/gpusetup/gpusetup/internal/prose"
	"github.com/gpusetup/gpusetup/internal/steps"
	"github.com/gpusetup/gpusetup/internal/toolchain"
	"github.com/gpusetup/gpusetup/internal/verify"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Options are the choices that have no bearing on what is built.
type Options struct {
	// Jobs is the user's -j, or 0.
	Jobs int
	// Cache and CacheStore are the user's choice of compiler cache, and of its shared storage.
	Cache, CacheStore string
	Timings           bool
	Progress          progress.Func
	// Narrow, if set, leaves out of the fingerprint what has proved to be the engine's own output.
	Narrow func(fingerprint.Spec) fingerprint.Spec
	// Share, if set, waits for a compile's part of a job budget that several builds have in common.
	// most is what the build would use alone, and steps is 0 if their number is unknown.
	Share func(ctx context.Context, most, steps int) (jobs int, done func())
}

// Builder makes one build. Whoever uses it must hold the state folder's lock.
type Builder struct {
	Options
	Planner *plan.Planner
	// Job and System are those of the latest attempt.
	Job    buildsys.Job
	System buildsys.System
	// Found is the latest result of the search for a toolchain.
	Found toolchain.Found
	Audit verify.Audit

	search      *toolchain.Search
	slot        slot
	notes       notes
	remedies    remedies
	watch       *inputs.Watch
	description buildsys.Description
	// changes are what had happened to the sources since the build folder was last worked on.
	changes []fingerprint.Change
	// reused is set while the build folder holds the work of an earlier build.
	reused bool
	// invalidated is set once the changes have been forced on the build folder.
	invalidated bool
	steps       int
	cache       cache
	room        jobs.Capacity
	history     steps.History
	timeline    steps.Timeline
	// timeLeft is set while a compile runs.
	timeLeft func(done, total int) time.Duration
	// published are the project's own files that were staged as they are.
	published []string
	// scripts are the files that configure read.
	scripts []string
}

// New returns a Builder that has done nothing yet.
func New(planner *plan.Planner, options Options) (*Builder, error) {
	b := &Builder{Options: options, Planner: planner, slot: slot{planner.Slot}, room: jobs.Measure()}
	b.history = b.slot.history()
	var err error
	b.notes, err = b.slot.notes()
	b.remedies = newRemedies(b.notes.Remedies)
	return b, err
}

// Preview returns a Builder that has chosen without touching a GPU. It needs no lock.
func Preview(ctx context.Context, planner *plan.Planner, options Options) (*Builder, error) {
	b, err := New(planner, options)
	if err != nil {
		return nil, err
	}
	if err := planner.Project.Store.Create(); err != nil {
		return nil, err
	}
	return b, b.Choose(ctx, false)
}

// Choose finds the toolchain and decides the job. With onGPU the probe is run, and not only built.
func (b *Builder) Choose(ctx context.Context, onGPU bool) error {
	defer b.begin("probe")()
	if err := b.chooseCache(ctx); err != nil {
		return err
	}
	b.search = b.Planner.Search(io.Discard, onGPU)
	err := b.findToolchain(ctx)
	if _, lost := errors.AsType[*toolchain.Failure](err); lost && len(b.remedies.Lost) > 0 {
		// The toolchain that did better than those is gone.
		clear(b.remedies.Lost)
		err = b.findToolchain(ctx)
	}
	return b.Planner.Explain(err)
}

func (b *Builder) findToolchain(ctx context.Context) error {
	log, err := b.openLog("probe")
	if err != nil {
		return err
	}
	defer log.Close()
	b.search.Log = log
	found, err := b.findRepairing(ctx)
	if failure, ok := errors.AsType[*toolchain.Failure](err); ok && log.written > 0 {
		failure.Problem.Log = log.path
	}
	if err != nil {
		return err
	}
	b.Found = found
	for _, rejection := range found.Rejected {
		b.Progress.Say(progress.Detail, "passed over %s", rejection)
	}
	return b.decide()
}

// decide works out the job anew from the toolchain and its repairs.
func (b *Builder) decide() error {
	job, err := b.Planner.Job(b.Found.Toolchain, b.remedies.repairsFor(b.Found.Toolchain))
	if err != nil {
		return err
	}
	b.cache.choice.Apply(&job)
	// The session's variables may hold credentials, so they stay out of b.Job, which is shown and saved.
	private := job
	if session := b.cache.session; session != nil {
		private.Env = job.Env.WithAll(session.Variables)
	}
	system, err := plan.NewSystem(private)
	if err != nil {
		return err
	}
	b.Job, b.System = job, system
	return b.Planner.Support.Create()
}

// Make prepares, configures and compiles, after Choose.
func (b *Builder) Make(ctx context.Context) error {
	began := time.Now()
	if b.Timings {
		defer b.reportTimings()
	}
	if err := b.beginWatch(ctx); err != nil {
		return err
	}
	if err := b.prepare(ctx); err != nil {
		return err
	}
	for _, summary := range b.Repairs() {
		b.Progress.Say(progress.Note, "as in the last build: %s", summary)
	}
	defer b.closeCache()
	if err := b.openCache(ctx); err != nil {
		return err
	}
	if err := b.attemptUntilSettled(ctx); err != nil {
		return err
	}
	b.notes.Remedies = b.remedies.remembered
	b.Progress.Say(progress.Finished, "built %s in %s%s", prose.Count(b.steps, "step"), roundForPeople(time.Since(began)), b.closeCache())
	return b.slot.save(b.notes)
}

// attemptUntilSettled stops at success, or at a failure for which no untried remedy is left.
func (b *Builder) attemptUntilSettled(ctx context.Context) error {
	const mostAttempts = 10
	for attempt := 1; ; attempt++ {
		err := b.attempt(ctx)
		failed, ok := errors.AsType[*Failure](err)
		if !ok {
			return err
		}
		if attempt == mostAttempts {
			return b.remedies.annotate(failed)
		}
		if again, err := b.remedy(ctx, failed); err != nil {
			return err
		} else if !again {
			return b.remedies.annotate(failed)
		}
	}
}
