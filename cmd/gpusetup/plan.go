package main

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/shell"
	"github.com/gpusetup/gpusetup/pkg/engine"
)

func (c *console) planCommand() *cli.Command {
	return &cli.Command{
		Name:  "plan",
		Usage: "show the toolchain, the exact commands and the origin of every setting",
		Description: `It builds nothing. Its output is a script that can be pasted into a shell.

Example:
   gpusetup plan --arch sm_90`,
		Flags:  buildFlags(shellFlag()),
		Action: c.plan,
	}
}

func (c *console) plan(ctx *cli.Context) error {
	o, err := c.options(ctx)
	if err != nil {
		return err
	}
	dialect, err := shell.Parse(ctx.String("shell"))
	if err != nil {
		return err
	}
	plan, err := engine.MakePlan(ctx.Context, o)
	if err != nil {
		return err
	}
	doc := &struct {
		header
		engine.Plan
	}{Plan: plan}
	return c.answer(doc, nil, func() { c.printPlan(plan, dialect) })
}

func (c *console) printPlan(plan engine.Plan, dialect shell.Dialect) {
	comment := func(text, reason string) {
		if reason != "" {
			text += "  (" + reason + ")"
		}
		c.println("%s", dialect.Comment(text))
	}
	for _, choice := range plan.Choices {
		comment(fmt.Sprintf("%-17s %s", choice.Name+":", choice.Value), choice.Reason)
	}
	c.println("")
	for _, define := range plan.Defines {
		comment(define.Name+"="+define.Value, define.Origin)
	}
	c.println("")
	for _, line := range dialect.Exports(plan.SetEnv, plan.UnsetEnv) {
		c.println("%s", line)
	}
	for _, command := range plan.Commands {
		if command.Dir != "" {
			c.println("%s", dialect.ChangeDir(command.Dir))
		}
		c.println("%s", dialect.Line(command.Argv))
	}
}
