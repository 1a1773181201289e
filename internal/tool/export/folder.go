package export

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/state/portable"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// stagingName is the folder within an export in which the next one is written. It is there so that the files need only
// be renamed, even if the export is a mount point.
const stagingName = "." + fsutil.TempSuffix

// Check refuses a folder that holds anything but an earlier export.
func Check(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return unwritable(err)
	case portable.Holds(dir):
		_, err := portable.Read(dir)
		return err
	}
	hasName := func(name string) bool {
		return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == name })
	}
	// The staging folder is left by an export that was killed.
	if len(entries) == 0 || hasName(stagingName) || len(entries) == 1 && hasName("lost+found") {
		return nil
	}
	return problem.New(problem.Usage, "export-folder-taken", "%s is not empty, and holds no earlier export", dir).
		WithFix("name a new or empty directory")
}

func unwritable(err error) error {
	return problem.New(problem.Usage, "export-folder-unwritable", "cannot write the export: %v", err).
		WithFix("name a directory that you can write")
}

// replace moves a staged export into dir, in place of any earlier one. Files that others have written there stay, and
// if one is in the way, nothing is changed.
func replace(dir, staged string, next portable.Description, project string) error {
	earlier, _ := portable.Read(dir)
	ours := map[string]bool{}
	for _, file := range slices.Concat(earlier.Files, next.Files) {
		ours[file.Name] = ours[file.Name] || file.IsIn(dir)
	}
	for _, file := range earlier.Files {
		ours[file.Name] = ours[file.Name] || file.Kind == store.Binary && fsutil.IsFile(filepath.Join(dir, file.Name))
	}
	for _, file := range next.Files {
		if blocker := inTheWay(dir, file.Name, ours); blocker != "" {
			return problem.New(problem.Usage, "export-folder-taken",
				"%s is in the way, and is not as gpusetup wrote it", filepath.Join(dir, blocker)).
				WithFix("move it away, or export to a new directory")
		}
	}
	for _, file := range earlier.Files {
		if !ours[file.Name] {
			continue
		}
		if err := fsutil.Remove(dir, filepath.Join(dir, file.Name)); err != nil {
			return err
		}
		for parent := path.Dir(file.Name); parent != "."; parent = path.Dir(parent) {
			fsutil.RemoveEmpty(filepath.Join(dir, parent))
		}
	}
	// The description goes first, so that what a kill leaves is known to be an export, and to be incomplete.
	names := lists.Map(next.Files, func(file portable.File) string { return file.Name })
	for _, name := range append([]string{portable.FileName}, names...) {
		if err := move(filepath.Join(staged, name), filepath.Join(dir, name), project); err != nil {
			return err
		}
	}
	return nil
}

// inTheWay returns the name of another's file that writing a file would replace or go through, or "".
func inTheWay(dir, name string, ours map[string]bool) string {
	for part := name; part != "."; part = path.Dir(part) {
		info, err := os.Lstat(filepath.Join(dir, part))
		if err == nil && !ours[part] && (part == name || !info.IsDir()) {
			return part
		}
	}
	return ""
}

func move(from, to, project string) error {
	err := os.MkdirAll(filepath.Dir(to), 0o777)
	if err == nil {
		err = fsutil.Rename(from, to)
	}
	// The mark keeps an export within the project from counting as its source.
	if err == nil && fsutil.Inside(to, project) {
		err = fsutil.Mark(project, to)
	}
	return err
}
