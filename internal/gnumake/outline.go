package gnumake

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/internal/shell"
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

func (s *System) survey(ctx context.Context, log io.Writer) (outline, error) {
	o, err := s.readMakefiles(ctx, log)
	if err != nil {
		return o, err
	}
	// Even a dry run remakes makefiles, and when forced it would overwrite one that the user has edited.
	options := slices.Concat(dryRunOptions(), []string{"--always-make"}, assumeOld(o.TopMakefiles))
	rehearse := func(goals ...string) (dryRun, bool) {
		output, err := proc.Command{Argv: s.command(goals, options...), Dir: s.job.Source, Env: s.env()}.Output(ctx)
		run := parseDryRun(output, s.job.Source)
		o.Makefiles = append(o.Makefiles, run.makefiles...)
		return run, err == nil
	}
	rehearseNamed := func(goals ...string) (dryRun, bool) {
		run, complete := rehearse(goals...)
		for _, goal := range goals {
			if slices.ContainsFunc(run.complaints, func(line string) bool { return strings.Contains(line, "No rule to make target '"+goal+"'.") }) {
				o.Unknown = append(o.Unknown, goal)
			}
		}
		return run, complete
	}

	run, complete := rehearseNamed(s.job.Settings.Targets...)
	o.Rules = run.rules
	for _, name := range s.job.Named() {
		if _, made := o.rule(s.path(name)); made {
			continue
		}
		if run, ok := rehearse(name); ok && len(run.rules) > 0 {
			o.MoreGoals, o.Rules = append(o.MoreGoals, name), o.withNew(run.rules)
		}
	}
	for _, test := range s.job.Settings.Smoke {
		if test.Make != nil {
			run, _ := rehearseNamed(test.Make...)
			o.TestRules = append(o.TestRules, run.rules...)
		}
	}
	// A dry run follows $(MAKE), and not a plain make.
	o.Partial = !complete || slices.ContainsFunc(o.Rules, callsPlainMake)
	o.Routes = s.routes(o)
	slices.Sort(o.Makefiles)
	o.Makefiles = slices.Compact(o.Makefiles)
	return o, ctx.Err()
}

// readMakefiles has Make read the makefiles and build nothing, which is where a Makefile's own checks fail.
func (s *System) readMakefiles(ctx context.Context, log io.Writer) (outline, error) {
	const goal, mark = ".gpusetup-survey", "gpusetup-survey: "
	ask := fmt.Sprintf("--eval=%s: ; @: $(info %s$(SHELL))$(info %[2]s$(MAKEFILE_LIST))$(info %[2]s$(PATH))", goal, mark)
	argv := s.command([]string{goal}, "--dry-run", ask)
	fmt.Fprintf(log, "$ %s\n", shell.Join(argv))
	var output strings.Builder
	if err := s.run(ctx, argv, s.env(), io.MultiWriter(log, &output)); err != nil {
		return outline{}, err
	}
	var answers []string
	for line := range strings.Lines(output.String()) {
		if answer, ok := strings.CutPrefix(line, mark); ok {
			answers = append(answers, strings.TrimSpace(answer))
		}
	}
	if len(answers) != 3 {
		return outline{}, fmt.Errorf("%s is not GNU Make 4 or later", argv[0])
	}
	return outline{Shell: cmp.Or(answers[0], "/bin/sh"), TopMakefiles: strings.Fields(answers[1]), ownPath: !strings.HasPrefix(answers[2], s.shimDir)}, nil
}

func callsPlainMake(r rule) bool {
	for command := range strings.FieldsFuncSeq(r.Recipe, func(c rune) bool { return strings.ContainsRune("\n;&|(", c) }) {
		if fields := strings.Fields(command); len(fields) > 0 && fields[0] == "make" {
			return true
		}
	}
	return false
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

// settled lists the files that a forced build must leave alone: the makefiles, and those that are made once from nothing,
// such as a download or a copy of the default settings that the user then edits.
func (s *System) settled(o outline) []string {
	names := slices.Clone(o.TopMakefiles)
	for _, r := range slices.Concat(o.Rules, o.TestRules) {
		if r.Name != "" && !r.Phony && len(r.Prerequisites) == 0 && !s.compiles(o, r) && fsutil.Exists(r.Target) {
			names = append(names, r.Name)
		}
	}
	return names
}
