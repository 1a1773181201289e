package gnumake

import (
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// outline is what a whole build would do.
type outline struct {
	Version int `json:"version"`
	// Rules are the build's, and TestRules the `make` smoke tests'.
	Rules     []rule `json:"rules"`
	TestRules []rule `json:"test_rules"`
	// MoreGoals are the files that the manifest names, and that its targets leave out.
	MoreGoals    []string `json:"more_goals"`
	Makefiles    []string `json:"makefiles"`
	TopMakefiles []string `json:"top_makefiles"`
	// Partial is set when the build does more than a dry run can show.
	Partial bool              `json:"partial"`
	Shell   string            `json:"shell"`
	Routes  map[string]string `json:"routes"`
	// Unknown are the manifest's targets that the Makefile lacks.
	Unknown []string `json:"unknown"`

	// ownPath is set when the Makefile puts folders of its own before the shims.
	ownPath bool
}

func (s *System) outlineFile() string { return filepath.Join(s.job.WorkDir, "outline.json") }

func (s *System) outline() outline {
	var o outline
	_ = store.Read(s.outlineFile(), &o)
	return o
}

func (s *System) saveOutline(o outline) error {
	o.Version = store.Version
	return store.Write(s.outlineFile(), o)
}

func assumeOld(names []string) []string {
	var options []string
	for _, name := range names {
		options = append(options, "--assume-old="+name)
	}
	return options
}

func (s *System) path(name string) string { return fsutil.Abs(s.job.Source, name) }

func (o outline) rule(target string) (rule, bool) {
	if i := slices.IndexFunc(o.Rules, func(r rule) bool { return r.Target == target }); i >= 0 {
		return o.Rules[i], true
	}
	return rule{}, false
}

func (o outline) withNew(rules []rule) []rule {
	return append(o.Rules, slices.DeleteFunc(rules, func(r rule) bool { _, known := o.rule(r.Target); return known })...)
}

func (o outline) checkTargets() error {
	if len(o.Unknown) == 0 {
		return nil
	}
	return problem.New(problem.Usage, "unknown-target", "the manifest names the target %q, which the Makefile does not have", o.Unknown[0]).
		WithFix("correct the name, or set the variable that adds the target")
}

// compiles reports whether a rule's recipe names a compiler or the archiver.
func (s *System) compiles(o outline, r rule) bool {
	return slices.ContainsFunc(words(r.Recipe), func(word string) bool {
		return o.Routes[word] != "" || s.isShimName(filepath.Base(word))
	})
}
