package main

import (
	"cmp"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/internal/tool/export"
)

func (c *console) exportCommand() *cli.Command {
	return &cli.Command{
		Name:      "export",
		Usage:     "write the engine to a directory that runs on other machines",
		ArgsUsage: "DIR",
		Description: `The directory needs no sources, compiler or SDK, and may be moved.
"gpusetup run -C DIR" starts it.
A stale build is rebuilt first. With no build flags it repeats those of the last build.

Examples:
   gpusetup export out
   gpusetup export --arch all-major --with-runtime --with-gpusetup /opt/engine`,
		Flags: buildFlags(requireSmokeFlag(),
			switchFlag("with-runtime", "add the SDK's libraries that the engine loads, never the driver's"),
			switchFlag("with-gpusetup", "add this program"),
			switchFlag("install-rules", "lay the directory out with the project's CMake install rules")),
		Action: c.export,
	}
}

func (c *console) export(ctx *cli.Context) error {
	session, dir, err := c.shipping(ctx)
	if err == nil {
		err = export.Check(dir)
	}
	if err != nil {
		return err
	}
	doc := &struct {
		header
		Dir    string      `json:"dir"`
		Engine string      `json:"engine"`
		Needs  needs.Needs `json:"needs"`
	}{Dir: dir}
	err = session.Ship(ctx.Context, func(s pipeline.Shipment) error {
		description, err := export.Write(ctx.Context, s, dir, export.Options{
			Runtime: ctx.Bool("with-runtime"), Self: ctx.Bool("with-gpusetup"), InstallRules: ctx.Bool("install-rules"),
			Progress: c.printer.Event,
		})
		doc.Engine, doc.Needs = description.Artifact(dir, dir).Engine, description.Needs
		return err
	})
	if err != nil {
		return err
	}
	return c.answer(doc, nil, func() {
		c.println("exported: %s", ui.Path(cmp.Or(doc.Engine, dir)))
		c.printNeeds(doc.Needs)
	})
}

// shipping opens the project for a command whose argument is the folder to write.
func (c *console) shipping(ctx *cli.Context) (_ *pipeline.Session, dir string, _ error) {
	o, err := c.optionsOf(ctx)
	if err := cmp.Or(wantArgs(ctx, 1, 1), err); err != nil {
		return nil, "", err
	}
	if pathArgument(ctx) == "" {
		return nil, "", badUsage(ctx, "the directory's name is empty")
	}
	session, err := pipeline.Open(pipeline.Options(o))
	return session, fsutil.RealPath(pathArgument(ctx)), err
}

func (c *console) printNeeds(n needs.Needs) {
	for _, line := range n.Lines() {
		c.println("  needs %s", line)
	}
}
