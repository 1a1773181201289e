package fingerprint

import (
	"cmp"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Spec says which files a snapshot covers.
type Spec struct {
	// Root is the project's folder.
	Root string
	// Include adds files that would be left out as ignored, excluded or data; Exclude leaves files out.
	// Both hold doublestar globs relative to Root. As in an ignore file, a pattern with no slash
	// matches at any depth, and one that matches a folder covers all that is in it.
	Include, Exclude []string
	// Skip lists folders that are never entered, absolute or relative to Root.
	Skip []string
	// Files are tracked whatever their kind or place, absolute or relative to Root.
	// Links are followed. A missing file may be listed: its appearance is a change.
	Files []string
	// Globs are slash-separated doublestar patterns, absolute or relative to Root. What they match is tracked
	// as Files are, unless Exclude leaves it out.
	Globs []string
}

// normalized returns a copy in which Root is absolute, and Skip and Files hold keys sorted with byFolder. Because Files
// may be very long, a list that equals the one in known, an earlier result, is reused as it is.
func (s Spec) normalized(known Spec) (Spec, error) {
	if s.Root == "" {
		return Spec{}, errors.New("no project directory to fingerprint: set Spec.Root")
	}
	root, err := filepath.Abs(s.Root)
	if err != nil {
		return Spec{}, err
	}
	keys := func(paths, knownKeys []string) []string {
		if root == known.Root && slices.Equal(paths, knownKeys) {
			return knownKeys
		}
		paths = slices.Clone(paths)
		for i := range paths {
			paths[i] = keyOf(root, paths[i])
		}
		slices.SortFunc(paths, byFolder)
		return slices.Compact(paths)
	}
	return Spec{
		Root: root, Include: slices.Clone(s.Include), Exclude: slices.Clone(s.Exclude),
		Skip: keys(s.Skip, known.Skip), Files: keys(s.Files, known.Files),
		Globs: slices.Compact(slices.Sorted(slices.Values(s.Globs))),
	}, nil
}

func byFolder(a, b string) int {
	prefixA, nameA := path.Split(a)
	prefixB, nameB := path.Split(b)
	return cmp.Or(strings.Compare(prefixA, prefixB), strings.Compare(nameA, nameB))
}

// keyOf returns the key of a path that is absolute or relative to root.
func keyOf(root, file string) string {
	file = filepath.Clean(file)
	if !filepath.IsAbs(file) {
		if file != "." && !strings.HasPrefix(file, "..") {
			return filepath.ToSlash(file)
		}
		file = filepath.Join(root, file)
	}
	if file != root && within(file, root) {
		file = strings.TrimPrefix(file[len(root):], separator)
	}
	return filepath.ToSlash(file)
}

// pathOf returns the absolute path of a key.
func pathOf(root, key string) string {
	if filepath.IsAbs(key) {
		return filepath.Clean(key)
	}
	return filepath.Join(root, key)
}

const separator = string(filepath.Separator)

// within reports whether the clean path is dir or lies below it.
func within(file, dir string) bool {
	rest, ok := strings.CutPrefix(file, dir)
	return ok && (rest == "" || strings.HasPrefix(rest, separator) || strings.HasSuffix(dir, separator))
}

// child is filepath.Join for a clean folder and a plain name, without the cost of cleaning.
func child(dir, name string) string {
	return strings.TrimSuffix(dir, separator) + separator + name
}
