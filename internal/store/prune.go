package store

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/proc"
)

func leaseFile(dir string) string { return filepath.Join(dir, privateName, "lease") }

// Prune removes the builds that state does not name and nobody runs, and returns those that are in use.
// It needs the lock.
func (s Store) Prune(state State) (inUse []string) {
	var running []string
	for _, id := range s.buildIDs() {
		if slices.Contains(state.Kept(), id) {
			continue
		}
		if running == nil {
			running = proc.Executables()
		}
		if dir := filepath.Join(s.buildsDir(), id); !removeUnused(dir, running) {
			inUse = append(inUse, dir)
		}
	}
	return inUse
}

// removeUnused looks at running programs as well as the lease, which an engine started by its path does not hold.
func removeUnused(dir string, running []string) bool {
	resolved, _ := filepath.EvalSymlinks(dir)
	if slices.ContainsFunc(running, func(program string) bool { return fsutil.Inside(program, resolved) }) {
		return false
	}
	return whileUnleased(dir, func() {
		os.Remove(filepath.Join(dir, recordName))
		os.RemoveAll(dir)
	})
}

// Clean removes what gpusetup keeps in the folder for the variant or, with none, all of it. It releases lock.
// Other people's files stay, as do builds in use, which it returns.
func (s Store) Clean(lock *Lock) (inUse []string, err error) {
	ours := regexp.MustCompile(`^((state|compile_commands)(\+.+)?\.json|failed(\+.+)?\.inputs|current(\+.+)?|hardware\.json|probes|support)$`)
	slot := regexp.MustCompile(`^(cuda|hip|cpu)-`)
	entries, err := os.ReadDir(s.Dir)
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(s.Dir, name)
		switch kind, variant, _ := strings.Cut(name, "+"); {
		case s.Variant != "" && !slices.Contains([]string{s.Variant, s.Variant + ".json", s.Variant + ".inputs"}, variant):
		case kind == "builds":
			used := Store{s.Dir, s.Project, variant}.Prune(State{})
			for _, dir := range used {
				os.Remove(filepath.Join(dir, recordName)) // so that it cannot be taken for a published build again
			}
			inUse = append(inUse, used...)
			os.Remove(path)
		case ours.MatchString(name), strings.HasSuffix(name, fsutil.TempSuffix),
			slot.MatchString(name) && fsutil.Exists(filepath.Join(path, LogsName)):
			err = errors.Join(err, os.RemoveAll(path))
		}
	}

	last := []string{holderName, ownerName, ".gitignore", lockName}
	if left, _ := os.ReadDir(s.Dir); !slices.ContainsFunc(left, func(e os.DirEntry) bool { return !slices.Contains(last, e.Name()) }) {
		for _, name := range last {
			os.Remove(filepath.Join(s.Dir, name))
		}
		lock.Release()
		removeLockFile(filepath.Join(s.Dir, lockName))
		if filepath.Base(s.Dir) == defaultName {
			os.Remove(s.Dir)
		}
	}
	lock.Release()
	return inUse, err
}

// LogsName is the folder of logs in every slot.
const LogsName = "logs"
