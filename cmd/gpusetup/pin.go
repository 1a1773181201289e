package main

import "github.com/urfave/cli/v2"

func (c *console) pinCommand() *cli.Command {
	return &cli.Command{Name: "pin", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "pin is not available yet") }}
}
