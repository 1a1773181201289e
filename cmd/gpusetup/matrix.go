package main

import "github.com/urfave/cli/v2"

func (c *console) matrixCommand() *cli.Command {
	return &cli.Command{Name: "matrix", Hidden: true, Action: func(ctx *cli.Context) error { return badUsage(ctx, "matrix is not available yet") }}
}
