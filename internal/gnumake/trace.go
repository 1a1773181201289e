package gnumake

import (
	"context"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
)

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
