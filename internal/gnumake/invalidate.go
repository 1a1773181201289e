package gnumake

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// Invalidate implements buildsys.System. It only marks the ledger: Compile acts on that.
func (s *System) Invalidate(_ context.Context, since buildsys.Since) (bool, error) {
	o, l := s.outline(), s.ledger()
	// The journal of a build that was killed.
	if setting, err := os.ReadFile(filepath.Join(s.journalDir(), settingName)); err == nil {
		l.claimTorn(o, filepath.Join(s.journalDir(), settingName))
		if _, err := s.absorb(l, o, string(setting)); err != nil {
			return true, err
		}
	}
	g, outputs := s.graph(o, l), written(o, l)
	read := map[string]bool{}
	for _, inputs := range g.inputs {
		for _, input := range inputs {
			read[input] = true
		}
	}

	// A rule with no prerequisites outlasts everything else, unless its recipe names a file that changed.
	for _, r := range o.Rules {
		if e := l.Outputs[r.Target]; e != nil && e.Call == nil && slices.ContainsFunc(since.Changes, func(change fingerprint.Change) bool {
			return !outputs[change.Path] && strings.Contains(r.Recipe, filepath.Base(change.Path))
		}) {
			e.Recipe = ""
		}
	}

	stale := map[string]bool{}
	for _, change := range since.Changes {
		switch path := change.Path; {
		case outputs[path], !read[path] && buildsys.IsProse(path):
			continue
		// Nothing says what a script, a makefile or a new file bears on.
		case !read[path], change.Kind != fingerprint.Modified, slices.Contains(o.Makefiles, path), o.Partial:
			return true, errors.Join(s.distrustAll(), s.saveLedger(l))
		}
		stale[change.Path] = true
		for output, anyHeader := range g.anyHeader {
			stale[output] = stale[output] || anyHeader && !buildsys.IsTranslationUnit(change.Path)
		}
		for _, r := range o.Rules {
			stale[r.Target] = stale[r.Target] || !s.compiles(o, r) && strings.Contains(r.Recipe, filepath.Base(change.Path))
		}
	}
	g.spread(stale)
	for path, e := range l.Outputs {
		if stale[path] {
			e.Setting = ""
		}
	}
	return true, s.saveLedger(l)
}
