package mirror

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// mostNeighbours bounds the links made in one folder.
const mostNeighbours = 2000

// baseOf is as far up as a build is likely to reach with "..": the folder that holds the roots, or their repository.
func baseOf(roots []string) string {
	common := roots[0]
	for common != filepath.Dir(common) && slices.ContainsFunc(roots, func(root string) bool { return !fsutil.Inside(root, common) }) {
		common = filepath.Dir(common)
	}
	for dir := common; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if fsutil.Exists(filepath.Join(dir, ".git")) {
			return filepath.Dir(dir)
		}
	}
	return filepath.Dir(common)
}

// linkNeighbours makes ../dependency lead where it does from the original.
func (m *Mirror) linkNeighbours() {
	for _, root := range m.roots {
		for dir := root; dir != m.base && dir != filepath.Dir(dir); {
			dir = filepath.Dir(dir)
			entries, _ := os.ReadDir(dir)
			for _, entry := range entries[:min(len(entries), mostNeighbours)] {
				neighbour := filepath.Join(dir, entry.Name())
				if strings.HasPrefix(entry.Name(), ".") || fsutil.Inside(m.skip, neighbour) {
					continue
				}
				// A link may be left from a run that was killed.
				link := m.Path(neighbour)
				if old, _ := os.Readlink(link); old == neighbour || os.Symlink(neighbour, link) == nil {
					m.neighbours = append(m.neighbours, link)
				}
			}
		}
	}
}

// Close takes away the links to the neighbours, which would lead a backup or a CI cache all over the disk.
func (m *Mirror) Close() {
	for _, link := range m.neighbours {
		os.Remove(link)
	}
	m.neighbours = nil
}
