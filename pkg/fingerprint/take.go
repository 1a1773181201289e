package fingerprint

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Take records the files that spec covers. The cache may be nil, or come from another Spec.
// A file whose size, mtime, ctime and inode equal the cache's is not read, unless it had been
// written too shortly before the cache was taken for its times to be trusted.
//
// An unreadable root is an error, but an unreadable entry is not. A folder that this user may not read is assumed to be
// unchanged from the cache, except for the files in it that spec names.
func Take(ctx context.Context, spec Spec, cache *Snapshot) (*Snapshot, error) {
	return take(ctx, spec, cache, time.Now())
}

// scan is the state of one call of Take.
type scan struct {
	ctx   context.Context
	spec  Spec
	cache *Snapshot
	// start is a time before the scan's first stat.
	start            time.Time
	include, exclude globs
	// The root and the skipped folders, with links resolved.
	realRoot string
	skip     []string
	// outerTop is the top folder of a repository that lies above the root, or "".
	outerTop string

	crew    *crew
	readers sync.Pool
	learned atomic.Bool

	mu        sync.Mutex // guards the rest
	walked    folders
	links     []place
	closed    []string // the prefixes of the folders that this user may not read
	ruleFiles []ruleFile
}

func take(ctx context.Context, spec Spec, cache *Snapshot, start time.Time) (*Snapshot, error) {
	if cache == nil {
		cache = &Snapshot{}
	}
	spec, err := spec.normalized(cache.spec)
	if err != nil {
		return nil, err
	}
	s := &scan{
		ctx: ctx, spec: spec, cache: cache, start: start,
		crew: newCrew(), walked: make(folders, 0, len(cache.walked)),
	}
	s.include, err = parseGlobs(spec.Include)
	if err != nil {
		return nil, err
	}
	s.exclude, err = parseGlobs(spec.Exclude)
	if err != nil {
		return nil, err
	}
	if err := s.walk(); err != nil {
		return nil, fmt.Errorf("cannot read the project directory %s: %w", spec.Root, err)
	}
	slices.SortFunc(s.walked, func(a, b folder) int { return strings.Compare(a.prefix, b.prefix) })
	slices.SortFunc(s.ruleFiles, func(a, b ruleFile) int { return strings.Compare(a.path, b.path) })
	extras := s.findExtras()
	named := s.examineNamed(merged(spec.Files, extras.keys))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return &Snapshot{
		spec: spec, walked: s.walked, named: named, extras: extras, ruleFiles: s.ruleFiles, learned: s.learned.Load(),
	}, nil
}

// trust reports whether what was just read stays valid for as long as its stamp is unchanged. If so, it also records
// that the snapshot is worth saving.
func (s *scan) trust(read stamp) bool {
	settled := read.settled(s.start)
	if settled {
		s.learned.Store(true)
	}
	return settled
}
