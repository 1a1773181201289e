package pipeline

import (
	"cmp"
	"context"
	"errors"

	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/build/prebuilt"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// mostAdoptions is how many prebuilt engines may fail their checks before a compile takes over.
const mostAdoptions = 2

// mayAdopt reports whether to look for a prebuilt engine. It fails if one is required and the manifest names none.
func mayAdopt(target plan.Target) (bool, error) {
	policy, offered := target.Request.Prebuilt, prebuilt.IsOffered(target)
	if policy == record.PrebuiltOnly && !offered {
		return false, problem.New(problem.Usage, "prebuilt-unset",
			"--prebuilt only, but the manifest has no `prebuilt`").
			WithFix("leave out --prebuilt")
	}
	return offered && policy != record.PrebuiltNever, nil
}

// adopt takes the prebuilt engines that suit a target through Produce, Prove and Publish, until one passes.
// If none does, miss says why, and a compile may follow. After an error, none may.
func (s *Session) adopt(ctx context.Context, v *view, target plan.Target, tried *attempt) (miss, err error) {
	*tried = tried.withTarget(target)
	s.noteHardware(v, target)
	search, miss := prebuilt.NewSearch(ctx, target, s.Progress)
	if search == nil {
		return nil, miss
	}
	v.search = search
	for failures := 0; failures < mostAdoptions && (miss == nil || failures > 0); failures++ {
		adopter, err := search.Next(ctx)
		if adopter == nil {
			return cmp.Or(miss, err, error(search.NoneSuits())), ctx.Err()
		}
		if miss != nil {
			s.Progress.Say(progress.Warning, "%v", miss)
		}
		reportAdoption(target, adopter, s.Progress)
		s.store.Prune(v.state)
		var candidate Candidate
		candidate, miss = ProduceAndProve(ctx, adopter, s.store, Site{
			GPUs: target.GPUs, Env: target.Env, Secrets: s.secrets(v.request), Advisor: target.Advisor(),
			Progress: s.Progress, RequireSmoke: s.RequireSmoke, NoSmoke: s.NoSmoke,
		})
		tried.Record = adopter.Record()
		*tried = tried.withCandidate(candidate)
		switch {
		case miss == nil:
			return nil, s.publishAdopted(v, target, candidate, tried)
		case ctx.Err() != nil, problem.From(miss, problem.Check).ID == smoke.IDRequired:
			return nil, miss // a compiled engine would fare no better
		}
		miss = blameEntry(Explain(miss), adopter.Entry, candidate.Build != nil)
	}
	return miss, ctx.Err()
}

// blameEntry rewords the failure of an engine that has arrived whole, since its fix is meant for whoever compiled it.
func blameEntry(err error, entry prebuilt.Entry, arrived bool) error {
	failure := problem.From(err, problem.Check)
	if arrived {
		failure.Cause = "the prebuilt engine " + entry.Name + " does not work here: " + failure.Cause
		failure.Fix = "compile it, with --prebuilt auto, and tell the project's maintainers"
	}
	return failure
}

func reportAdoption(target plan.Target, adopter *prebuilt.Adopter, report progress.Func) {
	for _, warning := range target.Warnings {
		report.Say(progress.Warning, "%s", warning)
	}
	report.Say(progress.Finished, "%s · prebuilt with %s", subjectOf(target, "no GPU"), adopter.Toolchain())
	reportMessages(target, adopter.Entry.SDK.Version, report)
	if size := adopter.DownloadSize(); size > 0 {
		report.Say(progress.Note, "downloading %s (%s)", adopter.Entry.Name, prose.Bytes(size))
	}
}

func (s *Session) publishAdopted(v *view, target plan.Target, candidate Candidate, tried *attempt) error {
	for _, warning := range candidate.Build.Warnings {
		s.Progress.Say(progress.Warning, "%s", warning)
	}
	if v.purpose == toBuild {
		v.state.Request = &v.request
	}
	v.noteVariables(candidate.Inputs)
	return s.publish(v, target, candidate, tried)
}

// reportMiss tells the user why the engine is compiled after all.
func (s *Session) reportMiss(miss error) {
	kind := progress.Warning
	if problem.From(miss, problem.Check).ID == prebuilt.IDNone {
		kind = progress.Note
	}
	s.Progress.Say(kind, "%v; compiling instead", miss)
}

// withMiss adds to the failure of a compile why there was no prebuilt engine either. miss may be nil.
func withMiss(err, miss error) error {
	failure, ok := errors.AsType[*problem.Error](err)
	if ok && miss != nil {
		failure.Notes = append(failure.Notes, problem.Note{Label: "prebuilt", Text: miss.Error()})
	}
	return err
}

// pruneDownloads removes what no build uses, except what the last search may want again.
func (s *Session) pruneDownloads(v *view) {
	var keep []string
	if v.search != nil {
		keep = v.search.Downloads()
	}
	if fsutil.Exists(s.store.DownloadDir()) {
		_ = s.store.PruneDownloads(keep)
	}
}
