package pipeline

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/state/freshness"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Watch rebuilds and tests, and does so again after each change to the build's inputs, until ctx ends. It passes each
// round's outcome to done. It gives up at once if the first round fails for a bad request or for want of a toolchain,
// since no edit is likely to help.
func Watch(ctx context.Context, o Options, done func(Result, error)) error {
	o.EnsureFresh = true
	s, err := Open(o)
	if err == nil {
		err = s.checkRequest()
	}
	if err != nil {
		return err
	}
	counts := rewrites{}
	for isFirst := true; ; isFirst = false {
		before, err := s.currentInputs(ctx)
		if err != nil {
			return err
		}
		// A session serves one command.
		round := *s
		round.watching = true
		result, err := round.Test(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil && isFirst && !isEditable(err) {
			return err
		}
		done(result, err)
		if err := s.awaitEdit(ctx, cmp.Or(round.consumed, before), counts); err != nil {
			return err
		}
	}
}

// isEditable reports whether a change to the project's files may cure a failure.
func isEditable(err error) bool {
	failure := problem.From(err, problem.Build)
	return failure.Kind != problem.Usage && failure.Kind != problem.Toolchain
}

// currentInputs takes a snapshot of the project, with the files elsewhere that the published build has read.
func (s *Session) currentInputs(ctx context.Context) (*fingerprint.Snapshot, error) {
	state, _ := s.store.State()
	if _, now, err := freshness.StartScan(ctx, s.store.InputsFile(state.Current), s.project).Wait(); now != nil {
		return now, err
	}
	return fingerprint.Take(ctx, fingerprint.Spec{Root: s.project.Dir, Skip: []string{s.store.Dir}}, nil)
}

// mostRestarts is how many rounds in a row a source may change in, before it is taken for the build's own output.
const mostRestarts = 4

// rewrites counts, for each file, the rounds in a row during which it has changed. A save during a round must start
// another, but a build or a test that writes a new file into the project each time must not do so for ever.
type rewrites map[string]int

// awaitEdit waits for a reason to start another round. used is the snapshot that the last round went by.
func (s *Session) awaitEdit(ctx context.Context, used *fingerprint.Snapshot, counts rewrites) error {
	now, err := fingerprint.Take(ctx, used.Spec(), used)
	if err != nil {
		return err
	}
	earlier, again := maps.Clone(counts), false
	clear(counts)
	for _, change := range now.Changes(used) {
		path := change.Path
		counts[path] = earlier[path] + 1
		isPath := func(file string) bool { return fsutil.Abs(s.project.Dir, file) == path }
		switch {
		case !fingerprint.IsSource(path) && !slices.ContainsFunc(used.Spec().Files, isPath):
		case counts[path] < mostRestarts:
			again = true
		case counts[path] == mostRestarts:
			s.Progress.Say(progress.Warning, "%s changed during each of the last %d rounds, so the build may be "+
				"writing it; if you did, save it once more", fsutil.Shorten(s.project.Dir, path), mostRestarts)
		}
	}
	if again {
		return nil
	}
	s.Progress.Say(progress.Note, "waiting for changes; Ctrl-C ends it")
	saved, err := freshness.AwaitChange(ctx, now, func(path string) bool { return counts[path] > 0 })
	for _, change := range saved {
		delete(counts, change.Path)
	}
	return err
}
