package portable

import (
	"cmp"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gpusetup/gpusetup/internal/artifact"
	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// largestTestFile keeps a model that a test names out of an export.
const largestTestFile = 64 << 20

// describe fills in the record, the variables and the tests, with tokens in place of this machine's paths.
func (w *writer) describe() error {
	a := w.build.Artifact()
	a.Tests = nil
	for _, test := range w.build.Provenance.Tests {
		if test.InBuildFolder || slices.ContainsFunc(test.Argv, w.needsBuilder) {
			w.LeftOut = append(w.LeftOut, test.Name)
			continue
		}
		if err := w.addTestFiles(test); err != nil {
			return err
		}
		a.Tests = append(a.Tests, test)
	}
	w.dropVariables(&a)
	w.keepWhatIsThere(&a.Record)
	a = a.WithPaths(w.withTokens)
	w.Build, w.Env, w.Tests = a.Record, a.Env, a.Tests

	r := &w.Build
	r.HostCompiler.Path, r.Fingerprint = "", ""
	if r.SDK != nil {
		r.SDK = &record.SDK{Version: r.SDK.Version, CompilerVersion: r.SDK.CompilerVersion}
	}
	r.Loaded, r.Smoke, r.SmokeNote = false, record.Skipped, "it has not run on this machine"
	return nil
}

// keepWhatIsThere takes the targets and the library folders that the export lacks out of a record.
func (w *writer) keepWhatIsThere(r *record.Record) {
	r.Targets = maps.Clone(r.Targets)
	maps.DeleteFunc(r.Targets, func(_, path string) bool {
		name := fsutil.Shorten(w.build.Dir, path)
		return w.moved[name] == "" && !w.has(name)
	})
	r.Programs = lists.Filter(r.Programs, func(name string) bool { return r.Targets[name] != "" })
	dirs := []string{}
	for _, file := range w.build.Provenance.Files {
		isListed := slices.Contains(r.LibraryDirs, filepath.Join(w.build.Dir, filepath.Dir(file.Name)))
		if name := cmp.Or(w.moved[file.Name], file.Name); isListed && file.Kind == store.Binary && w.has(name) {
			dirs = lists.AppendNew(dirs, path.Join(dirToken, filepath.ToSlash(filepath.Dir(name))))
		}
	}
	if w.Bundle && len(w.Runtime) > 0 {
		dirs = append(dirs, dirToken+"/"+runtimeName)
	}
	r.LibraryDirs = dirs
}

// dropVariables takes out the variables that would lead nowhere on another machine.
func (w *writer) dropVariables(a *artifact.Artifact) {
	a.Env = maps.Clone(a.Env)
	for _, name := range slices.Sorted(maps.Keys(a.Env)) {
		if w.needsBuilder(a.Env[name]) {
			delete(a.Env, name)
			w.warn("left out $%s, which names the build directory or the SDK", name)
			continue
		}
		for _, file := range w.projectFilesIn(a.Env[name]) {
			if w.Alone && !w.has(w.placeOf(file)) {
				w.warn("$%s names %s, which is not exported; list it under `publish`",
					name, fsutil.Shorten(w.build.Provenance.Project, file))
			}
		}
	}
}

// needsBuilder reports whether text names the build folder, or an SDK that is not the system's own.
func (w *writer) needsBuilder(text string) bool {
	from := w.build.Provenance
	places := []string{from.WorkDir, from.SDK.Compiler, w.build.HostCompiler.Path}
	if from.SDK.Root != "/usr" {
		places = append(places, from.SDK.Root)
	}
	return slices.ContainsFunc(places, func(place string) bool { return replacePath(text, place, "") != text })
}

// addTestFiles copies the project's files that a test names, for a folder that has to do without the project.
func (w *writer) addTestFiles(test smoke.Test) error {
	project := w.build.Provenance.Project
	for _, word := range test.Argv {
		places := map[string]string{}
		for _, file := range w.projectFilesIn(word) {
			places[w.placeOf(file)] = file
		}
		for _, name := range append(shell.PathWords(word), word) {
			if filepath.IsLocal(name) {
				places[filepath.Clean(name)] = filepath.Join(project, name)
			}
		}
		for name, file := range places {
			info, err := os.Stat(file)
			if !w.Alone || err != nil || !info.Mode().IsRegular() || w.has(name) {
				continue
			}
			if info.Size() > largestTestFile {
				return problem.New(problem.Usage, "test-file-too-large",
					"the smoke test reads %s, which is over 64 MiB", name).
					WithFix("give the test a smaller file, or list this one under `publish`")
			}
			if err := fsutil.Copy(file, w.path(name)); err != nil {
				return err
			}
			w.note(name, store.Data, true)
		}
	}
	return nil
}

// projectFilesIn lists the paths in the project that text spells out in full.
func (w *writer) projectFilesIn(text string) []string {
	project := w.build.Provenance.Project
	var files []string
	for _, rest := range strings.Split(replacePath(replacePath(text, w.build.Dir, ""), project, "\x00"), "\x00")[1:] {
		// A name may have spaces, or be followed by more words.
		if end := strings.IndexAny(rest, " :;,\"'"); end >= 0 && !fsutil.Exists(project+rest) {
			rest = rest[:end]
		}
		if file := filepath.Clean(project + rest); fsutil.Inside(file, project) {
			files = append(files, file)
		}
	}
	return files
}

// placeOf returns the name that one of the project's files has in a build, were it published.
func (w *writer) placeOf(file string) string {
	if name, inside := fsutil.Below(w.build.Provenance.Export.Source, file); inside {
		return name
	}
	return fsutil.Shorten(w.build.Provenance.Project, file)
}

func (w *writer) withTokens(text string) string {
	from := w.build.Provenance
	for name, installed := range w.moved {
		text = replacePath(text, filepath.Join(w.build.Dir, name), dirToken+"/"+filepath.ToSlash(installed))
	}
	text = replacePath(text, w.build.Dir, dirToken)
	if w.Alone && from.Export.Source != from.Project {
		text = replacePath(text, from.Export.Source, projectToken)
	}
	return replacePath(text, from.Project, projectToken)
}

// replacePath replaces a path in text, except where it is only a part of another name: /src is not in /src2 or a/src.
func replacePath(text, path, with string) string {
	if path == "" {
		return text
	}
	inName := func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.-+@", r)
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, path)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(after)
		if inName(last) || inName(next) {
			out.WriteString(path)
		} else {
			out.WriteString(with)
		}
		text = after
	}
}
