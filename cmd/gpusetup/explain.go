package main

import "github.com/urfave/cli/v2"

func (c *console) explainCommand() *cli.Command {
	return &cli.Command{Name: "explain", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "explain is not available yet") }}
}
