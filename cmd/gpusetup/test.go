package main

import (
	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/pkg/engine"
)

func (c *console) testCommand() *cli.Command {
	return &cli.Command{
		Name:  "test",
		Usage: "run the smoke tests again, on the published build",
		Description: `Example:
   gpusetup test --gpu 1 --require-smoke`,
		Flags: buildFlags(requireSmokeFlag()),
		Action: func(ctx *cli.Context) error {
			result := engine.Result{Outcome: engine.Failed}
			o, err := c.options(ctx)
			if err == nil {
				result, err = engine.Test(ctx.Context, o)
			}
			return c.answer(buildDocumentOf(result), err, func() { c.println("%s", result.Record.Smoke) })
		},
	}
}
