package mirror

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

const (
	mostFiles = 200_000
	// largestCopy is the size above which a file is taken for data, such as a model, that a build only reads.
	largestCopy = 32 << 20
)

// listing is what there is to copy. Each folder comes after its parent.
type listing struct {
	dirs  []string
	files map[string]original
}

func (m *Mirror) list(ctx context.Context) (listing, error) {
	all := listing{files: map[string]original{}}
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil // it cannot be read, or has just gone
		}
		info, err := entry.Info()
		isRoot := slices.Contains(m.roots, path)
		switch {
		case len(all.files) >= mostFiles:
			return problem.New(problem.Usage, "too-many-files", "cannot copy the sources: %s has over %d files", m.roots[0], mostFiles).
				WithFix("move data out of the project, and leave a link to it")
		case err != nil:
			return nil
		case !isRoot && (path == m.skip || isPrivate(entry.Name())):
		case entry.IsDir() && (isRoot || !isToolsFolder(path)):
			all.dirs = append(all.dirs, path)
			return ctx.Err()
		case entry.IsDir(), info.Size() > largestCopy && !isCompiled(path):
			all.files[path] = original{path, info, path}
		case info.Mode()&fs.ModeSymlink != 0:
			all.files[path] = original{path, info, m.linkOf(path)}
		case info.Mode().IsRegular():
			all.files[path] = original{path, info, ""}
		}
		if entry.IsDir() {
			return filepath.SkipDir
		}
		return nil
	}
	for _, root := range m.roots {
		// The separator leads into a root that is a link.
		err := filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			return visit(filepath.Clean(path), entry, err)
		})
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// isPrivate knows the folders that must have no second name. Through a link, git would take the copy for its work tree.
func isPrivate(name string) bool {
	return slices.Contains([]string{".git", ".hg", ".svn", ".jj", ".gpusetup"}, name)
}

// isToolsFolder knows build folders and package environments, which are large and work only where they are.
func isToolsFolder(dir string) bool {
	has := func(name string) bool { return fsutil.Exists(filepath.Join(dir, name)) }
	return filepath.Base(dir) == "node_modules" || (has("CMakeCache.txt") || has("pyvenv.cfg") || has("conda-meta")) && !has("CMakeLists.txt")
}

// isCompiled knows programs, objects and archives, which a build may write again, and must not through a link.
func isCompiled(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 8))
	return slices.ContainsFunc([]string{"\x7fELF", "!<arch>", "MZ", "gpch", "CPCH"}, func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}

// linkOf keeps a link within the copy if it stays within the originals.
func (m *Mirror) linkOf(path string) string {
	text, _ := os.Readlink(path)
	switch target := fsutil.Abs(filepath.Dir(path), text); {
	case !fsutil.Inside(target, m.roots...):
		return target
	case filepath.IsAbs(text):
		return m.Path(target)
	}
	return text
}
