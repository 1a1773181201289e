package main

import "github.com/urfave/cli/v2"

func (c *console) profilesCommand() *cli.Command {
	return &cli.Command{Name: "profiles", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "profiles is not available yet") }}
}
