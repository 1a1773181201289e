package gnumake

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// usersOwn reports whether a target may hold someone's work, as an edited config.h or a test's expected output does:
// no compiler makes it, it rests on sources alone, and no build wrote what is in it now. Only Make's own rule of time replaces it.
func (s *System) usersOwn(o outline, l ledger, r rule) bool {
	if r.Phony || !fsutil.IsFile(r.Target) || s.compiles(o, r) {
		return false
	}
	if e := l.Outputs[r.Target]; e != nil && ((e.Ours || e.Rewritten) && e.Stamp == stampOf(r.Target) || e.isOutdated(r)) {
		return false
	}
	return !slices.ContainsFunc(r.Prerequisites, func(path string) bool {
		_, made := o.rule(path)
		return made || !fsutil.Exists(path)
	})
}

// isOutdated is true once a prerequisite has been edited after the target, even with its time kept. Make would replace the target if it knew.
func (e *entry) isOutdated(r rule) bool {
	target, err := os.Stat(r.Target)
	return err == nil && e.Sources != "" && slices.ContainsFunc(r.Prerequisites, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && fsutil.ChangeTime(info).After(fsutil.ChangeTime(target))
	}) && e.Sources != contentOf(r.Prerequisites)
}

// contentOf is a digest of files. A large one goes by its size.
func contentOf(paths []string) string {
	const largest = 16 << 20
	var parts []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.Size() > largest {
			parts = append(parts, fmt.Sprint(info.Size()))
		} else if fsutil.IsFile(path) {
			content, _ := os.ReadFile(path)
			parts = append(parts, fsutil.Digest(string(content)))
		}
	}
	return fsutil.Digest(parts...)
}

// madeOnce reports whether a rule makes a file from nothing, and so never again once it is there.
func (s *System) madeOnce(o outline, r rule) bool {
	return !r.Phony && len(r.Prerequisites) == 0 && !s.compiles(o, r)
}

// editable reports whether a target is one that people edit, though a rule makes it: a default, or a copy of one.
func (s *System) editable(o outline, l ledger, r rule) bool {
	copies := strings.HasPrefix(strings.TrimSpace(r.Recipe), "cp ")
	// One that holds a define's value is written anew by each variant.
	varies := slices.ContainsFunc(s.variables, func(v cmake.Define) bool { return len(v.Value) > 1 && strings.Contains(r.Recipe, v.Value) })
	return s.usersOwn(o, l, r) || !r.Phony && !s.compiles(o, r) && !varies && (copies || len(r.Prerequisites) == 0)
}

// settled lists the files that a forced build must leave alone: the makefiles, those that are made once from nothing,
// such as a download, and the user's own that Make would not replace.
func (s *System) settled(o outline) []string {
	names, l := slices.Clone(o.TopMakefiles), s.ledger()
	for _, r := range slices.Concat(o.Rules, o.TestRules) {
		if r.Name != "" && (s.madeOnce(o, r) && fsutil.Exists(r.Target) || s.usersOwn(o, l, r) && isUpToDate(r)) {
			names = append(names, r.Name)
		}
	}
	return names
}

func isUpToDate(r rule) bool {
	target, err := os.Stat(r.Target)
	return err == nil && !slices.ContainsFunc(r.Prerequisites, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(target.ModTime())
	})
}

// claimTorn enters the targets that were written since a build began that was then killed, and may be half a file.
func (l ledger) claimTorn(o outline, journalFile string) {
	began, err := os.Stat(journalFile)
	for _, r := range o.Rules {
		info, statErr := os.Stat(r.Target)
		if e := l.Outputs[r.Target]; err == nil && statErr == nil && (e == nil || e.Call == nil) && !info.ModTime().Before(began.ModTime()) {
			l.Outputs[r.Target] = &entry{Stamp: stampOf(r.Target), Rewritten: true}
		}
	}
}
