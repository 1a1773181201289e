package fingerprint

import (
	"io/fs"
	"slices"
	"strings"
)

// marks are the names in a folder that bear on how it is walked.
type marks uint8

const (
	hasIgnoreFile marks = 1 << iota
	hasRepository
	hasCMakeCache
	hasCMakeLists
	hasEnvironment
)

func marksOf(names []fs.DirEntry) (m marks) {
	for _, n := range names {
		switch n.Name() {
		case ".gitignore":
			if n.Type().IsRegular() { // git follows no link here
				m |= hasIgnoreFile
			}
		case ".git":
			m |= hasRepository
		case "CMakeCache.txt":
			m |= hasCMakeCache
		case "CMakeLists.txt":
			m |= hasCMakeLists
		case "pyvenv.cfg", "conda-meta":
			m |= hasEnvironment
		}
	}
	return m
}

// foreign reports whether the folder is a build folder or a Python environment.
// One with a CMakeLists.txt was built in place, and holds sources all the same.
func (m marks) foreign() bool {
	return m&(hasCMakeCache|hasEnvironment) != 0 && m&hasCMakeLists == 0
}

// list returns the folder with the entries that the rules admit, as the cache knew them,
// and the rules in force inside it.
func (s *scan) list(d dir, at place) (folder, *scope, error) {
	now, err := d.stamp()
	if err != nil {
		return folder{}, nil, err
	}
	old := s.cache.walked.find(at.prefix)
	var inner *scope
	if old.trusted && old.stamp == now {
		if inner = s.innerScope(at, old.marks); inner.digest == old.rules {
			return old, inner, nil
		}
	}

	names, err := d.names()
	if err != nil {
		return folder{}, nil, err
	}
	f := folder{prefix: at.prefix, stamp: now, marks: marksOf(names)}
	// FAT and some network file systems, known by their round times, do not stamp a folder that changes.
	f.trusted = !coarse(now.ctime) && s.trust(now)
	if inner == nil || f.marks != old.marks {
		inner = s.innerScope(at, f.marks)
	}
	f.rules = inner.digest
	if at.prefix != "" && f.marks.foreign() {
		return f, inner, nil
	}

	slices.SortFunc(names, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	named := s.cache.named.find(at.prefix).listing
	encoded := make([]byte, 0, len(names)*(headSize+16))
	for _, n := range names {
		treatment, reach := s.admit(at, inner, n.Name(), n.Type())
		if treatment == leaveOut && reach == reachNothing {
			continue
		}
		e := recall(entry{name: n.Name(), treatment: treatment, reach: reach}, &old.listing, &named)
		encoded = appendEntry(encoded, &e)
	}
	f.listing = listing(encoded)
	return f, inner, nil
}

// recall fills in a blank entry from either of two cached listings, if one has read the file
// and would have come to the same verdict under the blank's treatment.
func recall(blank entry, first, second *listing) entry {
	for _, cached := range [...]*listing{first, second} {
		e := cached.seek(blank.name)
		sameVerdict := e.treatment == blank.treatment && (e.kind == kindFile || e.kind == kindData) ||
			e.kind == kindFile && (blank.treatment == track || blank.treatment == sniff && !e.binary && e.stamp.size <= maxUnknownSize)
		if sameVerdict {
			e.treatment, e.reach = blank.treatment, blank.reach
			return e
		}
	}
	return blank
}

// admit applies the rules to a name. A link gets both answers, since its target can change unseen.
func (s *scan) admit(at place, rules *scope, name string, mode fs.FileMode) (t treatment, r reach) {
	key := at.prefix + name
	if name == ".git" || name == ".gpusetup" {
		return leaveOut, reachNothing
	}
	included := func(isFolder bool) bool { return at.reach == reachAll || s.include.match(key, isFolder) }
	usual := func(isFolder bool) bool {
		return at.reach == reachUsual && !s.exclude.match(key, isFolder) && !rules.ignores(key, isFolder)
	}
	if !mode.IsDir() {
		if included(false) {
			t = track
		} else if usual(false) {
			t = treatmentOf(key)
		}
	}
	if !mode.IsRegular() && !neverEntered(name) {
		switch {
		case included(true):
			r = reachAll
		case usual(true):
			r = reachUsual
		case s.include.mayMatchBelow(key):
			r = reachIncluded
		}
	}
	return t, r
}
