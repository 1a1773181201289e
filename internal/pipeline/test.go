package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Test runs the smoke tests again on the published build, and checks that it loads. It rebuilds first if the tests need
// a build folder that is gone, or if the build is stale and EnsureFresh is set.
func (s *Session) Test(ctx context.Context) (Result, error) {
	failed := Result{Outcome: Failed}
	if s.exported != "" && s.TestFilter == "" {
		return s.testExported(ctx)
	}
	lockState := s.lockIfBuilt
	if s.EnsureFresh {
		if err := s.checkRequest(); err != nil {
			return failed, err
		}
		lockState = s.lock
	}
	lock, err := lockState(ctx)
	if err != nil {
		return failed, err
	}
	defer s.unlock(lock)
	v, err := s.loadState(ctx, toReport)
	if err != nil || v.build == nil && !s.EnsureFresh {
		return failed, cmp.Or(err, s.nothingBuilt())
	}

	// Whoever watches wants the sources as they are saved, whatever a rollback holds.
	held := v.state.Held && !s.watching
	switch {
	case v.build == nil:
	case held && !s.canTest(v.build):
		return failed, problem.New(problem.Usage, "held-build-untestable",
			"the tests need the build directory, which has moved on from the build that rollback holds").
			WithFix("check out that build's sources, and run: gpusetup build")
	case s.EnsureFresh && !v.verdict.Fresh() && !held:
		s.Progress.Say(progress.Note, "rebuilding: %s", prose.Some(v.verdict.Reasons))
	case s.watching && s.NoSmoke:
		return resultOf(Fresh, v.build), nil
	case !s.canTest(v.build):
		s.Progress.Say(progress.Note, "rebuilding: the tests need the build directory, which is gone or has changed")
	default:
		return s.testPublished(ctx, v)
	}
	return s.rebuildAndTest(ctx, v)
}

// canTest reports whether the tests that are wanted can run without a rebuild.
func (s *Session) canTest(build *store.Build) bool {
	needsFolder := func(test smoke.Test) bool { return test.InBuildFolder && s.wants(test) }
	return !slices.ContainsFunc(build.Provenance.Tests, needsFolder) || canRetest(build)
}

func (s *Session) wants(test smoke.Test) bool { return strings.Contains(test.Name, s.TestFilter) }

// rebuildAndTest leaves the tests to the build, unless only some are wanted.
func (s *Session) rebuildAndTest(ctx context.Context, v *view) (Result, error) {
	if s.TestFilter == "" {
		return s.rebuild(ctx, v)
	}
	required := s.RequireSmoke
	s.NoSmoke, s.RequireSmoke = true, false
	result, err := s.rebuild(ctx, v)
	s.RequireSmoke = required
	if err == nil {
		v, err = s.loadState(ctx, toReport)
	}
	if err != nil {
		return result, err
	}
	result, err = s.testPublished(ctx, v)
	if err == nil {
		result.Outcome = Built
	}
	return result, err
}

func (s *Session) testPublished(ctx context.Context, v *view) (Result, error) {
	built := v.build.Built.Local().Format(time.DateTime)
	if v.verdict.Fresh() {
		s.Progress.Say(progress.Note, "testing the build of %s, which is up to date", built)
	} else {
		s.Progress.Say(progress.Warning, "testing a stale build: %s; it was built %s, and --ensure would rebuild it",
			prose.Some(v.verdict.Reasons), built)
	}
	test := s.retest
	if s.TestFilter != "" {
		test = s.testSome
	}
	result, err := test(ctx, v)
	err = cmp.Or(err, s.checkRequiredSmoke(result.Record))
	if err != nil {
		result.Outcome = Failed
	}
	return result, err
}

// testSome runs the tests that TestFilter picks. It saves nothing, since they do not prove the whole build.
func (s *Session) testSome(ctx context.Context, v *view) (Result, error) {
	a := v.build.Artifact()
	names := lists.Map(a.Tests, func(test smoke.Test) string { return test.Name })
	a.Tests = lists.Filter(a.Tests, s.wants)
	if len(a.Tests) == 0 {
		return resultOf(Failed, v.build), problem.New(problem.Usage, "unknown-test",
			"no smoke test has %q in its name", s.TestFilter).
			WithNote("found", "%s", cmp.Or(strings.Join(names, ", "), "the project defines none")).
			WithFix("give --filter a part of one test's name")
	}
	tested, err := runTests(ctx, a, s.retestSite(v))
	if err == nil {
		kind := progress.Note
		if tested.Result == record.Passed {
			kind = progress.Finished
		}
		s.Progress.Say(kind, "%s · %d of %s", tested.Outcome, len(a.Tests), prose.Count(len(names), "test"))
	}
	return resultOf(Fresh, v.build.WithTests(tested)), err
}
