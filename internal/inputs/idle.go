package inputs

import (
	"bytes"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// idleLimit is how many rebuilds to no effect it takes before files are judged to be the engine's output.
const idleLimit = 2

// Idle counts, by a pattern such as "/out/*.json", the rebuilds at a start that such files caused to no effect.
// An engine that writes such a file on each run would otherwise be rebuilt at each start.
type Idle map[string]int

// After returns the counts after a rebuild for these changes, which published the same bytes or did not.
func (idle Idle) After(root string, changes []fingerprint.Change, sameBytes bool) Idle {
	next := Idle{}
	maps.Copy(next, idle)
	for _, change := range changes {
		rel, _ := fsutil.Below(root, change.Path)
		pattern, itself := patternOf(root, change.Path), "/"+escape(filepath.ToSlash(rel))
		switch {
		case pattern == "":
		case !sameBytes && len(changes) == 1:
			delete(next, pattern)
			delete(next, itself)
		case sameBytes && (change.Kind == fingerprint.Added || idle[pattern] > 0):
			next[pattern] = idle[pattern] + 1
		case sameBytes && change.Kind == fingerprint.Modified && !buildsys.IsProse(change.Path):
			// A file that was always there, such as the engine's settings, is judged by itself.
			next[itself]++
		}
	}
	return next
}

// patternOf is "" for a file that could be a source.
func patternOf(root, file string) string {
	rel, inside := fsutil.Below(root, file)
	if !inside || fingerprint.IsSource(file) {
		return ""
	}
	names := strings.Split(filepath.ToSlash(rel), "/")
	for i, name := range names {
		switch last := i == len(names)-1; {
		case last && path.Ext(name) != "":
			names[i] = "*" + escape(path.Ext(name))
		case i > 0 && strings.ContainsAny(name, "0123456789"):
			names[i] = "*" // a folder for each run
		default:
			names[i] = escape(name)
		}
	}
	// With no extension it would match a folder, and all the sources in it.
	if names[len(names)-1] == "*" {
		return ""
	}
	return "/" + strings.Join(names, "/")
}

// Narrow leaves out of spec the files that were judged to be output. Files of the same pattern that earlier
// covers, and that are not among the changes, stay: a build may read those without saying so.
func (idle Idle) Narrow(spec fingerprint.Spec, earlier *fingerprint.Snapshot, changes []fingerprint.Change) fingerprint.Spec {
	patterns := idle.Patterns()
	if len(patterns) == 0 || earlier == nil {
		return spec
	}
	changed := setOf(changes)
	spec.Exclude, spec.Files = slices.Concat(spec.Exclude, patterns), slices.Clone(spec.Files)
	for _, file := range earlier.Changes(nil) {
		rel, _ := fsutil.Below(spec.Root, file.Path)
		if !changed[file.Path] && slices.ContainsFunc(patterns, func(p string) bool { return doublestar.MatchUnvalidated(p, "/"+filepath.ToSlash(rel)) }) {
			spec.Files = append(spec.Files, file.Path)
		}
	}
	return spec
}

// Patterns lists those whose files are judged to be output.
func (idle Idle) Patterns() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(idle)), func(pattern string) bool { return idle[pattern] < idleLimit })
}

// Unmentioned picks the changes to files that are no sources, and that no build script names, globs for or has the folder of.
func Unmentioned(root string, changes []fingerprint.Change, scripts []string) []fingerprint.Change {
	changes = slices.DeleteFunc(slices.Clone(changes), func(change fingerprint.Change) bool { return patternOf(root, change.Path) == "" })
	for _, script := range scripts {
		if len(changes) == 0 || !fingerprint.IsSource(script) {
			continue
		}
		text, _ := os.ReadFile(script)
		changes = slices.DeleteFunc(changes, func(change fingerprint.Change) bool {
			signs := []string{filepath.Base(change.Path), "*" + filepath.Ext(change.Path)}
			if dir := filepath.Dir(change.Path); dir != root {
				signs = append(signs, filepath.Base(dir)+"/")
			}
			return slices.ContainsFunc(signs, func(sign string) bool { return bytes.Contains(text, []byte(sign)) })
		})
	}
	return changes
}
