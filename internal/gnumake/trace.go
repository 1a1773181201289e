package gnumake

import (
	"context"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// Trace implements buildsys.System.
func (s *System) Trace(context.Context) buildsys.Trace {
	o, l := s.outline(), s.ledger()
	trace := buildsys.Trace{Compiled: map[string]time.Time{}, Declared: map[string]bool{}, Written: written(o, l), Editable: map[string]bool{}, Shared: true}
	own := func(path string) bool { return !trace.Written[path] && !s.job.IsSystem(path) && fsutil.IsFile(path) }
	for _, path := range o.Makefiles {
		if own(path) {
			trace.Configured = slices.Concat(trace.Configured, []string{path}, s.missingIncludes(path))
		}
	}
	inputs := s.graph(o, l).inputs
	for _, r := range o.TestRules {
		inputs[r.Target] = append(inputs[r.Target], r.Prerequisites...)
	}
	editable := map[string]bool{}
	for _, r := range o.Rules {
		editable[r.Target] = s.editable(o, l, r)
	}
	for _, files := range inputs {
		for _, file := range files {
			if editable[file] && fingerprint.IsSource(file) {
				trace.Editable[file], trace.Compiled[file] = true, s.began
			}
			if !trace.Declared[file] && own(file) {
				trace.Declared[file], trace.Compiled[file] = true, s.began
			}
		}
	}
	return trace
}

// missingIncludes finds the optional makefiles that one names plainly, whose appearance is a change.
func (s *System) missingIncludes(makefile string) []string {
	text, _ := os.ReadFile(makefile)
	var missing []string
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 2 && slices.Contains([]string{"-include", "sinclude"}, fields[0]) {
			if name := fields[1]; !strings.ContainsAny(name, "$*") && !strings.HasSuffix(name, ".d") && !fsutil.Exists(s.path(name)) {
				missing = append(missing, s.path(name))
			}
		}
	}
	return missing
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
