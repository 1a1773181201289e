package portable

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/artifact/stage"
	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Options say how to write a build.
type Options struct {
	// Alone is set if the folder will be used without the project. It then gets the project's files that tests name.
	Alone bool
	// Installed is a folder that the project's install rules have filled, or "". The result has its layout.
	Installed string
	// Runtime are the libraries that will come with the engine. Bundle puts them in the folder.
	Runtime []Library
	Bundle  bool
	// BuiltAt is when the user last had the engine built, or zero, and AskedAt when they asked for it to be shipped.
	// A file that appeared in the project in between may be the engine's own.
	BuiltAt, AskedAt time.Time
	// Extras maps the names of further files to their paths.
	Extras map[string]string
}

// Written is the result of Write.
type Written struct {
	Description
	Warnings []string
	// LeftOut names the smoke tests that could not run elsewhere.
	LeftOut []string
}

type writer struct {
	Options
	Written
	build *store.Build
	dir   string
	// moved maps a published file that the install rules put elsewhere to its new name.
	moved map[string]string
}

// Write copies a build into dir, which must be empty and gpusetup's own. It takes only the files that were published.
func Write(build *store.Build, dir string, o Options) (Written, error) {
	w := &writer{Options: o, build: build, dir: dir, moved: map[string]string{}}
	w.Version, w.AllowPartialArchs = statefile.Version, build.Provenance.Loading.AllowPartialArchs
	steps := []func() error{w.addInstalled, w.addPublished, w.addExtras, w.describe, w.checkPrivate, w.relink, w.seal}
	for _, step := range steps {
		if err := step(); err != nil {
			return Written{}, err
		}
	}
	return w.Written, nil
}

func (w *writer) path(name string) string { return filepath.Join(w.dir, name) }

func (w *writer) has(name string) bool {
	_, err := os.Lstat(w.path(name))
	return err == nil
}

// note lists a file that has been put in the folder. seal measures it.
func (w *writer) note(name string, kind store.Kind, extra bool) {
	w.Files = append(w.Files, File{Name: filepath.ToSlash(name), Kind: kind, Extra: extra})
}

func (w *writer) isTool(name string) bool {
	return slices.Contains(w.build.Provenance.Loading.Tools, name)
}

func (w *writer) addPublished() error {
	from := w.build.Provenance
	for _, file := range from.Files {
		isUnwanted := w.Installed != "" && w.isTool(file.Name) && !w.isTested(file.Name)
		if file.Kind == store.Leftover || w.moved[file.Name] != "" || isUnwanted || w.has(file.Name) {
			continue
		}
		copied, err := w.build.CopyAsPublished(file, w.path(file.Name), from.WorkDir, from.Export.Source, from.Project)
		if err != nil {
			return err
		}
		if !copied {
			return problem.New(problem.Check, "published-file-altered",
				"the engine or a test has changed %s, and the published version is gone", file.Name).
				WithFix("build in a new state directory, as with --state-dir, and do not start that engine first")
		}
		w.note(file.Name, file.Kind, false)
		if w.isTool(file.Name) {
			w.Tools = append(w.Tools, filepath.ToSlash(file.Name))
		}
	}
	return nil
}

// isTested reports whether a smoke test names a published file, or may load it.
func (w *writer) isTested(name string) bool {
	path := filepath.Join(w.build.Dir, name)
	return !stage.IsProgramFile(path) || slices.ContainsFunc(w.build.Provenance.Tests, func(test smoke.Test) bool {
		return strings.Contains(strings.Join(test.Argv, " "), path)
	})
}

func (w *writer) addExtras() error {
	extras := map[string]string{}
	maps.Copy(extras, w.Extras)
	if loader := filepath.Join(w.build.Dir, store.LoaderName()); fsutil.Exists(loader) {
		extras[store.LoaderName()] = loader
	}
	for _, library := range w.Runtime {
		for name, path := range library.Files {
			if w.Bundle {
				extras[runtimeName+"/"+name] = path
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extras)) {
		if w.has(name) {
			return taken(name)
		}
		if err := fsutil.Copy(extras[name], w.path(name)); err != nil {
			return err
		}
		w.note(name, store.Binary, true)
	}
	return nil
}

func taken(name string) error {
	return problem.New(problem.Usage, "export-name-taken",
		"the build has a file %s, and gpusetup needs that name", name).
		WithFix("rename the file in the project")
}

// seal measures the files and what they need, and saves the description.
func (w *writer) seal() error {
	if w.has(FileName) {
		return taken(FileName)
	}
	slices.SortFunc(w.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	for i := range w.Files {
		file := &w.Files[i]
		info, err := os.Lstat(w.path(file.Name))
		if err != nil {
			return err
		}
		if info.Mode().IsRegular() {
			file.Size = info.Size()
		}
		file.Sum = store.SumOf(w.path(file.Name))
	}
	var brought []string
	for _, library := range w.Runtime {
		brought = slices.AppendSeq(brought, maps.Values(library.Files))
	}
	cpu := detect.CPU{Arch: w.build.Provenance.CPU.Arch, Features: w.build.Provenance.Export.CPUFeatures}
	w.Needs = needs.Measure(w.Artifact(w.dir, w.dir), cpu, brought)
	if w.build.Backend != gpu.CPU && len(w.Needs.Archs) == 0 {
		return problem.New(problem.Check, verify.IDNoGPUCode, "the exported files hold none of the build's kernels").
			WithFix("install the file that has them, or leave out --install-rules")
	}
	w.warnOfLimits()
	return statefile.Write(w.path(FileName), w.Description)
}

func (w *writer) warn(format string, args ...any) {
	w.Warnings = append(w.Warnings, fmt.Sprintf(format, args...))
}

// warnOfLimits says what may not work on another machine as it does here.
func (w *writer) warnOfLimits() {
	from := w.build.Provenance
	if from.Export.Native {
		w.warn("the build is tuned for this machine's CPU (-march=native), so it needs all of that CPU's features; " +
			"turn that off in the manifest to serve older ones")
	}
	if macros := from.Export.PathMacros; len(macros) > 0 {
		w.warn("the build compiles this machine's paths in, as %s; "+
			"the engine will find nothing there on another machine", prose.Some(macros))
	}
	if left := slices.Sorted(maps.Keys(from.Delivered)); len(left) > 0 {
		names := lists.Map(left, func(path string) string { return fsutil.Shorten(from.Project, path) })
		w.warn("the build leaves %s among the sources, where another machine will not have it; "+
			"if the engine needs that, list it under `publish` and read it from beside the engine", prose.Some(names))
	}
	if len(w.LeftOut) > 0 {
		w.warn("left out the smoke tests that need the build directory or the SDK: %s", prose.Some(w.LeftOut))
	}
}
