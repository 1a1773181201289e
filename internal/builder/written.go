package builder

import (
	"os"
	"path/filepath"
	"slices"
)

// Written lists the files outside the build folder that the builds in a slot seem to write.
func Written(slotDir string) []string {
	n, _ := slot{slotDir}.notes()
	return n.Written
}

// written lists the files in the project that builds seem to write, in this build folder or any other.
func (b *Builder) written() []string {
	files, state := slices.Clone(b.notes.Written), b.Planner.Project.Store.Dir
	entries, _ := os.ReadDir(state)
	for _, entry := range entries {
		if entry.IsDir() {
			files = append(files, Written(filepath.Join(state, entry.Name()))...)
		}
	}
	return files
}
