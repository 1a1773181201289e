package compile

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// attempt makes one attempt to bring the build folder up to date.
func (c *Compiler) attempt(ctx context.Context) error {
	reconfigure, err := c.invalidate(ctx)
	if err == nil && reconfigure {
		err = c.configure(ctx)
	}
	if err == nil {
		err = c.checkTargets(ctx)
	}
	if err != nil {
		return err
	}
	// Audit the commands before the long compile as well as after it, in order to fail early.
	if _, err := c.audit(ctx, false); err != nil {
		return c.explainDebug(ctx, err)
	}
	c.warnOfDebug(ctx)
	if err := c.sources.backup.Add(c.description.Overwrites); err != nil {
		return err
	}
	if err := c.runSteps(ctx, reconfigure); err != nil {
		return err
	}
	warnings, err := c.audit(ctx, true)
	for _, warning := range warnings {
		c.say(progress.Warning, "%s", warning)
	}
	return c.explainDebug(ctx, err)
}

// invalidate discards whatever in the build folder has become stale since the last build.
// It reports whether the folder must be configured.
func (c *Compiler) invalidate(ctx context.Context) (reconfigure bool, err error) {
	area, earlier, now := c.area, c.area.Inputs(), c.sources.watch.Latest()
	area.Published = ""
	wipeKey, surroundings := c.wipeKey(), c.surroundingsDigest(ctx)
	usable := earlier != nil && area.WipeKey == wipeKey && fsutil.Exists(area.WorkDir())
	if usable {
		since := changesSince(earlier, now)
		since.Interrupted = area.Compiling
		since.Reconfigure = area.ConfigureKey != c.configureKey() ||
			area.Configuration != c.system.Configuration() || area.Surroundings.Digest != surroundings
		reconfigure, err = c.system.Invalidate(ctx, since)
		if ctx.Err() != nil {
			return false, ctx.Err()
		}
	}
	if !usable || err != nil {
		c.say(progress.Detail, "starting from an empty build directory")
		if err := c.wipe(); err != nil {
			return false, err
		}
		reconfigure = true
	}
	area.WipeKey, area.Surroundings.Digest = wipeKey, surroundings
	if reconfigure {
		area.ConfigureKey = ""
	}
	if err := area.Save(); err != nil {
		return false, err
	}
	c.sources.applied = true
	return reconfigure, now.Save(area.InputsFile())
}

func changesSince(earlier, now *fingerprint.Snapshot) buildsys.Since {
	changes, differs := now.Changes(earlier), map[fingerprint.Change]bool{}
	for _, change := range changes {
		differs[change] = true
	}
	touched := slices.DeleteFunc(now.Touched(earlier), func(change fingerprint.Change) bool { return differs[change] })
	return buildsys.Since{Changes: changes, Touched: touched}
}

// wipeKey hashes the inputs that the build tool does not track, such as the SDK.
// If it changes, the build folder is emptied.
func (c *Compiler) wipeKey() string {
	job, facts := c.plan.Job, c.plan.Target.Machine
	return fsutil.Digest(job.Source, job.WorkDir, job.System.Name, job.Toolchain.Identity(), fmt.Sprint(
		c.system.Recipe(1).Tools, backends.HiddenInputs(job.Env), job.Settings.BuildEnv,
		facts.Profile.For(string(job.Toolchain.Backend)).Env,
		facts.CPU, // for -march=native
	))
}

// configureKey hashes the configure command and its variables. If it changes, the folder is configured again.
func (c *Compiler) configureKey() string {
	recipe := c.system.Recipe(1)
	parts := append(slices.Clone(recipe.Configure), strings.Fields(c.plan.Job.Settings.Makefile)...)
	for _, define := range recipe.Defines {
		parts = append(parts, define.Name, define.Value)
	}
	return fsutil.Digest(append(parts, lists.Map(backends.RequestVariables(), c.plan.Job.Env.Get)...)...)
}

func (c *Compiler) wipe() error {
	c.reused = false
	return c.area.Wipe()
}

// configure configures the build folder, and records that only once the result has been accepted.
func (c *Compiler) configure(ctx context.Context) error {
	run := c.runConfigure
	if c.mustAsk() {
		run = c.ask
	}
	if err := run(ctx); err != nil {
		return err
	}
	c.area.ConfigureKey, c.area.Configuration = c.configureKey(), c.system.Configuration()
	return c.area.Save()
}

func (c *Compiler) runConfigure(ctx context.Context) error {
	if system, ok := c.system.(buildsys.Downloader); ok {
		if err := c.sources.backup.Add(system.AtRisk(c.sources.files())); err != nil {
			return err
		}
	}
	run := func(log io.Writer) error { return c.system.Configure(ctx, log) }
	return c.phases.run(ctx, c.plan, "configure", c.system.Recipe(1).Configure, run)
}

// audit checks that the real compile commands turn optimisation on. If compiled is set, it checks only those that have
// run.
func (c *Compiler) audit(ctx context.Context, compiled bool) (warnings []string, err error) {
	job := c.plan.Job
	err = c.describe(ctx)
	if err != nil || !verify.IsOptimisedType(job.BuildType.Value) {
		return nil, repair.Lasting(err)
	}
	commands := lists.Filter(c.description.Commands, func(command cmake.CompileCommand) bool {
		return !compiled || command.Object == "" || fsutil.Exists(command.Object)
	})
	if compiled {
		commands = append(commands, c.unlistedCommands()...)
	}
	if job.Toolchain.Backend != gpu.CPU {
		audit, err := verify.Optimisation(commands, job.Project, job.Settings.AllowUnoptimized)
		if err != nil {
			return nil, repair.Lasting(err)
		}
		c.level = audit.Level
		for _, finding := range audit.Deliberate {
			warnings = append(warnings, finding+"; if that is meant, list it under allow_unoptimized in the manifest")
		}
	}
	// Slow host code is never a failure: a project may turn optimisation on by other means, such as a pragma.
	if warning := verify.HostOptimisation(commands, job.Project, job.Settings.AllowUnoptimized); warning != "" {
		warnings = append(warnings, warning)
	}
	return warnings, nil
}
