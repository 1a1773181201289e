package inputs

import (
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// idleLimit is how many rebuilds to no effect it takes before files are judged to be the engine's output.
const idleLimit = 2

// Idle counts, by a pattern such as "/out/*.json", the rebuilds at a start that new files caused to no effect.
// An engine that writes such a file on each run would otherwise be rebuilt at each start.
type Idle map[string]int

// After returns the counts after a rebuild for these changes, which published the same bytes or did not.
func (idle Idle) After(root string, changes []fingerprint.Change, sameBytes bool) Idle {
	next := Idle{}
	maps.Copy(next, idle)
	for _, change := range changes {
		pattern := patternOf(root, change.Path)
		switch {
		case pattern == "":
		case !sameBytes && len(changes) == 1:
			delete(next, pattern)
		case sameBytes && (change.Kind == fingerprint.Added || idle[pattern] > 0):
			next[pattern] = idle[pattern] + 1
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
	dir, name := path.Split(filepath.ToSlash(rel))
	if extension := path.Ext(name); extension != "" {
		return "/" + escape(dir) + "*" + escape(extension)
	}
	return "/" + escape(dir+name)
}

// Narrow leaves out of spec the files that were judged to be output. Files of the same pattern that earlier
// covers, and that are not among the changes, stay: a build may read those without saying so.
func (idle Idle) Narrow(spec fingerprint.Spec, earlier *fingerprint.Snapshot, changes []fingerprint.Change) fingerprint.Spec {
	var patterns []string
	for _, pattern := range slices.Sorted(maps.Keys(idle)) {
		if idle[pattern] >= idleLimit {
			patterns = append(patterns, pattern)
		}
	}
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

// MayBeOutput reports whether any of the changes is to a file that an engine could have written.
func MayBeOutput(root string, changes []fingerprint.Change) bool {
	return slices.ContainsFunc(changes, func(change fingerprint.Change) bool { return patternOf(root, change.Path) != "" })
}
