package main

import "github.com/urfave/cli/v2"

func (c *console) doctorCommand() *cli.Command {
	return &cli.Command{Name: "doctor", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "doctor is not available yet") }}
}
