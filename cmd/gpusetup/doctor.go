package main

import (
	"os"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/internal/tool/doctor"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func (c *console) doctorCommand() *cli.Command {
	return &cli.Command{
		Name:      "doctor",
		Usage:     "check this machine, or a CMake build directory that gpusetup did not make",
		ArgsUsage: "[BUILD_DIR]",
		Description: `It exits 1 if it finds a problem. Only --fix changes anything.

Examples:
   gpusetup doctor
   gpusetup doctor --report > report.md
   gpusetup doctor build --fix`,
		Flags: []cli.Flag{
			&cli.BoolFlag{
				Name: "fix", Usage: "repair BUILD_DIR in place, and keep its other settings", DisableDefaultText: true,
			},
			switchFlag("report", "write Markdown for a bug report, without user name, home, host name or GPU UUIDs"),
			textFlag("dir", "take the profiles of the project in `DIR`", "C"),
			textFlag("backend", "check for `NAME` alone: cuda, hip or cpu"),
			listFlag("arch", "check for the architectures in `LIST`, not for this machine's GPUs"),
			textFlag("sdk", "check the CUDA or ROCm install in `DIR` alone"),
			textFlag("host-compiler", "check with the C++ compiler at `PATH` alone"),
			profileFlag(),
			textFlag("root", "check the captured file tree in `DIR` as /, and run nothing"),
		},
		Action: c.doctor,
	}
}

type doctorDocument struct {
	header
	// Findings overrides the header's "diagnoses" field, so that each entry also has a severity.
	Findings []doctor.Finding `json:"diagnoses"`
	Passed   []string         `json:"passed"`
	Fixed    []string         `json:"fixed"`
	Report   string           `json:"report,omitempty"`
}

func (c *console) doctor(ctx *cli.Context) error {
	o, err := c.doctorOptions(ctx)
	if err != nil {
		return err
	}
	report := doctor.Report{Version: ctx.App.Version, Env: o.Env}
	if ctx.Args().Present() {
		report.Result, err = doctor.Folder(ctx.Context, pathArgument(ctx), ctx.Bool("fix"), o)
		if err != nil {
			return err
		}
	}
	if !ctx.Args().Present() || ctx.Bool("report") {
		var checked doctor.Result
		checked, report.Facts, err = doctor.Machine(ctx.Context, o)
		if err != nil {
			return err
		}
		report.Result.Merge(checked)
	}

	result, doc := report.Result, &doctorDocument{}
	if ctx.Bool("report") {
		report.Identity = doctor.OwnIdentity(o.Env)
		result = result.Redacted(report.Identity)
		var checks strings.Builder
		(&ui.Printer{Out: &checks}).Checkup(result)
		doc.Report = report.Markdown(checks.String())
	}
	doc.Findings, doc.Passed, doc.Fixed = orEmpty(result.Findings), orEmpty(result.Passed), orEmpty(result.Fixed)
	if result.Problems() > 0 {
		err = errNo
	}
	return c.answer(doc, err, func() {
		if doc.Report != "" {
			c.println("%s", doc.Report)
			return
		}
		c.results().Checkup(result)
		if err == nil {
			c.println("no problems found")
		}
	})
}

func (c *console) doctorOptions(ctx *cli.Context) (o doctor.Options, err error) {
	if err := wantArgs(ctx, 0, 1); err != nil {
		return o, err
	}
	switch folder := ctx.Args().Present(); {
	case ctx.Bool("fix") && !folder:
		return o, badUsage(ctx, "--fix repairs a build directory, and none is named")
	case ctx.String("root") != "" && folder:
		return o, badUsage(ctx, "--root is for checking a machine, not a build directory")
	}
	flags, err := c.optionsOf(ctx)
	if err != nil {
		return o, err
	}
	request := flags.Request
	o.Options = machine.Options{
		Root: ctx.String("root"), Env: os.Environ(),
		Profile: request.Profile, SDK: request.SDK, HostCompiler: request.HostCompiler,
	}
	if request.Backend != "" {
		o.Backend, err = gpu.ParseBackend(string(request.Backend))
		if err != nil {
			return o, err
		}
	}
	o.Archs = request.Archs
	if len(o.Archs) > 0 {
		if o.Backend != "" && o.Backend != o.Archs[0].Backend() {
			return o, badUsage(ctx, "--arch %s is not for --backend %s", gpu.Join(o.Archs), o.Backend)
		}
		o.Backend = o.Archs[0].Backend()
	}
	if flags.Dir == "" {
		// Ignore the error: the machine can still be checked if the project in the working folder is broken.
		o.ProjectDir, _, _ = manifest.Find(".")
		return o, nil
	}
	o.ProjectDir, _, err = manifest.Find(flags.Dir)
	return o, err
}
