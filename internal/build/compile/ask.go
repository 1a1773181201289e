package compile

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/buildsys/includes"
	"github.com/gpusetup/gpusetup/internal/project/infer"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// ask configures a project that does not list its backends, with other settings if need be, until the build would
// compile GPU code. It fails if none does, unless the build has steps that cannot be judged ahead.
func (c *Compiler) ask(ctx context.Context) error {
	target := c.plan.Target
	search := target.Definition.Search(target.Situation)
	search.SDK, search.Archs = c.plan.Job.Toolchain.SDK.Root, c.plan.Job.Toolchain.Archs
	remembered := target.Definition.Answer
	settings := c.plan.Job.Settings
	search.HasGoal = len(settings.Targets) > 0 && !slices.Equal(settings.Targets, []string{remembered.Goal}) ||
		settings.Engine != "" && !search.NeedsEngine
	scanner := includes.NewScanner(c.plan.Job.IsSystem, nil)
	search.Headers = func(command cmake.CompileCommand) []string {
		files, _ := scanner.Scan(command)
		return files
	}
	isFirst := true
	search.Configure = func(answer infer.Answer) (infer.Report, error) {
		if !isFirst {
			c.say(progress.Detail, "trying %s", cmp.Or(answer.Describe(search.Archs), "the first guess"))
			if err := c.switchTo(ctx, answer); err != nil {
				return infer.Report{}, err
			}
		}
		isFirst = false
		return c.configureAndReport(ctx)
	}
	answer, report, err := search.Run(remembered)
	if err != nil {
		return repair.Lasting(err)
	}
	if now := c.plan.Target.Inference; now != target.Inference {
		c.say(progress.Note, "%s", now)
	}
	// The text's refusal names the way out. It stands unless the build system has shown a better guess.
	isMixed := answer.Sure && report.CompilesOtherThan(target.Backend)
	if doubt := target.Doubt(); doubt != nil && answer.IsEmpty() && (!answer.Sure || isMixed) &&
		(report.Failure == nil || !target.Definition.Offers(target.Backend)) {
		return repair.Lasting(doubt)
	}
	switch {
	case report.Failure != nil:
		return c.explainDemand(report)
	case !answer.Sure && report.CompilesOtherThan(target.Backend) && !target.Definition.Mentions(target.Backend):
		return repair.Lasting(otherBackendOnly(target.Backend, report))
	case !answer.Sure && !report.Opaque:
		return repair.Lasting(c.noGPUSource(search.Tried()))
	}
	answer.Key = target.AnswerKey(answer)
	c.area.Answer = answer
	c.plan.Target, err = target.WithAnswer(answer)
	return err
}

// switchTo changes the plan to one with another answer, and readies the build folder for it.
func (c *Compiler) switchTo(ctx context.Context, answer infer.Answer) error {
	var err error
	c.plan.Target, err = c.plan.Target.WithAnswer(answer)
	if err == nil {
		err = c.replan()
	}
	if err == nil {
		_, err = c.invalidate(ctx)
	}
	return err
}

// configureAndReport runs one configure. A failure with a diagnosis goes in the report.
func (c *Compiler) configureAndReport(ctx context.Context) (infer.Report, error) {
	err := c.runConfigure(ctx)
	if _, diagnosed := errors.AsType[*repair.Failure](err); err != nil && !diagnosed {
		return infer.Report{}, err
	}
	report := c.system.Report(ctx)
	report.Failure = err
	if job := c.plan.Job; err == nil && !report.Opaque && !report.Compiles(job.Toolchain.Backend) {
		// Kernels may come ready made, in a library or in a file that is published as it is.
		withKernels := verify.WithKernels(report.Linked, job.Toolchain.Backend)
		report.Opaque = len(withKernels) > 0 || len(job.Settings.Publish) > 0
	}
	return report, nil
}

// explainDemand adds the exact -D to a failure whose cause is a variable with no value.
func (c *Compiler) explainDemand(report infer.Report) error {
	failed, _ := errors.AsType[*repair.Failure](report.Failure)
	if name := report.Demand(); name != "" && failed.Lasting {
		failed.Problem.Fix = "the project needs a value for " + name + ": add -D " + name + "=VALUE"
	}
	return failed
}

func (c *Compiler) noGPUSource(tried []string) error {
	backend := c.plan.Target.Backend
	name := strings.ToUpper(string(backend))
	failure := problem.New(problem.Check, verify.IDNoGPUCode,
		"the build as configured holds no %s kernels: it would run on the CPU", name).
		WithNote("found", "none of its commands compiles a %s source, so nothing was compiled", name)
	failure.Log = c.area.Log("configure")
	if len(tried) > 0 {
		failure = failure.WithNote("tried", "%s", strings.Join(tried, "; "))
	}
	if unused := c.unusedDefines(); len(unused) > 0 {
		failure = failure.WithNote("found", "CMake reports that the project never used %s", strings.Join(unused, ", "))
	}
	return failure.WithFix("turn the project's %s option on, with -D or under backends.%s.defines in the manifest; "+
		"or name what to build with --target", name, backend)
}

// otherBackendOnly is the error for a project whose GPU sources are all for another backend.
func otherBackendOnly(wanted gpu.Backend, report infer.Report) error {
	other := lists.Filter(backends.GPUNames(), report.Compiles)[0]
	return problem.New(problem.Check, verify.IDNoGPUCode, "the project compiles %s sources, and none for %s",
		strings.ToUpper(string(other)), strings.ToUpper(string(wanted))).
		WithFix("build it with --backend %s for a GPU of that vendor; or turn its %s option on with -D, if it has one",
			other, strings.ToUpper(string(wanted)))
}

func (c *Compiler) mustAsk() bool {
	return c.plan.Target.Definition.IsInferred() && c.plan.Target.Backend != gpu.CPU
}

// explainDebug adds to a failed audit the place where the project turns optimisation off, and the option that ends it.
func (c *Compiler) explainDebug(ctx context.Context, err error) error {
	failure, ok := errors.AsType[*problem.Error](err)
	if !ok || failure.ID != "not-optimised" {
		return err
	}
	cause, fix := c.system.Report(ctx).WhyDebug(c.plan.Job.Project)
	if cause == "" {
		return err
	}
	failure.Notes = append(failure.Notes, problem.Note{Label: "found", Text: cause})
	failure.Fix = fix + "; or pass --build-type Debug"
	// Only a configure gives a report, and the next try should say the same.
	c.area.ConfigureKey = ""
	return cmp.Or(c.area.Save(), err)
}

// warnOfDebug reports a forced Debug build that the audit has let through, since the project adds an -O of its own or
// has only host code.
func (c *Compiler) warnOfDebug(ctx context.Context) {
	if !verify.IsOptimisedType(c.plan.Job.BuildType.Value) {
		return
	}
	if report := c.system.Report(ctx); report.ForcesDebug() {
		cause, fix := report.WhyDebug(c.plan.Job.Project)
		c.say(progress.Warning, "%s; %s", cause, fix)
	}
}
