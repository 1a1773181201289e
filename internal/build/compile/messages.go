package compile

import (
	"cmp"
	"fmt"
	"os"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/build/messages"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
	"github.com/gpusetup/gpusetup/internal/diagnose"
)

// messagesLog holds what the successful compiles of the last build printed. The compile log is not enough, since each
// attempt starts it again.
func (c *Compiler) messagesLog() string { return c.plan.Target.Area.Log("warnings") }

// collectMessages adds what some commands printed to the build's summary and to its log.
func (c *Compiler) collectMessages(runs []driver.Run) {
	job := c.plan.Job
	if c.messages == nil {
		c.messages = messages.NewSummary(job.Project, c.plan.Target.Project.Store.Dir)
	}
	// A build that only links leaves the warnings of the last one that compiled.
	if !c.hasCompiled && slices.ContainsFunc(runs, func(run driver.Run) bool { return run.Source != "" }) {
		c.hasCompiled = true
		_ = fsutil.Remove(c.area.LogDir(), c.messagesLog())
	}
	for _, run := range runs {
		printed := run.Printed()
		if printed == "" {
			continue
		}
		printed = withAbsolutePaths(diagnose.Plain(printed), run.Dir)
		printed = c.plan.Secrets().Hide(c.usersPath(job.Support.Real(printed)))
		compile := messages.Compile{
			Dir: c.usersPath(job.Support.Real(run.Dir)), Source: c.usersPath(run.Source), Output: run.Output,
			Printed: printed,
		}
		c.messages.Add(compile)
		if log, err := os.OpenFile(c.messagesLog(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
			fmt.Fprintf(log, "== %s\n%s\n", cmp.Or(compile.Source, compile.Output), printed)
			log.Close()
		}
	}
}

// showMessages is called after a failure too, since the next build will not compile the same files again.
func (c *Compiler) showMessages() {
	if c.messages != nil {
		c.messages.Show(c.plan.options.Progress, c.messagesLog())
		c.messages = nil
	}
}
