package main

import (
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// exitCannotStart is the exit code of run when gpusetup itself fails. It is unlikely to clash with an engine's own
// exit codes, and env and docker run use it in the same way.
const exitCannotStart = 125

func (c *console) runCommand() *cli.Command {
	return &cli.Command{
		Name:      "run",
		Usage:     "rebuild if anything has changed, then become the engine",
		ArgsUsage: "[-- ARGS]",
		Description: `With no build flags it repeats the request of the last build. ` +
			`If a rebuild fails, the last good engine starts.

Examples:
   gpusetup run -- --model llama.gguf --port 8080
   gpusetup run --engine quantize -- llama.gguf
   gpusetup run --under 'gdb --args' -- --self-test
   gpusetup run -C exported/folder`,
		Flags: buildFlags(againFlag(), engineFlag(), requireSmokeFlag(), strictFlag(), noBuildFlag(),
			textFlag("under", "start the engine under `COMMAND`, such as a debugger, a sanitizer or a profiler"),
			installAtStartFlag(), yesFlag(), noRootFlag()),
		Action: func(ctx *cli.Context) error {
			o, err := c.optionsOf(ctx)
			if err != nil {
				return err
			}
			tool, err := toolOf(ctx)
			if err != nil {
				return err
			}
			o.RequireEngine = true
			ready, err := c.ensure(ctx, o)
			if err != nil {
				return err
			}
			// If a signal arrived during the freshness check, do not start the engine: it was meant to stop that too.
			if err := ctx.Err(); err != nil {
				return err
			}
			restoreIgnoredSignals()
			return ready.ExecUnder(tool, ctx.Args().Slice()...)
		},
	}
}

// toolOf returns the words of --under.
func toolOf(ctx *cli.Context) ([]string, error) {
	command := ctx.String("under")
	tool := shell.Split(command)
	if len(tool) == 0 {
		return nil, nil
	}
	// A word that follows an open quote becomes part of the last one.
	if len(shell.Split(command+" next")) == len(tool) {
		return nil, badUsage(ctx, "--under has a quote that is never closed")
	}
	tool[0] = userdir.Expand(tool[0], os.Environ())
	return tool, nil
}

func strictFlag() cli.Flag {
	return switchFlag("strict", "fail if a rebuild fails, in place of using the last good engine")
}

func (c *console) ensure(ctx *cli.Context, o engine.Options) (*engine.Engine, error) {
	ensure := engine.Ensure
	if ctx.Bool("install") {
		ensure = c.installer(ctx).Ensure
	}
	ready, err := ensure(ctx.Context, o)
	c.printer.Close()
	if err == nil && ready.RebuildError != nil {
		c.printer.Problem(problem.From(ready.RebuildError, problem.Build))
		built := ready.Record.Built.Local().Format(time.DateTime)
		if asked := o.Request.BuildType; asked != "" && !strings.EqualFold(asked, ready.Record.BuildType) {
			built += " as " + ready.Record.BuildType
		}
		o.Progress.Say(progress.Warning, "starting the last good engine, built %s, because the rebuild failed", built)
	}
	return ready, err
}
