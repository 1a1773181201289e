package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/tool/inspect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func (c *console) inspectCommand() *cli.Command {
	return &cli.Command{
		Name:      "inspect",
		Usage:     "list the GPU code in a binary, wheel or directory, and say whether it runs here",
		ArgsUsage: "FILE",
		Description: `FILE is a program, library or object, a wheel or other zip, or a directory. The libraries that
a program finds beside it or on its run path count too, but not those of the system or of a GPU SDK. Nothing is run.

Examples:
   gpusetup inspect libengine.so
   gpusetup inspect libengine.so --arch sm_120
   gpusetup inspect dist/engine-1.0-py3-none-linux_x86_64.whl`,
		Flags:  []cli.Flag{listFlag("arch", "judge for the architectures in `LIST`, not for this machine's GPUs")},
		Action: c.inspect,
	}
}

type inspectDocument struct {
	header
	Code       []gpu.Code       `json:"code"`
	HasKernels bool             `json:"has_kernels"`
	GPUs       []gpuVerdict     `json:"gpus"`
	Files      []fileCode       `json:"files"`
	SDKFiles   []string         `json:"sdk_files"`
	Unread     []inspect.Unread `json:"unread"`
	summary    []string
}

type fileCode struct {
	Path       string     `json:"path"`
	Code       []gpu.Code `json:"code"`
	HasKernels bool       `json:"has_kernels"`
}

type gpuVerdict struct {
	Name    string   `json:"name"`
	Arch    gpu.Arch `json:"arch"`
	Runs    bool     `json:"runs"`
	Partial bool     `json:"partial"`
	Reason  string   `json:"reason"`
}

func (c *console) inspect(ctx *cli.Context) error {
	doc := &inspectDocument{
		Code: []gpu.Code{}, GPUs: []gpuVerdict{}, Files: []fileCode{}, SDKFiles: []string{}, Unread: []inspect.Unread{},
	}
	return c.answer(doc, c.readCode(ctx, doc), func() {
		for _, code := range doc.Code {
			c.println("%-5s %-16s %s", code.Backend, code.Arch, code.Kind)
		}
		if len(doc.Code) == 0 {
			c.println("no GPU code")
		} else if !doc.HasKernels {
			c.println("no kernels: that code is empty")
		}
		for _, line := range doc.summary {
			c.println("  %s", line)
		}
		for _, verdict := range doc.GPUs {
			answer := "does not run"
			if verdict.Runs {
				answer = "runs"
			} else if verdict.Partial {
				answer = "runs in part"
			}
			c.println("%s on %s: %s", answer, verdict.Name, verdict.Reason)
		}
	})
}

func (c *console) readCode(ctx *cli.Context, doc *inspectDocument) error {
	if err := wantArgs(ctx, 1, 1); err != nil {
		return err
	}
	o, err := c.optionsOf(ctx)
	if err != nil {
		return err
	}
	report, err := inspect.Read(ctx.Context, pathArgument(ctx))
	if err != nil {
		return problem.New(problem.Usage, "unreadable-binary", "%v", err).
			WithFix("name a whole executable, library, object file or wheel, or a directory")
	}
	contents := report.Contents()
	doc.Code, doc.HasKernels, doc.summary = contents.Code(), contents.HasKernels(), report.Summary()
	doc.SDKFiles, doc.Unread = append(doc.SDKFiles, report.SDKFiles...), append(doc.Unread, report.Unread...)
	for _, file := range report.Files {
		doc.Files = append(doc.Files, fileCode{file.Path, file.Code(), file.HasKernels()})
	}
	judge := func(name string, arch gpu.Arch, driverMaxSDK string) {
		verdict := report.Check(arch, driverMaxSDK)
		doc.GPUs = append(doc.GPUs, gpuVerdict{name, arch, verdict.Runs, verdict.Partial, verdict.Reason})
	}
	for _, arch := range o.Request.Archs {
		judge(string(arch), arch, "")
	}
	if len(o.Request.Archs) > 0 || len(doc.Code) == 0 {
		return nil
	}
	hardware := machine.Host(os.Environ()).Hardware(ctx.Context, nil)
	for i, card := range hardware.GPUs {
		if card.Arch != "" {
			gpus := machine.GPUSelection{Hardware: hardware, Backend: card.Backend, InUse: hardware.GPUs[i : i+1]}
			judge(machine.GPUName(card), card.Arch, gpus.Driver().MaxSDK)
		}
	}
	return nil
}
