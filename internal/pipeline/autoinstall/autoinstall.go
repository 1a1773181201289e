// Package autoinstall is `--install`: it builds, installs what the build turns out to lack, and builds again.
package autoinstall

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/machine/packages"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Options say how to install. They must keep the same fields as engine.Installer.
type Options struct {
	// Yes installs without asking, and NoRoot leaves the distro's packages alone.
	Yes, NoRoot bool
	// Answers is where a question's answer is read, or nil if nobody can be asked.
	// Out gets the question, and the installers' output.
	Answers io.Reader
	Out     io.Writer
}

// WithDefaults fills in stderr as Out, and stdin as Answers if both are a terminal.
func (o Options) WithDefaults() Options {
	if o.Out == nil {
		o.Out = os.Stderr
	}
	out, isFile := o.Out.(*os.File)
	if o.Answers == nil && isatty.IsTerminal(os.Stdin.Fd()) && (!isFile || isatty.IsTerminal(out.Fd())) {
		o.Answers = os.Stdin
	}
	return o
}

// installer is one run of Repeat.
type installer struct {
	Options
	env    proc.Env
	report progress.Func
	// tried are the commands and the other things that a round has already gone for.
	tried []string
	// refreshed is set once the distro's package lists have been updated.
	refreshed bool
	// sizes says how much each command downloads, where that is known.
	sizes map[string]string
}

// Build is like [pipeline.Session.Build], but when the build fails for lack of packages, it installs them and tries
// again.
func Build(ctx context.Context, build pipeline.Options, o Options) (pipeline.Result, error) {
	result := pipeline.Result{Outcome: pipeline.Failed}
	err := repeat(ctx, build, o, func(s *pipeline.Session) (err error) {
		result, err = s.Build(ctx)
		return err
	})
	return result, err
}

// Ensure does the same for [pipeline.Session.Ensure]. It installs nothing while there is an engine that can start.
func Ensure(ctx context.Context, build pipeline.Options, o Options) (*pipeline.Ready, error) {
	var ready *pipeline.Ready
	err := repeat(ctx, build, o, func(s *pipeline.Session) (err error) {
		ready, err = s.Ensure(ctx)
		return err
	})
	return ready, err
}

func repeat(ctx context.Context, build pipeline.Options, o Options, work func(*pipeline.Session) error) error {
	if build.Env == nil {
		build.Env = os.Environ()
	}
	return Repeat(ctx, build.Env, build.Progress, o, func() error {
		session, err := pipeline.Open(build)
		if err != nil {
			return err
		}
		session.Installing = true
		return work(session)
	})
}

// Repeat runs work until it succeeds, or fails for a reason that no installation cures. env is the installers'.
func Repeat(ctx context.Context, env proc.Env, report progress.Func, o Options, work func() error) error {
	in := &installer{Options: o, env: env, report: report, sizes: map[string]string{}}
	for {
		err := work()
		if err == nil || ctx.Err() != nil {
			return err
		}
		if err := in.installFor(ctx, err); err != nil {
			return err
		}
	}
}

// installFor gets what a failed build lacks. If it gets nothing, it returns that failure, with a note on why if
// something was missing.
func (in *installer) installFor(ctx context.Context, cause error) error {
	failure := problem.From(cause, problem.Build)
	missing, ok := errors.AsType[*plan.MissingPackages](cause)
	if !ok {
		return cause
	}
	missing.Site.NoRoot = in.NoRoot
	steps, whyNone := in.next(missing)
	if steps == nil {
		failure.Notes = append(failure.Notes, whyNone...)
		return failure
	}
	steps = slices.DeleteFunc(steps, func(step packages.Step) bool { return step.Refresh && in.refreshed })
	in.report.Say(progress.Warning, "%s", failure.Cause)
	if !in.Yes {
		if in.Answers == nil {
			return failure.WithNote("note",
				"nothing was installed, since stdin or stderr is not a terminal; --yes installs without asking")
		}
		if agreed, answered := in.ask(ctx, steps); !answered {
			return failure.WithNote("note",
				"nothing was installed, since the question got no answer; --yes installs without asking")
		} else if !agreed {
			return failure.WithNote("note", "nothing was installed")
		}
	}
	return in.run(ctx, steps, failure)
}

