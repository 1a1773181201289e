package workarea

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// largestSaved is the size above which a file in the user's tree is assumed not to be someone's own work.
const largestSaved = 32 << 20

// Backup keeps copies of files that hold someone's work, while a build that may overwrite them runs.
type Backup struct {
	Project, StateDir, WorkDir string
	// Skip holds the files that are known to be build outputs.
	Skip map[string]bool

	// dir is "" until the first copy. saved maps each file to its copy.
	dir   string
	saved map[string]string
}

// Add backs up files. It skips build outputs, empty files, large files in the user's tree, and those it already has.
func (b *Backup) Add(files []string) error {
	for _, path := range files {
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || b.saved[path] != "" || b.isOutput(path) {
			continue
		}
		// A large file in the build folder may be deleted but is never overwritten, so a hard link is enough.
		save := fsutil.CopyUnsynced
		if info.Size() > largestSaved {
			if !fsutil.Inside(path, b.WorkDir) {
				continue
			}
			save = fsutil.Snapshot
		}
		if b.dir == "" {
			b.dir = filepath.Join(b.StateDir, "saved", time.Now().Format("20060102-150405-")+fsutil.Token())
			b.saved = map[string]string{}
		}
		name := fsutil.Shorten(b.Project, path)
		saved := filepath.Join(b.dir, name[len(filepath.VolumeName(name)):])
		if err := save(path, saved); err != nil {
			fsutil.Discard(saved)
			return err
		}
		b.saved[path] = saved
	}
	return nil
}

func (b *Backup) isOutput(path string) bool {
	return b.Skip[path] || fsutil.IsMarked(b.Project, path) || buildsys.IsCompiled(path)
}

// Finish deletes the copies of the files that the build left alone, and warns of the others.
func (b *Backup) Finish(report progress.Func) {
	var lost []string
	for _, path := range slices.Sorted(maps.Keys(b.saved)) {
		saved := b.saved[path]
		if !fsutil.SameContent(path, saved) {
			lost = append(lost, fsutil.Shorten(b.Project, path))
			continue
		}
		fsutil.Discard(saved)
		for dir := filepath.Dir(saved); dir != b.StateDir && fsutil.RemoveEmpty(dir); {
			dir = filepath.Dir(dir)
		}
	}
	if len(lost) > 0 {
		// The writer is unknown: someone may have saved the file while the build ran.
		report.Say(progress.Warning,
			"unless you changed it meanwhile, the build has overwritten or deleted %s; your version is in %s",
			prose.Some(lost), fsutil.Shorten(b.Project, b.dir))
	}
	b.dir, b.saved = "", nil
}
