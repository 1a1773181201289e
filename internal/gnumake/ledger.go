package gnumake

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/store"
)

// ledger is what builds have left in the source tree. All build folders share it, as they share the tree.
type ledger struct {
	Version int               `json:"version"`
	Outputs map[string]*entry `json:"outputs"`
}

// entry describes an output as a build left it.
type entry struct {
	// Setting is the build's, or "" once the output is known to be stale.
	Setting string `json:"setting"`
	// Recipe is a digest of the rule's commands, if the output is a target.
	Recipe string `json:"recipe"`
	Stamp  string `json:"stamp"`
	// Ours is set for a file that a build created or a compiler wrote. No other is ever deleted.
	Ours bool `json:"ours"`
	// Sources is a digest of the prerequisites of a target that no compiler makes.
	Sources string `json:"sources,omitempty"`
	// Rewritten is set for a file that was there before, and that a build's rule wrote again.
	Rewritten bool  `json:"rewritten,omitempty"`
	Call      *call `json:"call,omitempty"`
}

// stampOf changes whenever anyone writes the file. It is "" for what is missing, and for a folder.
func stampOf(path string) string {
	info, err := os.Lstat(path)
	if err != nil || info.IsDir() {
		return ""
	}
	return fsutil.Stamp(info)
}

// ledgerFile goes by the tree, since builds in copies of one may run at once.
func (s *System) ledgerFile() string {
	return filepath.Join(s.job.SharedDir, "make-"+fsutil.Digest(s.job.Source)+".json")
}

func (s *System) ledger() ledger {
	var l ledger
	_ = store.Read(s.ledgerFile(), &l)
	if l.Outputs == nil {
		l.Outputs = map[string]*entry{}
	}
	maps.DeleteFunc(l.Outputs, func(_ string, e *entry) bool { return e == nil || e.Call != nil && len(e.Call.Argv) == 0 })
	return l
}

func (s *System) saveLedger(l ledger) error {
	l.Version = store.Version
	return store.Write(s.ledgerFile(), l)
}

// ours reports whether a build made the file, and nobody has written it since.
func (l ledger) ours(path string) bool {
	e := l.Outputs[path]
	return e != nil && e.Ours && e.Stamp != "" && e.Stamp == stampOf(path)
}

// calls lists, in order, the outputs that a compiler or the archiver made in a setting.
func (l ledger) calls(setting string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.Outputs)), func(path string) bool {
		return l.Outputs[path].Call == nil || l.Outputs[path].Setting != setting
	})
}

// absorb moves the journal into the ledger, and returns the outputs that it names. A call that is there has
// succeeded, so a build that failed or was killed keeps that work.
func (s *System) absorb(l ledger, o outline, setting string) (made map[string]bool, err error) {
	made = map[string]bool{}
	recipes := o.recipes()
	for _, c := range s.readJournal() {
		for _, output := range c.outputs() {
			info, err := os.Stat(output)
			_, isTarget := recipes[output]
			// A missing target is an intermediate file. Any other was a Makefile's test of the compiler.
			if err != nil && !isTarget || err == nil && !info.Mode().IsRegular() {
				continue
			}
			e := &entry{Setting: setting, Recipe: recipes[output], Ours: !c.archives(), Call: &c}
			if err == nil && !info.ModTime().After(c.ended) {
				e.Stamp = stampOf(output)
			}
			l.Outputs[output], made[output] = e, true
		}
	}
	if err := s.saveLedger(l); err != nil {
		return nil, err
	}
	return made, os.RemoveAll(s.journalDir())
}

// recipes maps each target that is a file to a digest of its commands.
func (o outline) recipes() map[string]string {
	recipes := map[string]string{}
	for _, r := range o.Rules {
		if !r.Phony {
			recipes[r.Target] = fsutil.Digest(recipes[r.Target], r.Recipe)
		}
	}
	return recipes
}
