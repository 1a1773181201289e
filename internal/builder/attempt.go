package builder

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/internal/shell"
	"github.com/gpusetup/gpusetup/internal/toolchain"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// attempt brings the build folder up to date, once.
func (b *Builder) attempt(ctx context.Context) error {
	reconfigure, err := b.invalidate(ctx)
	if err != nil {
		return err
	}
	if reconfigure {
		if err := b.configure(ctx); err != nil {
			return err
		}
	}
	if err := b.audit(ctx, false); err != nil {
		return err
	}
	if err := b.compile(ctx, reconfigure); err != nil {
		return err
	}
	return b.audit(ctx, true)
}

// invalidate forces the fingerprint's verdict on the build folder, and reports whether it must be configured.
func (b *Builder) invalidate(ctx context.Context) (reconfigure bool, err error) {
	earlier, now := b.slot.inputs(), b.watch.Latest()
	b.notes.Published = ""
	foundation := b.foundation()
	usable := earlier != nil && b.notes.Foundation == foundation && fsutil.Exists(b.Job.WorkDir)
	if usable {
		changes := now.Touched(earlier)
		reconfigure, err = b.System.Invalidate(ctx, buildsys.Since{
			Changes: changes, Interrupted: b.notes.Compiling,
			Reconfigure: b.notes.Recipe != b.recipe() || b.notes.Configuration != b.System.Configuration(),
		})
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
	}
	if !usable || err != nil {
		b.Progress.Say(progress.Detail, "starting from an empty build folder")
		if err := b.wipe(); err != nil {
			return false, err
		}
		reconfigure = true
	}
	if b.notes.Foundation = foundation; reconfigure {
		b.notes.Recipe = ""
	}
	if err := b.slot.save(b.notes); err != nil {
		return false, err
	}
	b.invalidated = true
	return reconfigure, now.Save(b.slot.inputsFile())
}

func (b *Builder) foundation() string {
	job, planner := b.Job, b.Planner
	hidden := toolchain.HiddenInputs(job.Env)
	return fsutil.Digest(job.Source, job.WorkDir, job.Settings.System, job.Toolchain.Identity(), fmt.Sprint(
		b.System.Recipe(1).Tools, hidden, job.Settings.BuildEnv, planner.Machine.Profile.For(string(job.Toolchain.Backend)).Env,
		planner.Machine.CPU, // for -march=native
	))
}

func (b *Builder) recipe() string {
	recipe := b.System.Recipe(1)
	parts := slices.Clone(recipe.Configure)
	for _, define := range recipe.Defines {
		parts = append(parts, define.Name, define.Value)
	}
	for _, name := range toolchain.RequestVariables() {
		parts = append(parts, b.Job.Env.Get(name))
	}
	return fsutil.Digest(parts...)
}

func (b *Builder) configure(ctx context.Context) error {
	began := time.Now()
	err := b.phase(ctx, "configure", b.System.Recipe(1).Configure, func(log io.Writer) error { return b.System.Configure(ctx, log) })
	b.watch.Configured(began)
	if err != nil {
		return err
	}
	b.notes.Recipe, b.notes.Configuration = b.recipe(), b.System.Configuration()
	return b.slot.save(b.notes)
}

func (b *Builder) prepare(ctx context.Context) error {
	steps := b.Job.Settings.Prepare
	if len(steps) == 0 {
		return nil
	}
	err := b.phase(ctx, "prepare", nil, func(log io.Writer) error {
		for _, step := range steps {
			fmt.Fprintf(log, "$ %s\n", shell.Join(step.Run))
			command := proc.Command{Argv: step.Run, Dir: fsutil.Abs(b.Job.Project, step.Dir), Env: b.Job.Env}
			if err := command.Run(ctx, log); err != nil {
				return fmt.Errorf("%s (%s): %w", shell.Join(step.Run), step.Origin, err)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := b.watch.Refresh(ctx); err != nil {
		return err
	}
	// The steps may have fetched the build file, on which the choice of tools depends.
	return b.decide()
}
