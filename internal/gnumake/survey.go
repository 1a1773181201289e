package gnumake

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/internal/shell"
)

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
