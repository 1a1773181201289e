package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/record"
)

func (c *console) buildCommand() *cli.Command {
	return &cli.Command{
		Name:  "build",
		Usage: "detect, configure, compile, verify, test and publish the engine",
		Description: `With nothing changed it says so and does nothing. It keeps no earlier flag without --again.

Examples:
   gpusetup build
   gpusetup build --install
   gpusetup build --again --build-type Debug
   gpusetup build --target server --target quantize
   gpusetup build -C path/to/engine --arch gfx1030,gfx90a -D BUILD_TESTING=OFF`,
		Flags: buildFlags(againFlag(), requireSmokeFlag(), noSmokeFlag(),
			switchFlag("timings", "show the slowest steps and the use of the cores, and write a trace"),
			switchFlag("install", "install a missing SDK, compiler or tool, after asking; never a driver"),
			yesFlag(), noRootFlag()),
		Action: func(ctx *cli.Context) error {
			result := engine.Result{Outcome: engine.Failed}
			o, err := c.options(ctx)
			if err == nil {
				result, err = c.build(ctx, o)
			}
			return c.answer(buildDocumentOf(result), err, func() {
				where := ui.Path(cmp.Or(result.Record.Engine, result.Record.Dir))
				if result.Outcome == engine.Fresh {
					c.println("fresh, nothing has changed: %s", where)
				} else {
					c.println("built: %s", where)
				}
			})
		},
	}
}

func (c *console) build(ctx *cli.Context, o engine.Options) (engine.Result, error) {
	if !ctx.Bool("install") {
		return engine.Build(ctx.Context, o)
	}
	installer := c.installer(ctx)
	installer.Answers = c.stdin
	return installer.Build(ctx.Context, o)
}

func (c *console) installer(ctx *cli.Context) engine.Installer {
	return engine.Installer{Yes: ctx.Bool("yes"), NoRoot: ctx.Bool("no-root"), Out: c.printer.Out}
}

type buildDocument struct {
	header
	Outcome   engine.Outcome `json:"outcome"`
	Backend   gpu.Backend    `json:"backend"`
	Archs     []gpu.Arch     `json:"archs"`
	Engine    string         `json:"engine"`
	WorkDir   string         `json:"work_dir"`
	Smoke     record.Smoke   `json:"smoke"`
	SmokeNote string         `json:"smoke_note"`
	// Build is the content of build.json, and is left out after a failure.
	Build *record.Record `json:"build,omitempty"`
}

func buildDocumentOf(result engine.Result) *buildDocument {
	r := result.Record
	doc := &buildDocument{
		Outcome: result.Outcome, Backend: r.Backend, Archs: orEmpty(r.Archs), Engine: r.Engine, WorkDir: result.WorkDir,
		Smoke: cmp.Or(r.Smoke, record.Skipped), SmokeNote: r.SmokeNote,
	}
	if result.Outcome != engine.Failed {
		doc.Build = &r
	}
	return doc
}
