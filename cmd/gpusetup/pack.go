package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/build/prebuilt"
	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/tool/pack"
	"github.com/gpusetup/gpusetup/pkg/record"
)

func (c *console) packCommand() *cli.Command {
	return &cli.Command{
		Name:      "pack",
		Usage:     "add the engine to a signed directory of prebuilt engines",
		ArgsUsage: "DIR",
		Description: `Any web server or release page can serve the directory.
"prebuilt" in the manifest points to it.
A stale build is compiled first. With no build flags it repeats those of the last build.
The password of an encrypted key is asked for, or read from GPUSETUP_KEY_PASSWORD.

Examples:
   gpusetup pack --key release.key dist
   gpusetup pack --arch all-major --variant cuda12 --key release.key dist`,
		Flags:  without(buildFlags(append(signingFlags(), requireSmokeFlag())...), "prebuilt"),
		Action: c.pack,
	}
}

func signingFlags() []cli.Flag {
	return []cli.Flag{
		textFlag("key", "sign the index with the minisign secret key in `FILE`"),
		switchFlag("no-runtime", "leave out the SDK's libraries, so that users must have them"),
	}
}

// packFolder reads the key, and checks that the folder can be added to.
func (c *console) packFolder(ctx *cli.Context, dir string, p project.Project) (pack.Folder, error) {
	if ctx.String("key") == "" {
		return pack.Folder{}, badUsage(ctx, "packing needs --key").
			WithFix("make one with: minisign -G -p key.pub -s FILE")
	}
	var ask func() (string, error)
	if keyboard := int(os.Stdin.Fd()); term.IsTerminal(keyboard) {
		ask = func() (string, error) { return c.askPassword(ctx.Context, keyboard) }
	}
	key, err := pack.LoadKey(ctx.String("key"), os.Environ(), ask)
	if err != nil {
		return pack.Folder{}, err
	}
	folder := pack.Folder{Dir: dir, Key: key, Progress: c.printer.Event}
	return folder, folder.Check(p)
}

// askPassword reads a password without echo. An interrupt ends the wait, and leaves the terminal as it was.
func (c *console) askPassword(ctx context.Context, keyboard int) (string, error) {
	before, err := term.GetState(keyboard)
	if err != nil {
		return "", err
	}
	fmt.Fprint(c.printer.Out, "the key's password: ")
	defer fmt.Fprintln(c.printer.Out)
	typed := make(chan string, 1)
	go func() {
		password, _ := term.ReadPassword(keyboard)
		typed <- string(password)
	}()
	select {
	case password := <-typed:
		return password, nil
	case <-ctx.Done():
		return "", errors.Join(ctx.Err(), term.Restore(keyboard, before))
	}
}

func (c *console) pack(ctx *cli.Context) error {
	session, dir, err := c.shipping(ctx)
	if err != nil {
		return err
	}
	folder, err := c.packFolder(ctx, dir, session.Project())
	if err != nil {
		return err
	}
	// Only a compile shows which sources an engine was made from.
	session.Request.Prebuilt = record.PrebuiltNever
	var entry prebuilt.Entry
	err = session.Ship(ctx.Context, func(s pipeline.Shipment) (err error) {
		entry, err = folder.Add(ctx.Context, s, !ctx.Bool("no-runtime"))
		return err
	})
	if err != nil {
		return err
	}
	doc := &struct {
		header
		Dir   string      `json:"dir"`
		Name  string      `json:"name"`
		Files []string    `json:"files"`
		Needs needs.Needs `json:"needs"`
	}{Dir: dir, Name: entry.Name, Needs: entry.Needs}
	doc.Files = lists.Map(entry.Blobs(), func(blob prebuilt.Blob) string { return blob.Name })
	doc.Files = append(doc.Files, prebuilt.IndexName, prebuilt.SignatureName)
	return c.answer(doc, nil, func() {
		c.println("packed: %s (%s)", ui.Path(filepath.Join(dir, entry.Archive.Name)), prose.Bytes(entry.Archive.Size))
		for _, library := range entry.Runtime {
			if library.Archive.Name == "" {
				c.println("  needs %s %s or later", library.Name, library.Version)
			} else {
				c.println("  with %s (%s)", library.Archive.Name, prose.Bytes(library.Archive.Size))
			}
		}
		c.printNeeds(entry.Needs)
	})
}
