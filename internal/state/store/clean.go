package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
)

// Left is what Clean did not remove from the published builds.
type Left struct {
	// InUse are the folders of the builds that are running.
	InUse []string
	Files []EngineFiles
}

// Clean removes what gpusetup made in the state folder for s.Variant, or for all variants if that is "".
// It releases lock.
// Files that gpusetup did not write stay, as do builds in use.
func (s Store) Clean(lock *Lock) (Left, error) {
	defer lock.Release()
	var left Left
	var errs []error
	variants := []string{s.Variant}
	if s.Variant == "" {
		variants = s.variants()
	}
	for _, variant := range variants {
		errs = append(errs, Store{s.Dir, s.Project, variant}.cleanVariant(&left))
	}
	if s.Variant == "" {
		errs = append(errs, s.cleanShared())
	}
	s.removeIfBare(lock)
	return left, errors.Join(errs...)
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir)
	return lists.Map(entries, fs.DirEntry.Name)
}

// variants lists the variants that have a work area, a build or a state file here, and "" for the plain build.
func (s Store) variants() []string {
	variants := []string{""}
	for _, name := range namesIn(s.Dir) {
		kind, variant, _ := strings.Cut(name, "+")
		switch {
		case kind == "state" && isPointer(filepath.Join(s.Dir, name)):
			variants = lists.AppendNew(variants, strings.TrimSuffix(variant, ".json"))
		case kind == "builds" && len(Store{Dir: s.Dir, Variant: variant}.buildIDs()) > 0, s.isArea(name):
			variants = lists.AppendNew(variants, variant)
		}
	}
	return variants
}

func isPointer(path string) bool {
	var pointer struct{ Current *string }
	_ = statefile.Read(path, &pointer)
	return filepath.Ext(path) == ".json" && pointer.Current != nil
}

// isArea reports whether name is a work area. It must have exactly the name of one, and hold one of the files that
// gpusetup writes there first.
func (s Store) isArea(name string) bool {
	kind, _, _ := strings.Cut(name, "+")
	dir := filepath.Join(s.Dir, name)
	if !areaPattern().MatchString(kind) || isLink(dir) {
		return false
	}
	var notes struct{ Version int }
	_ = statefile.Read(filepath.Join(dir, notesName), &notes)
	return notes.Version != 0 || fsutil.IsFile(filepath.Join(dir, probeLogName))
}

func (s Store) cleanVariant(left *Left) error {
	errs := []error{s.cleanBuilds(left)}
	fsutil.RemoveEmpty(s.buildsDir())
	ours := []string{s.FailedInputsFile(), s.stateFile()}
	if s.hasOwnCurrentLink() {
		ours = append(ours, s.currentLink())
	}
	if s.hasOwnClangdLink() {
		ours = append(ours, s.clangdLink())
	}
	if s.hasOwnCompileCommands() {
		ours = append(ours, s.CompileCommandsFile())
	}
	for _, name := range namesIn(s.Dir) {
		_, variant, _ := strings.Cut(name, "+")
		if variant == s.Variant && s.isArea(name) {
			errs = append(errs, s.cleanArea(filepath.Join(s.Dir, name), left))
		}
		if isTemporaryOf(filepath.Base(s.FailedInputsFile()), name) {
			ours = append(ours, filepath.Join(s.Dir, name))
		}
	}
	for _, path := range ours {
		errs = append(errs, fsutil.Remove(s.Dir, path))
	}
	return errors.Join(errs...)
}

// hasOwnCompileCommands reports whether gpusetup made the compile commands file. It is then a link into a work area or,
// on a system where links need a privilege, a copy.
func (s Store) hasOwnCompileCommands() bool {
	target, err := os.Readlink(s.CompileCommandsFile())
	if err != nil {
		linksWork := isLink(s.currentLink()) && !fsutil.IsJunction(s.currentLink())
		return lexists(s.stateFile()) && !linksWork
	}
	area, _, _ := strings.Cut(filepath.ToSlash(target), "/")
	kind, _, _ := strings.Cut(area, "+")
	return areaPattern().MatchString(kind)
}

func (s Store) cleanArea(dir string, left *Left) error {
	// A matrix cell stages its build in its own work area.
	cell := Store{Dir: dir}
	err := cell.cleanBuilds(left)
	fsutil.RemoveEmpty(cell.buildsDir())
	halfWritten := func(name string) bool { return isTemporaryOf("inputs", name) }
	err = errors.Join(err, removeNamed(dir, halfWritten), removeNamed(filepath.Join(dir, LogsName), isTemporary))
	for _, name := range areaNames() {
		// Stop at the first failure, so that the files which identify the folder as a work area stay.
		if err != nil {
			return err
		}
		err = fsutil.Remove(dir, filepath.Join(dir, name))
		if errors.Is(err, fsutil.ErrNotOurs) {
			err = nil // the user has made the folder of logs a link
		}
	}
	fsutil.RemoveEmpty(filepath.Join(dir, LogsName))
	fsutil.RemoveEmpty(dir)
	return err
}

// removeNamed deletes the entries of dir for which ours returns true.
func removeNamed(dir string, ours func(name string) bool) error {
	var errs []error
	for _, name := range lists.Filter(namesIn(dir), ours) {
		errs = append(errs, fsutil.Remove(dir, filepath.Join(dir, name)))
	}
	return errors.Join(errs...)
}

// cleanShared removes what the variants have in common.
func (s Store) cleanShared() error {
	errs := []error{fsutil.Remove(s.Dir, s.HardwareFile()), s.PruneDownloads(nil)}
	for _, name := range namesIn(s.SupportDir()) {
		errs = append(errs, cleanSupportEntry(filepath.Join(s.SupportDir(), name)))
	}
	cached := cachedPattern()
	for _, dir := range []string{s.ProbeDir(), s.SupportDir()} {
		errs = append(errs, removeNamed(dir, func(name string) bool {
			return isTemporary(name) || cached.MatchString(name) && !fsutil.IsDir(filepath.Join(dir, name))
		}))
		fsutil.RemoveEmpty(dir)
	}
	return errors.Join(errs...)
}

// cleanSupportEntry removes gpusetup's files from a folder that package plainpath made. The folder's name is a hash of
// its one file, or of its links.
func cleanSupportEntry(dir string) error {
	digest := filepath.Base(dir)
	if len(digest) != len(fsutil.Digest()) || strings.Trim(digest, "0123456789abcdef") != "" {
		return nil
	}
	return removeWhere(dir, dir, func(name string) bool {
		const largest = 16 << 20
		path := filepath.Join(dir, name)
		info, err := os.Lstat(path)
		if err != nil || name == "." {
			return false
		}
		if isTemporary(name) || name == proc.Program(driver.Name) {
			return true
		}
		if !info.Mode().IsRegular() || info.Size() > largest {
			return isLink(path)
		}
		content, _ := os.ReadFile(path)
		return fsutil.Digest(filepath.ToSlash(name), string(content)) == digest
	})
}

// removeIfBare removes the files that mark the state folder as ours, once nothing else is left in it.
func (s Store) removeIfBare(lock *Lock) {
	marks := []string{holderName, ownerName, ".gitignore"}
	isOther := func(name string) bool { return name != lockName && !slices.Contains(marks, name) }
	if slices.ContainsFunc(namesIn(s.Dir), isOther) {
		return
	}
	for _, name := range marks {
		_ = fsutil.Remove(s.Dir, filepath.Join(s.Dir, name))
	}
	removeLock(lock, filepath.Join(s.Dir, lockName))
	if filepath.Base(s.Dir) == defaultName {
		fsutil.RemoveEmpty(s.Dir)
	}
}
