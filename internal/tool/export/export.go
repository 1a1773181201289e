// Package export writes a published build to a folder that runs on other machines.
package export

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/dlls"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/build/workarea"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/internal/state/portable"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Options say what an export holds besides the build.
type Options struct {
	// Runtime adds the SDK's libraries, and Self this program.
	Runtime, Self bool
	// InstallRules lays the folder out with the project's install rules.
	InstallRules bool
	Progress     progress.Func
}

// Write exports a build to dir, which Check must accept.
func Write(ctx context.Context, s pipeline.Shipment, dir string, o Options) (portable.Description, error) {
	o.Progress.Say(progress.Started, "export")
	// Two exports to one folder would share the staging folder.
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return portable.Description{}, unwritable(err)
	}
	defer fsutil.RemoveEmpty(dir)
	unlock, err := fsutil.Lock(ctx, dir, func() { o.Progress.Say(progress.Note, "waiting for another export") })
	if err != nil {
		return portable.Description{}, err
	}
	defer unlock()
	staging := filepath.Join(dir, stagingName)
	fsutil.Discard(staging)
	if err := os.Mkdir(staging, 0o777); err != nil {
		return portable.Description{}, unwritable(err)
	}
	defer fsutil.Discard(staging)

	written, err := stage(ctx, s, staging, o)
	if err != nil {
		return portable.Description{}, err
	}
	for _, warning := range warnings(s, written, o) {
		o.Progress.Say(progress.Warning, "%s", warning)
	}
	return written.Description, replace(dir, filepath.Join(staging, "new"), written.Description, s.Project.Dir)
}

// stage writes the export to the folder "new" in staging.
func stage(ctx context.Context, s pipeline.Shipment, staging string, o Options) (portable.Written, error) {
	options := portable.Options{Alone: true, BuiltAt: s.BuiltAt, AskedAt: s.AskedAt}
	var err error
	if o.InstallRules {
		options.Installed, err = install(ctx, s, filepath.Join(staging, "installed"), o.Progress)
	}
	// The tests may change what they run on, so they get a copy of their own.
	if err == nil && len(s.Build.Provenance.Tests) > 0 {
		err = try(ctx, s, filepath.Join(staging, "trial"), options)
	}
	if err == nil && o.Self {
		var self string
		self, err = os.Executable()
		options.Extras = map[string]string{proc.Program("gpusetup"): self}
	}
	if err != nil {
		return portable.Written{}, err
	}
	if o.Runtime {
		options.Runtime, options.Bundle = portable.RuntimeOf(s.Build, s.Site.Env), true
	}
	return portable.Write(s.Build, filepath.Join(staging, "new"), options)
}

func try(ctx context.Context, s pipeline.Shipment, dir string, options portable.Options) error {
	defer fsutil.Discard(dir)
	if _, err := portable.Write(s.Build, dir, options); err != nil {
		return err
	}
	err := s.TryExport(ctx, dir)
	if failure, ok := errors.AsType[*problem.Error](err); ok {
		failure.Cause = "the exported engine does not work without its project: " + failure.Cause
		return failure.WithFix("list the files that it reads under `publish`, as in {source}/data")
	}
	return err
}

func warnings(s pipeline.Shipment, written portable.Written, o Options) []string {
	all := written.Warnings

	// A library that this machine finds only through the build's run path is one that few others will find.
	finder, ofSDK := dlls.NewFinder(s.Site.Env.Without(proc.LibraryPath())), portable.RuntimeOf(s.Build, s.Site.Env)
	var runtime, others []string
	for _, library := range written.Needs.Libraries {
		if slices.ContainsFunc(ofSDK, func(other portable.Library) bool { return other.Name == library.Name }) {
			runtime = append(runtime, library.Name)
		} else if path, _ := finder.Find(library); path == "" {
			others = append(others, library.Name)
		}
	}
	if len(runtime) > 0 && !o.Runtime {
		all = append(all, "the other machine needs "+prose.Some(runtime)+" from the SDK; --with-runtime adds that")
	}
	if len(others) > 0 {
		all = append(all, prose.Some(others)+" is in none of the system's directories; "+
			"the other machine needs it in one, or in "+proc.LibraryPath())
	}
	return all
}

// install runs the project's install rules within dir, and returns the folder that they have filled.
func install(ctx context.Context, s pipeline.Shipment, dir string, report progress.Func) (string, error) {
	const prefix = "/gpusetup-export"
	command := s.Build.Provenance.Export.Install
	switch {
	case command == nil:
		return "", problem.New(problem.Usage, "no-install-rules",
			"--install-rules needs a CMake build that was compiled here, since only that keeps within the directory").
			WithFix("leave out --install-rules, and list further files under `publish`")
	case !workarea.Matches(s.Build):
		return "", problem.New(problem.Usage, "no-install-rules",
			"the build directory is no longer as this build left it").
			WithFix("run gpusetup clean, then export again")
	}
	var output strings.Builder
	env := s.Site.Env.Without("CMAKE_INSTALL_MODE").With("DESTDIR", dir)
	if err := (proc.Command{Argv: append(slices.Clip(command), prefix), Env: env}).Run(ctx, &output); err != nil {
		lines := strings.Split(strings.TrimSpace(s.Site.Secrets.Hide(output.String())), "\n")
		failure := problem.New(problem.Build, "install-rules-failed", "the project's install rules failed: %v", err).
			WithFix("build all that they install, by listing it under `targets`; or leave out --install-rules")
		failure.Evidence = strings.Join(lines[max(0, len(lines)-6):], "\n")
		return "", failure
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if "/"+entry.Name() != prefix {
			report.Say(progress.Warning, "left out what the install rules put in /%s, outside the prefix", entry.Name())
		}
	}
	if !fsutil.IsDir(dir + prefix) {
		return "", problem.New(problem.Usage, "no-install-rules", "the project's install rules install nothing").
			WithFix("leave out --install-rules")
	}
	return dir + prefix, nil
}
