package engine

import (
	"context"

	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// State is what [Status] finds.
type State struct {
	Fresh bool
	// Reasons name each file, tool or GPU that changed.
	Reasons []string
	// Retest says why the next start will run the smoke tests again, or is "".
	Retest string
	// Held is set after a [Rollback]: starts do not rebuild.
	Held bool
	// Failure is what the last rebuild failed with, while starts are not trying it again.
	Failure *problem.Error
	// Record is the published build, or nil.
	Record *record.Record
}

// Status says whether the published build is fresh, and why not. It changes nothing, and runs none of the project's code.
func Status(ctx context.Context, o Options) (State, error) {
	s, err := open(o)
	if err != nil {
		return State{}, err
	}
	v, err := s.look(ctx, toReport)
	if err != nil {
		return State{}, err
	}
	state := State{Fresh: v.verdict.Fresh(), Reasons: v.verdict.Reasons, Retest: v.verdict.Retest, Held: v.state.Held}
	if v.build != nil {
		state.Record = &v.build.Record
	}
	if !state.Fresh {
		// A rebuild would stop at bad input, so that is the first thing to know.
		if err := s.checkRequest(); err != nil {
			return state, err
		}
		state.Failure = s.knownFailure(ctx, v)
	}
	return state, nil
}