// next returns the commands of the next round, or else the reason why there are none. Submodules come first, since
// they may hold what a package would only resemble. Nothing is tried twice, so the rounds come to an end.
func (in *installer) next(missing *plan.MissingPackages) (steps []packages.Step, whyNone []problem.Note) {
	site, needs := missing.Site, missing.Needs
	note := func(label, text string) []problem.Note { return []problem.Note{{Label: label, Text: text}} }
	if in.isNew(lists.Map(missing.Fetch, packages.Step.String)...) {
		if _, err := proc.LookPath("git", "", site.Env); err != nil {
			steps = site.DistroSteps([]string{"git"})
		}
		return append(steps, missing.Fetch...), nil
	}
	steps = site.Steps(needs)
	index := site.IndexSteps()
	installs := lists.Filter(steps, func(step packages.Step) bool { return !step.Refresh })
	switch list := strings.Join(needs, ", "); {
	// The same need has other steps once another SDK is in use, or another release is known to be wanted.
	case steps != nil && in.isNew(lists.Map(installs, packages.Step.String)...):
		return steps, nil
	case len(missing.Unsearched) > 0 && index != nil && in.isNew("the index"):
		return index, nil
	case steps != nil:
		return nil, note("tried", "installing "+list+", which did not fix it")
	case len(needs) > 0:
		return nil, note("note", "--install cannot get "+list+": "+
			cmp.Or(site.Obstacle(needs), "no package that is known to gpusetup suits this build"))
	case len(missing.Unsearched) > 0:
		return nil, note("note", "--install cannot get "+strings.Join(missing.Unsearched, ", ")+
			": it is not in gpusetup's table, and no index of packages can be used here")
	}
	return nil, note("tried", "fetching the submodules, which did not fix it")
}

// isNew reports whether any of these things has not been tried yet, and records them as tried.
func (in *installer) isNew(things ...string) bool {
	before := len(in.tried)
	in.tried = lists.AppendNew(in.tried, things...)
	return len(in.tried) > before
}

func (in *installer) run(ctx context.Context, steps []packages.Step, lack *problem.Error) error {
	for _, step := range steps {
		err := step.Simulate(ctx, in.env)
		if refusal, ok := errors.AsType[*packages.Refusal](err); ok {
			failure := problem.New(problem.Toolchain, "install-refused",
				"the installation was refused: %v", refusal).
				WithNote("for", "%s", lack.Cause).WithFix("if you accept that, install it yourself: %s", lack.Fix)
			if refusal.Output != "" {
				failure.ID, failure.Evidence = "install-failed", strings.TrimSpace(refusal.Output)
				failure.Fix = "correct what the installer says above, and build again"
			}
			failure.Others = lack.Diagnoses()
			return failure
		}
		if err == nil {
			in.report.Say(progress.Note, "running: %s", step)
			if size := in.sizeOf(ctx, step, true); size != "" {
				in.report.Say(progress.Note, "that %s", size)
			}
			err = step.Run(ctx, in.env, in.Out)
		}
		in.refreshed = in.refreshed || step.Refresh
		switch {
		case err == nil:
		case step.Optional && ctx.Err() == nil:
			in.report.Say(progress.Warning, "%s failed (%v); going on without it", step, err)
		default:
			failure := problem.New(problem.Toolchain, "install-failed", "the installation failed: %v", err).
				WithNote("ran", "%s", step).WithNote("for", "%s", lack.Cause).
				WithFix("correct what the installer says above, and build again")
			failure.Others = lack.Diagnoses()
			return failure
		}
	}
	return nil
}
