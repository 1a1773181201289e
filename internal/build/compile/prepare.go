package compile

import (
	"cmp"
	"context"
	"fmt"
	"io"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
)

// Prepare runs only the manifest's prepare steps, for a build that is then made in a copy of the sources.
func Prepare(ctx context.Context, p Plan) error {
	if len(p.Job.Settings.Prepare) == 0 {
		return nil
	}
	c, err := NewCompiler(p)
	if err != nil {
		return err
	}
	defer c.Close()
	if err := c.watchSources(ctx); err != nil {
		return err
	}
	defer c.sources.backup.Finish(p.options.Progress)
	return c.prepare(ctx)
}

func (c *Compiler) prepare(ctx context.Context) error {
	job := c.plan.Job
	if len(job.Settings.Prepare) == 0 {
		return nil
	}
	env := job.Env.With(buildingVariable, job.Project)
	run := func(log io.Writer) error {
		log = io.MultiWriter(log, c.plan.Secrets().Writer(newActivity(c.plan.options.Progress)))
		for _, step := range job.Settings.Prepare {
			fmt.Fprintf(log, "$ %s\n", shell.Join(step.Run))
			command := proc.Command{Argv: step.Run, Dir: fsutil.Abs(job.Project, step.Dir), Env: env}
			if !fsutil.IsDir(command.Dir) {
				return fmt.Errorf("the step's dir, %s, is not a directory (%s)", command.Dir, step.Origin)
			}
			if err := command.Run(ctx, log); err != nil {
				return fmt.Errorf("%s (%s): %w", shell.Join(step.Run), step.Origin, err)
			}
		}
		return nil
	}
	began := fsutil.FileClock()
	err := c.sources.watch.Prepare(ctx, func() error { return c.phases.run(ctx, c.plan, "prepare", nil, run) })
	if err := cmp.Or(err, c.area.NotePreparation(began)); err != nil {
		return err
	}
	// The steps may have fetched the build file, on which the choice of tools depends.
	return c.replan()
}
