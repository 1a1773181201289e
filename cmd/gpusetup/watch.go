package main

import (
	"context"
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func (c *console) watchCommand() *cli.Command {
	return &cli.Command{
		Name:  "watch",
		Usage: "rebuild and test whenever a file is saved",
		Description: `Each round is a test --ensure, and prints one result. ` +
			`With no build flags it repeats the request of the last build. Ctrl-C ends it.

Examples:
   gpusetup watch
   gpusetup watch --filter attention
   gpusetup watch --arch sm_90 --no-smoke`,
		Flags: buildFlags(againFlag(), requireSmokeFlag(), filterFlag(), noSmokeFlag()),
		Action: func(ctx *cli.Context) error {
			c.streaming = true
			o, err := c.options(ctx)
			if err != nil {
				return err
			}
			if o.NoSmoke && o.TestFilter != "" {
				return badUsage(ctx, "--no-smoke runs no tests, so there are none for --filter to pick")
			}
			err = pipeline.Watch(ctx.Context, pipeline.Options(o), c.showRound)
			// A signal is the usual way to end a watch, and no failure to report.
			if signalled, ok := errors.AsType[interruption](context.Cause(ctx.Context)); ok {
				return exitStatus(128 + int(signalled))
			}
			return err
		},
	}
}

func (c *console) showRound(round pipeline.Result, err error) {
	result := engine.Result{Outcome: engine.Outcome(round.Outcome), Record: round.Record, WorkDir: round.WorkDir}
	err = c.answer(buildDocumentOf(result), err, func() { c.println("%s", result.Record.Smoke) })
	if err == nil {
		return
	}
	c.report(problem.From(err, problem.Build))
	c.pending = nil
	if !c.json {
		c.println("failed")
	}
}
