package builder

import (
	"cmp"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/steps"
	"github.com/gpusetup/gpusetup/internal/store"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// measure returns the function that lists the steps which ran in between.
func (b *Builder) measure() func() []steps.Step {
	var logged func() []steps.Step
	if system, ok := b.System.(scheduler); ok {
		logged = system.Record()
	}
	interval := 200 * time.Millisecond
	if logged == nil && b.Timings {
		interval = 20 * time.Millisecond // the samples are all that there is to time the steps by
	}
	sampled := steps.Sample(b.Job.WorkDir, interval)
	if logged == nil {
		return func() []steps.Step { return slices.DeleteFunc(sampled(), b.isAnotherBuilds) }
	}
	return func() []steps.Step { return steps.WithMemory(logged(), sampled()) }
}

// isAnotherBuilds recognises the steps of a build that runs beside this one, in the same process.
func (b *Builder) isAnotherBuilds(step steps.Step) bool {
	path := fsutil.Abs(b.Job.WorkDir, step.Output)
	return !fsutil.Inside(path, b.Job.WorkDir) && (!fsutil.Inside(path, b.Job.Project) || fsutil.Inside(path, b.Planner.Project.Store.Dir))
}

func (b *Builder) learn(ran []steps.Step, complete bool) {
	b.timeline.Steps = append(b.timeline.Steps, ran...)
	b.history.Learn(ran, b.Job.HostLauncher != nil)
	if complete {
		b.history.Forget(b.isMissing)
	}
	_ = b.slot.saveHistory(b.history) // the next build only guesses without it
}

func (b *Builder) reportTimings() {
	path := filepath.Join(b.slot.dir, store.LogsName, "trace.json")
	trace, err := b.timeline.Trace()
	if err = cmp.Or(err, fsutil.WriteFile(path, trace)); err != nil {
		b.Progress.Say(progress.Warning, "cannot write the trace: %v", err)
		return
	}
	count, _ := b.JobCount()
	b.Progress.Say(progress.Note, "%s\n  trace for ui.perfetto.dev: %s", b.timeline.Report(count, b.room.Cores), path)
}
