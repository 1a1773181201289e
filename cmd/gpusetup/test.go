package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/pkg/engine"
)

func (c *console) testCommand() *cli.Command {
	return &cli.Command{
		Name:  "test",
		Usage: "run the smoke tests again, on the published build",
		Description: `It tests the engine as it was last built. With --ensure it first rebuilds one that is stale.

Examples:
   gpusetup test --ensure --filter attention
   gpusetup test --gpu 1 --require-smoke`,
		Flags: buildFlags(againFlag(), requireSmokeFlag(),
			// GPUSETUP_ENSURE belongs to env, and must not make a test compile anything.
			&cli.BoolFlag{Name: "ensure", Usage: "rebuild first if anything has changed", DisableDefaultText: true},
			filterFlag()),
		Action: func(ctx *cli.Context) error {
			result := engine.Result{Outcome: engine.Failed}
			o, err := c.options(ctx)
			o.EnsureFresh = ctx.Bool("ensure")
			if err == nil {
				result, err = engine.Test(ctx.Context, o)
			}
			return c.answer(buildDocumentOf(result), err, func() { c.println("%s", result.Record.Smoke) })
		},
	}
}
