package inputs

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// Folders holds a digest of the sources' names in folders outside the project.
// The fingerprint covers only the files there that a build read, and a glob would find a new one.
type Folders map[string]string

// FoldersOf lists the folders that a build compiled sources from, but for those under covered.
func FoldersOf(trace buildsys.Trace, covered ...string) Folders {
	folders := Folders{}
	for path := range trace.Compiled {
		if dir := filepath.Dir(path); buildsys.IsTranslationUnit(path) && folders[dir] == "" && !fsutil.Inside(path, covered...) {
			folders[dir] = sourceNames(dir)
		}
	}
	return folders
}

// Changed lists the folders that have other sources now.
func (f Folders) Changed() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(dir string) bool { return sourceNames(dir) == f[dir] })
}

func sourceNames(dir string) string {
	entries, _ := os.ReadDir(dir)
	var names []string
	for _, entry := range entries {
		if buildsys.IsTranslationUnit(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return fsutil.Digest(names...)
}
