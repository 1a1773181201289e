package pipeline

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Outcome says how a build ended. Its values are those of package engine.
type Outcome string

// The outcomes.
const (
	Built  Outcome = "built"
	Fresh  Outcome = "fresh"
	Failed Outcome = "failed"
)

// Result describes a build. After a failure it holds what had been decided by then.
type Result struct {
	Outcome Outcome
	Record  record.Record
	WorkDir string
}

func resultOf(outcome Outcome, build *store.Build) Result {
	return Result{Outcome: outcome, Record: build.Record, WorkDir: build.Provenance.WorkDir}
}

// Build makes the current build match the request, and ends the hold of any rollback.
func (s *Session) Build(ctx context.Context) (Result, error) {
	failed := Result{Outcome: Failed}
	if err := s.checkRequest(); err != nil {
		return failed, err
	}
	lock, err := s.lock(ctx)
	if err != nil {
		return failed, err
	}
	defer s.unlock(lock)
	v, err := s.loadState(ctx, toBuild)
	if err != nil {
		return failed, err
	}
	result, err := s.refresh(ctx, v, s.decide(ctx, v))
	if err != nil || result.Outcome == Built {
		return result, err
	}
	v.state.Request, v.state.Held, v.state.Failure = &v.request, false, nil
	if err := cmp.Or(s.store.Save(v.state), s.checkRequiredSmoke(result.Record)); err != nil {
		result.Outcome = Failed
		return result, err
	}
	if len(v.state.Waiting) > 0 {
		s.carry(&v.state, v.build)
	}
	return result, nil
}

// refresh carries out a Start, a Retest or a Rebuild, but does not start the engine. It needs the lock.
func (s *Session) refresh(ctx context.Context, v *view, action Action) (Result, error) {
	reasons := action.Reasons
	switch action.Kind {
	case Start:
		return resultOf(Fresh, v.build), nil
	case Retest:
		s.Progress.Say(progress.Note, "testing again: %s", reasons[0])
		passedBefore := v.build.Smoke == record.Passed || v.build.Loaded && len(v.build.Provenance.Tests) == 0
		result, err := s.retest(ctx, v)
		if err == nil || !passedBefore && v.build.Origin != record.OriginPrebuilt || ctx.Err() != nil {
			return result, err
		}
		// It passed once or was made elsewhere, so the machine may be the cause, and another toolchain may suit it.
		reasons = []string{err.Error()}
	}
	if v.build != nil {
		s.Progress.Say(progress.Note, "rebuilding: %s", prose.Some(reasons))
	}
	return s.rebuild(ctx, v)
}

// rebuild runs the stages, and remembers a failure for later starts.
func (s *Session) rebuild(ctx context.Context, v *view) (Result, error) {
	earlier := v.state.Request
	tried, err := s.runStages(ctx, v)
	s.consumed = tried.sources
	s.secrets(v.request).HideInProblem(err)
	switch {
	case err == nil || ctx.Err() != nil:
	case len(s.Request.Targets) > 0 && problem.From(err, problem.Build).ID == buildsys.IDUnknownTarget:
		// Starts must not repeat a mistyped name.
		v.state.Request = earlier
		_ = s.store.Save(v.state)
	default:
		err = Explain(err)
		suggestAgain(err, lastRequest(earlier, v.build), v.request.Request)
		s.rememberFailure(v, tried.sources, err)
	}
	// A copy that failed its test stays until the next build, so that the test can be repeated by hand.
	if tried.Record.Smoke != record.Failed {
		s.store.Prune(v.state)
	}
	s.pruneDownloads(v)
	return tried.Result, err
}

// Explain gives a cause and a fix to an error in gpusetup's own file operations, such as on a full disk.
func Explain(err error) error {
	if _, known := errors.AsType[*problem.Error](err); known {
		return err
	}
	failure := problem.From(err, problem.Build).WithFix("correct the cause, and build again")
	if report, _ := diagnose.Scan(strings.NewReader("error: "+err.Error()), nil); len(report.Findings) > 0 {
		failure.Diagnosis = report.Findings[0].Diagnosis
	}
	return failure
}
