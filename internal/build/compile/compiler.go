package compile

import (
	"context"
	"path/filepath"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/build/compilecache"
	"github.com/gpusetup/gpusetup/internal/build/messages"
	"github.com/gpusetup/gpusetup/internal/build/schedule"
	"github.com/gpusetup/gpusetup/internal/build/workarea"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Compiler carries out one Plan in its work area. Whoever uses it must hold the state folder's lock.
type Compiler struct {
	// plan and system are those of the latest attempt, and description is what that system last reported.
	plan        Plan
	system      buildsys.System
	description buildsys.Description

	area    *workarea.Area
	phases  *phases
	sources *sources
	// cache is nil unless a compiler cache is in use.
	cache *compilecache.Session
	// runs are the commands that the driver ran in the latest attempt.
	runs []driver.Run
	// messages is what the compilers have printed in all attempts, or nil before the first one.
	messages *messages.Summary
	// hasCompiled is set once an attempt has compiled a source.
	hasCompiled bool
	// reused is set while the build folder holds the work of an earlier build.
	reused bool
	// level is the optimisation flag of the GPU sources, and steps is how many steps have run.
	level string
	steps int
	// lastRule is the repair that the last failure led to, while it may still be taken back. It may be nil.
	lastRule *appliedRule
	// lacking are the SDKs that this build has left for lack of a part.
	lacking []lackingSDK
}

// NewCompiler returns a Compiler that has run nothing yet. It must be closed.
func NewCompiler(p Plan) (*Compiler, error) {
	area, err := p.Target.Area.Open()
	if err != nil {
		return nil, err
	}
	c := &Compiler{area: area, phases: &phases{timeline: schedule.Timeline{Phases: []schedule.Phase{p.probing}}}}
	return c, c.use(p)
}

// Plan returns the plan, with the repairs made so far.
func (c *Compiler) Plan() Plan { return c.plan }

// Steps is how many compile steps have run.
func (c *Compiler) Steps() int { return c.steps }

// Produce compiles the engine, and stages it as a new build in a store.
func (c *Compiler) Produce(ctx context.Context, into store.Store) (store.Staged, error) {
	unlock, err := c.lockTree(ctx)
	if err != nil {
		return store.Staged{}, err
	}
	defer unlock()
	staged, err := c.compileAndStage(ctx, into)
	if err == nil {
		staged, err = c.relinkIfStale(ctx, into, staged)
	}
	if err == nil {
		err = c.deliver(ctx, staged.Build)
	}
	return staged, c.plan.Target.Explain(err)
}

// Close releases the build folder and the watch on the sources.
func (c *Compiler) Close() {
	if c.sources != nil {
		c.sources.watch.Close()
	}
	c.system.Close()
}

func (c *Compiler) compileAndStage(ctx context.Context, into store.Store) (store.Staged, error) {
	if err := c.compile(ctx); err != nil {
		return store.Staged{}, err
	}
	return c.stage(ctx, into)
}

// compile prepares, configures and compiles, until that succeeds or no repair is left.
func (c *Compiler) compile(ctx context.Context) error {
	began, report := time.Now(), c.plan.options.Progress
	if c.plan.options.Timings {
		defer c.reportTimings()
	}
	if err := c.watchSources(ctx); err != nil {
		return err
	}
	defer c.sources.backup.Finish(report)
	if err := c.prepare(ctx); err != nil {
		return err
	}
	for _, summary := range c.plan.InheritedRepairs() {
		report.Say(progress.Note, "as in the last build: %s", summary)
	}
	defer c.closeCache()
	if err := c.openCache(ctx); err != nil {
		return err
	}
	err := c.attemptWithRepairs(ctx)
	if ctx.Err() == nil {
		c.showMessages()
	}
	if err != nil {
		c.configureAgainIfMissing(err)
		return err
	}
	c.area.Repairs = c.plan.repairs.Memory
	took := roundForPeople(time.Since(began))
	report.Say(progress.Finished, "built %s in %s%s", prose.Count(c.steps, "step"), took, c.closeCache())
	return c.area.Save()
}

// use switches to another plan.
func (c *Compiler) use(p Plan) error {
	if p.Job.System.IsForeign {
		c.plan = p
		return nil
	}
	var private map[string]string
	if c.cache != nil {
		private = c.cache.Variables
	}
	system, err := p.newSystem(private)
	if err != nil {
		return err
	}
	if c.system != nil {
		c.system.Close()
	}
	c.plan, c.system = p, system
	return nil
}

// replan decides the job again, after something that it depends on has changed.
func (c *Compiler) replan() error {
	p, err := c.plan.withJob()
	if err != nil {
		return err
	}
	return c.use(p)
}

func (c *Compiler) say(kind progress.Kind, format string, args ...any) {
	c.plan.options.Progress.Say(kind, format, args...)
}

// lockTree locks the source tree against builds that use another state folder. Build files may write among the sources,
// and each build would then compile or publish the other's files.
func (c *Compiler) lockTree(ctx context.Context) (unlock func(), err error) {
	job := c.plan.Job
	isNested := c.plan.Target.Env.Get(buildingVariable) == job.Project
	if job.System.HasPrivateCopy || c.plan.options.Beside != nil || isNested {
		return func() {}, nil
	}
	return fsutil.Lock(ctx, filepath.Join(job.Source, job.System.Files[0]), func() {
		c.say(progress.Note, "waiting for a build of this project that has another state directory")
	})
}

func roundForPeople(took time.Duration) time.Duration {
	if took < 10*time.Second {
		return took.Round(100 * time.Millisecond)
	}
	return took.Round(time.Second)
}
