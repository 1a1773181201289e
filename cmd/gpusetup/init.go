package main

import "github.com/urfave/cli/v2"

func (c *console) initCommand() *cli.Command {
	return &cli.Command{Name: "init", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "init is not available yet") }}
}
