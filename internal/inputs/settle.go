package inputs

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// slack allows for the coarse clock of file times, and for a step's start being known only to the millisecond.
const slack = 50 * time.Millisecond

// Build is what is known of a build that has ended.
type Build struct {
	Trace buildsys.Trace
	// AlsoRead are inputs that the trace does not have. Edited are those that are known to have changed under the build.
	AlsoRead, Edited []string
	// Written are the files that Settle returned for the build before.
	Written []string
	// Failed is set when the trace may be partial.
	Failed bool
}

// Settle returns the snapshot that the build stands for, and the files that builds seem to write.
// A file that someone may have edited under the build is marked, so that the build is stale at once.
func (w *Watch) Settle(ctx context.Context, build Build) (settled *fingerprint.Snapshot, written []string, err error) {
	readAt := w.readTimes(build)
	spec := w.spec
	spec.Files = slices.Clone(spec.Files)
	for path := range readAt {
		if !fsutil.Inside(path, spec.Skip...) && !strings.Contains(filepath.ToSlash(path), "/.git/") {
			spec.Files = append(spec.Files, path)
		}
	}
	if build.Failed {
		spec.Files = append(spec.Files, w.before.Spec().Files...)
	}
	after, err := fingerprint.Take(ctx, spec, w.latest)
	if err == nil && build.Trace.Shared {
		after, err = without(ctx, after, build.Trace)
	}
	if err != nil {
		return nil, nil, err
	}

	differs, known := setOf(after.Changes(w.before)), map[string]bool{}
	for _, path := range build.Written {
		known[path] = true
	}
	edited := slices.Clone(build.Edited)
	for _, change := range after.Touched(w.before) {
		info, err := os.Stat(change.Path)
		if err != nil {
			if !known[change.Path] && !build.Trace.Written[change.Path] {
				edited = append(edited, change.Path)
			}
			continue
		}
		changed := fsutil.ChangeTime(info)
		if link, err := os.Lstat(change.Path); err == nil && fsutil.ChangeTime(link).After(changed) {
			changed = fsutil.ChangeTime(link)
		}
		// It only came into view, or went out of it.
		if change.Kind == fingerprint.Removed || change.Kind == fingerprint.Added && changed.Before(w.began.Add(-slack)) {
			continue
		}
		firstRead, read := readAt[change.Path]
		file := touchedFile{
			declared: build.Trace.Written[change.Path], known: known[change.Path], created: change.Kind == fingerprint.Added,
			sameContent: !differs[change.Path], read: read, readSince: read && changed.Before(firstRead.Add(slack)),
			missedByGlobs: !read && !build.Trace.Declared[change.Path] && fingerprint.IsSource(change.Path) && changed.After(w.configureBegan),
		}
		if written = append(written, change.Path); !file.isHarmless() {
			edited = append(edited, change.Path)
		}
	}
	return after.Invalidate(edited), written, nil
}

// touchedFile is a file that was written while the build ran. Nothing says by whom.
type touchedFile struct {
	// declared is set for an output that the build names, and known for a file that was written under the last build too.
	declared, known, created, sameContent bool
	// readSince is set when all the steps that read the file started after it was written.
	read, readSince bool
	// missedByGlobs is set for a source that came too late for configure to find.
	missedByGlobs bool
}

// isHarmless errs towards one rebuild too many, after which the file is known.
func (f touchedFile) isHarmless() bool {
	switch {
	case f.declared:
		return true
	case f.known:
		return !f.read || f.readSince || f.sameContent
	case f.created:
		return f.readSince || !f.read && !f.missedByGlobs
	}
	return f.sameContent && (!f.read || f.readSince)
}

// readTimes maps each file that the build read to a time by which it may have done so.
func (w *Watch) readTimes(build Build) map[string]time.Time {
	readAt := map[string]time.Time{}
	note := func(path string, at time.Time) {
		if earliest, ok := readAt[path]; !ok || at.Before(earliest) {
			readAt[path] = at
		}
	}
	for path, at := range build.Trace.Compiled {
		note(path, at)
	}
	for _, path := range build.Trace.Configured {
		// Configure may write a file and then read it, but not a CMakeLists.txt.
		if filepath.Base(path) == "CMakeLists.txt" {
			note(path, w.configureBegan.Add(-slack))
		} else {
			note(path, w.configureEnded)
		}
	}
	for _, path := range build.AlsoRead {
		note(path, w.configureEnded)
	}
	return readAt
}

func setOf(changes []fingerprint.Change) map[string]bool {
	set := make(map[string]bool, len(changes))
	for _, change := range changes {
		set[change.Path] = true
	}
	return set
}
