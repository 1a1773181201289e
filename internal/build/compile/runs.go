package compile

import (
	"context"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/build/workarea"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// collectRuns empties the driver's journal, and says what the driver has changed. began is when the build tool was
// started; a killed build may have left older entries.
func (c *Compiler) collectRuns(began time.Time) {
	job, hide := c.plan.Job, c.plan.Secrets().Hide
	runs, said := driver.ReadJournal(job), c.area.Changes()
	c.runs = lists.Filter(runs, func(run driver.Run) bool { return !run.Start.Before(began) })
	c.collectMessages(c.runs)
	configured := map[string]bool{}
	for _, command := range c.description.Commands {
		configured[command.Object] = true
	}
	// An object that the build deletes after linking is made again whenever it matters, so only older entries can go.
	kept := map[string]driver.Run{}
	for output, run := range c.area.Runs {
		if fsutil.Exists(output) {
			kept[output] = run
		}
	}
	for _, run := range runs {
		if run.Source == "" || run.Output == "" {
			continue
		}
		// Verification needs a GPU compile that the build system itself does not list.
		unlisted := job.System.KnowsCommandsAhead && !configured[run.Output] && buildsys.IsObject(run.Output) &&
			!run.Failed && backends.ReadCommand(run.Argv).ForGPU
		run.Source, run.Argv, run.Fallback = c.usersPath(run.Source), lists.Map(run.Argv, hide), nil
		if !unlisted {
			run.Argv = nil
		}
		delete(kept, run.Output)
		if unlisted || len(run.Changes) > 0 {
			kept[run.Output] = run
		}
	}
	c.area.Runs = kept
	for _, summary := range c.plan.summarise(c.area) {
		if summary.Kind != driver.Doubtful && !slices.ContainsFunc(said, summary.SameAs) {
			c.say(progress.Note, "%s", summary)
		}
	}
	if err := c.area.Save(); err == nil {
		_ = fsutil.Remove(job.WorkDir, driver.JournalDir(job.WorkDir)) // reading an entry twice does no harm
	}
}

// describe reads the build folder, and says what the build system has newly changed in the project's settings.
func (c *Compiler) describe(ctx context.Context) error {
	var err error
	c.description, err = c.system.Describe(ctx)
	changes := lists.Map(c.description.Changes, c.plan.Secrets().Hide)
	for _, change := range changes {
		if !slices.Contains(c.area.Departures, change) {
			c.say(progress.Note, "%s", change)
		}
	}
	c.area.Departures = changes
	return err
}

func (c *Compiler) usersPath(path string) string {
	if private := c.description.Copy; private != nil {
		return private.Original(path)
	}
	return path
}

// failedRuns lists the commands that failed in the latest attempt.
func (c *Compiler) failedRuns() []driver.Run {
	return lists.Filter(c.runs, func(run driver.Run) bool { return run.Failed })
}

// unlistedCommands are the GPU compiles that the build has run through custom commands.
func (c *Compiler) unlistedCommands() []cmake.CompileCommand {
	var commands []cmake.CompileCommand
	for _, run := range c.area.SortedRuns() {
		if run.Argv != nil && fsutil.Exists(run.Output) {
			commands = append(commands,
				cmake.CompileCommand{Dir: run.Dir, Source: run.Source, Object: run.Output, Argv: run.Argv})
		}
	}
	return commands
}

// noteChanges puts the driver's warnings into a build's record. It reports whether the project has files that are meant
// for other cards, whose kernels the wanted ones need not run.
func (c *Compiler) noteChanges(r *record.Record) (hasSpecialFiles bool) {
	for _, summary := range c.plan.summarise(c.area) {
		hasSpecialFiles = hasSpecialFiles || summary.Kind == driver.LeftAlone
		if summary.Kind == driver.Doubtful {
			r.Warnings = append(r.Warnings, summary.String())
			c.say(progress.Warning, "%s", summary)
		}
	}
	return hasSpecialFiles
}

func (p Plan) summarise(area *workarea.Area) []driver.Summary {
	return driver.Summarise(area.SortedRuns(), func(path string) string { return fsutil.Shorten(p.Job.Project, path) })
}

// ChangedFlags describes what was changed in the project's flags when the build folder was last built.
func (p Plan) ChangedFlags() []string {
	area, _ := p.Target.Area.Open()
	return append(area.Departures, lists.Map(p.summarise(area), driver.Summary.String)...)
}
