// Command gpusetup builds a GPU engine for this machine, verifies it, and rebuilds it when it is stale.
package main

import (
	"context"
	"errors"
	"os"
	"runtime/debug"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/cli/cmdline"
	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// version is set by the linker in a release.
var version string

const description = `Flags go before or after a command's arguments. A flag wins over its GPUSETUP_* variable.
Results go to stdout, and progress and failures to stderr.
Building a project runs its code; detect, status, explain and inspect run none of it.

Examples:
   gpusetup build
   gpusetup run -- --port 8080
   gpusetup help build`

func main() {
	cli.FlagStringer = cmdline.FlagHelp
	c := &console{stdin: os.Stdin, stdout: os.Stdout, printer: &ui.Printer{Out: os.Stderr, Env: os.Environ()}}
	os.Exit(c.execute(os.Args[1:]))
}

func (c *console) commands() []*cli.Command {
	return []*cli.Command{
		c.buildCommand(),
		c.runCommand(),
		c.execCommand(),
		c.statusCommand(),
		c.planCommand(),
		c.targetsCommand(),
		c.detectCommand(),
		c.testCommand(),
		c.watchCommand(),
		c.doctorCommand(),
		c.explainCommand(),
		c.inspectCommand(),
		c.initCommand(),
		c.pinCommand(),
		c.profilesCommand(),
		c.matrixCommand(),
		c.exportCommand(),
		c.packCommand(),
		c.envCommand(),
		c.rollbackCommand(),
		c.cleanCommand(),
		c.completionCommand(),
		c.completeCommand(),
		c.manCommand(),
		c.inferCommand(),
	}
}

// commandsFor returns the commands needed to parse words. If the first word is "run" it returns only that command,
// so that starting an engine does not pay for constructing the flags of all the others.
func (c *console) commandsFor(words []string) []*cli.Command {
	if len(words) > 0 && words[0] == "run" {
		// This raises the first collection from 4 MB to 8 MB, so a fresh start of a large project needs none.
		debug.SetGCPercent(200)
		return []*cli.Command{c.runCommand()}
	}
	return c.commands()
}

func (c *console) app(commands []*cli.Command) *cli.App {
	app := &cli.App{
		Name:            "gpusetup",
		Usage:           "build a GPU engine for this machine, prove it, and keep it fresh",
		UsageText:       "gpusetup COMMAND [FLAGS]",
		HelpName:        "gpusetup",
		Description:     description,
		Version:         releaseVersion(),
		HideVersion:     true,
		HideHelpCommand: true,
		Flags: []cli.Flag{
			// The library's built-in version flag would take -v, which means --verbose everywhere else.
			&cli.BoolFlag{Name: "version", Usage: "print the version", DisableDefaultText: true},
			&cli.BoolFlag{Name: "json", Hidden: true},
		},
		Commands:                  commands,
		Writer:                    c.stdout,
		ErrWriter:                 c.printer.Out,
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError,
		ExitErrHandler:            func(*cli.Context, error) {},
		Action:                    c.withoutCommand,
	}
	c.finishCommands(app.Commands)
	return app
}

// finishCommands adds the shared output flags and hooks to every command and subcommand.
func (c *console) finishCommands(commands []*cli.Command) {
	for _, command := range commands {
		command.Flags = append(command.Flags, outputFlags()...)
		command.Before, command.OnUsageError, command.HideHelpCommand = c.setUp, usageError, true
		command.Args = command.Name == "run" || command.Name == "exec"
		c.finishCommands(command.Subcommands)
	}
}

func (c *console) withoutCommand(ctx *cli.Context) error {
	switch {
	case ctx.Args().Present():
		return unknownCommand(ctx)
	case ctx.Bool("version"):
		return c.answer(&struct {
			header
			Version string `json:"version"`
		}{Version: ctx.App.Version}, nil, func() { c.println("gpusetup %s", ctx.App.Version) })
	case c.json:
		return noCommand(ctx)
	}
	return cli.ShowAppHelp(ctx)
}

// execute runs one command line, and returns its exit code.
func (c *console) execute(words []string) int {
	app := c.app(c.commandsFor(words))
	line := cmdline.Parse(app, words)
	c.json = line.Switch("json", os.Getenv(variableOf("json")))

	ctx := newInterruptible()
	err := app.RunContext(ctx, append([]string{app.Name}, line.Normalise()...))
	c.printer.Close()

	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if signalled, ok := errors.AsType[interruption](context.Cause(ctx)); ok {
		c.report(problem.New(problem.Build, "interrupted", "interrupted; any published build is untouched"))
		return 128 + int(signalled)
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errNo):
		return 1
	}
	failure := problem.From(err, problem.Usage)
	c.report(failure)
	if line.Name() == "run" {
		return exitCannotStart
	}
	return int(failure.Kind)
}

func releaseVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "unknown"
}
