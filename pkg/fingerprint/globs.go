package fingerprint

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// globs are the patterns of Spec.Include or Spec.Exclude.
type globs []glob

type glob struct {
	pattern    string
	anyDepth   bool
	folderOnly bool
}

func parseGlobs(patterns []string) (globs, error) {
	var all globs
	for _, typed := range patterns {
		pattern, folderOnly := strings.CutSuffix(typed, "/")
		g := glob{strings.TrimPrefix(path.Clean(pattern), "/"), !strings.Contains(pattern, "/"), folderOnly}
		if pattern == "" || !doublestar.ValidatePattern(g.pattern) {
			return nil, fmt.Errorf("%q is not a valid file pattern: "+
				"write one like docs/** or *.md, with every [ and { closed", typed)
		}
		if g.pattern == ".." || strings.HasPrefix(g.pattern, "../") {
			return nil, fmt.Errorf("the file pattern %q leaves the project: patterns match only below it", typed)
		}
		all = append(all, g)
	}
	return all, nil
}

func (all globs) match(key string, isFolder bool) bool {
	return slices.ContainsFunc(all, func(g glob) bool {
		subject := key
		if g.anyDepth {
			subject = path.Base(key)
		}
		return (isFolder || !g.folderOnly) && doublestar.MatchUnvalidated(g.pattern, subject)
	})
}

// matchAbove reports whether a pattern matches a file below the root, or one of the folders that hold it.
func (all globs) matchAbove(key string) bool {
	if len(all) == 0 || filepath.IsAbs(key) {
		return false
	}
	for dir := path.Dir(key); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if all.match(dir, true) {
			return true
		}
	}
	return all.match(key, false)
}

// mayMatchBelow reports whether a pattern may match something inside a folder. If so, the walk must enter the folder
// even if it is otherwise left out.
func (all globs) mayMatchBelow(key string) bool {
	return slices.ContainsFunc(all, func(g glob) bool {
		if g.anyDepth {
			return true
		}
		parts := strings.Split(g.pattern, "/")
		names := strings.Split(key, "/")
		for i, name := range names[:min(len(names), len(parts))] {
			// A part that is invalid by itself comes from splitting at a slash inside braces, so assume a match.
			if parts[i] == "**" || !doublestar.ValidatePattern(parts[i]) {
				return true
			}
			if !doublestar.MatchUnvalidated(parts[i], name) {
				return false
			}
		}
		return len(parts) > len(names)
	})
}
