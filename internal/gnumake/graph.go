package gnumake

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/includes"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// graph joins what the Makefile declares with what the compilers were seen to read.
type graph struct {
	// inputs goes by output, and has no system files.
	inputs map[string][]string
	// anyHeader holds the outputs of sources in which a macro names an include.
	anyHeader map[string]bool
}

func (s *System) graph(o outline, l ledger) graph {
	g := graph{map[string][]string{}, map[string]bool{}}
	add := func(output string, inputs []string) {
		g.inputs[output] = append(g.inputs[output], slices.DeleteFunc(slices.Clone(inputs), func(input string) bool {
			return input == output || s.job.IsSystem(input)
		})...)
	}
	for _, r := range o.Rules {
		add(r.Target, r.Prerequisites)
	}
	scanner := includes.NewScanner(s.job.IsSystem)
	for _, output := range l.calls(s.setting()) {
		c := l.Outputs[output].Call
		add(output, slices.DeleteFunc(c.files(), func(file string) bool { return l.Outputs[file] == nil && !fsutil.IsFile(file) }))
		for _, command := range c.commands() {
			files, complete := scanner.Scan(command)
			add(output, files)
			g.anyHeader[output] = g.anyHeader[output] || !complete
		}
	}
	return g
}

// spread adds to stale all that is made from it.
func (g graph) spread(stale map[string]bool) {
	for grew := true; grew; {
		grew = false
		for output, inputs := range g.inputs {
			if !stale[output] && slices.ContainsFunc(inputs, func(input string) bool { return stale[input] }) {
				stale[output], grew = true, true
			}
		}
	}
}

// written lists the files that builds and smoke tests write, with the depfiles that compilers put beside objects.
func written(o outline, l ledger) map[string]bool {
	files := map[string]bool{}
	add := func(path string) { files[path], files[path+".d"], files[stem(path)+".d"] = true, true, true }
	for _, r := range slices.Concat(o.Rules, o.TestRules) {
		// A target that was there before any build, and is made from nothing, is the user's.
		if e := l.Outputs[r.Target]; !r.Phony && (len(r.Prerequisites) > 0 || e == nil || e.Ours) {
			add(r.Target)
		}
	}
	for path, e := range l.Outputs {
		if e.Call != nil {
			add(path)
			files[e.Call.value("-MF")] = true
		}
	}
	delete(files, "")
	return files
}

// Invalidate implements buildsys.System. It only marks the ledger: Compile acts on that.
func (s *System) Invalidate(_ context.Context, since buildsys.Since) (bool, error) {
	o, l := s.outline(), s.ledger()
	// The journal of a build that was killed.
	if setting, err := os.ReadFile(filepath.Join(s.journalDir(), settingName)); err == nil {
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

	stale := map[string]bool{}
	for _, change := range since.Changes {
		switch path := change.Path; {
		case outputs[path], !read[path] && buildsys.IsProse(path):
			continue
		// Nothing says what a script, a makefile or a new file bears on.
		case !read[path], change.Kind != fingerprint.Modified, slices.Contains(o.Makefiles, path), o.Partial:
			return true, s.distrustAll()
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

// Trace implements buildsys.System.
func (s *System) Trace(context.Context) buildsys.Trace {
	o, l := s.outline(), s.ledger()
	trace := buildsys.Trace{Compiled: map[string]time.Time{}, Declared: map[string]bool{}, Written: written(o, l), Shared: true}
	own := func(path string) bool { return !trace.Written[path] && !s.job.IsSystem(path) && fsutil.IsFile(path) }
	for _, path := range o.Makefiles {
		if own(path) {
			trace.Configured = append(trace.Configured, path)
		}
	}
	inputs := s.graph(o, l).inputs
	for _, r := range o.TestRules {
		inputs[r.Target] = append(inputs[r.Target], r.Prerequisites...)
	}
	for _, files := range inputs {
		for _, file := range files {
			if !trace.Declared[file] && own(file) {
				trace.Declared[file], trace.Compiled[file] = true, s.began
			}
		}
	}
	return trace
}
