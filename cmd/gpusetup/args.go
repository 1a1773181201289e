package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/yamlfile"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// normalise rewrites a command line as the flag parser needs it: the command, its flags, then its arguments.
// It also splits -DKEY=VALUE and -j8, as people know them from CMake and Make.
func normalise(app *cli.App, args []string) (name string, normal []string) {
	var path, flags, rest []string
	commands := app.Commands
	var command *cli.Command
	for i := 1; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case len(arg) > 2 && slices.Contains([]string{"-D", "-j", "-C"}, arg[:2]) && arg[2] != '=' && arg != "-json" && arg != "-jobs":
			flags = append(flags, arg[:2], arg[2:])
		case len(arg) > 1 && arg[0] == '-':
			if flags = append(flags, arg); takesValue(app.Commands, arg) {
				if i++; i == len(args) {
					// With the arguments after it, the flag would take one of those for its value.
					return firstOr(path), slices.Concat(args[:1], path, flags)
				}
				flags = append(flags, args[i])
			}
		case len(rest) == 0 && find(commands, arg) != nil:
			command = find(commands, arg)
			path, commands = append(path, arg), command.Subcommands
		case command == nil:
			return "", args
		case command.Name == "run":
			rest, i = args[i:], len(args)
		default:
			rest = append(rest, arg)
		}
	}
	if len(rest) > 0 {
		flags = append(flags, "--")
	}
	return firstOr(path), slices.Concat(args[:1], path, flags, rest)
}

func firstOr(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[0]
}

func find(commands []*cli.Command, name string) *cli.Command {
	if i := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(name) }); i >= 0 {
		return commands[i]
	}
	return nil
}

// takesValue asks every command, since the flag may come before the command's name. One name has one type throughout.
func takesValue(commands []*cli.Command, arg string) bool {
	return slices.ContainsFunc(commands, func(command *cli.Command) bool {
		return takesValue(command.Subcommands, arg) || slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
			documented, ok := flag.(cli.DocGenerationFlag)
			return ok && documented.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(arg, "-"))
		})
	})
}

// flagsPart is what comes before the arguments.
func flagsPart(args []string) []string {
	if i := slices.Index(args, "--"); i >= 0 {
		return args[:i]
	}
	return args
}

func usageError(ctx *cli.Context, err error, _ bool) error {
	failure := badUsage(ctx, "%v", err)
	if unknown, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: -"); ok {
		var names []string
		for _, flag := range ctx.Command.Flags {
			names = append(names, flag.Names()[0])
		}
		failure.Cause = "unknown flag --" + unknown
		if nearest := yamlfile.Nearest(unknown, names); nearest != "" {
			failure.Fix = "did you mean --" + nearest + "?"
		} else if ctx.Command.Name == "run" {
			failure.Fix = "put the engine's arguments after --, as in: gpusetup run -- --" + unknown
		}
	}
	return failure
}

func badUsage(ctx *cli.Context, format string, args ...any) *problem.Error {
	return problem.New(problem.Usage, "bad-usage", "%s", fmt.Sprintf(format, args...)).WithFix("see: %s --help", ctx.Command.HelpName)
}

func unknownCommand(ctx *cli.Context) error {
	if !ctx.Args().Present() {
		return cli.ShowAppHelp(ctx)
	}
	var names []string
	for _, command := range ctx.App.Commands {
		names = append(names, command.Name)
	}
	failure := badUsage(ctx, "unknown command %q", ctx.Args().First())
	if nearest := yamlfile.Nearest(ctx.Args().First(), names); nearest != "" {
		failure.Fix = "did you mean: gpusetup " + nearest
	}
	return failure
}

// wantArgs checks the number of a command's arguments.
func wantArgs(ctx *cli.Context, least, most int) error {
	switch n := ctx.NArg(); {
	case n < least:
		return badUsage(ctx, "%s needs %s", ctx.Command.Name, ctx.Command.ArgsUsage)
	case n > most:
		return badUsage(ctx, "unexpected argument %q", ctx.Args().Get(most))
	}
	return nil
}
