package pipeline

import (
	"context"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// carry moves the files that the engine wrote in other builds into the build to, and updates state.Waiting.
// It needs the lock.
func (s *Session) carry(state *store.State, to *store.Build) {
	s.carried = to.ID
	// If to is only a fallback, the files must later move back out of it. Add it to Waiting before they arrive, in case
	// this process is killed during the move.
	var standIn []string
	if to.ID != state.Current {
		standIn = []string{to.ID}
	}
	if !s.saveWaiting(state, lists.AppendNew(slices.Clone(state.Waiting), standIn...)) {
		return
	}
	handover := s.store.Carry(to)
	others := lists.Filter(handover.Waiting, func(id string) bool { return id != state.Current })
	s.saveWaiting(state, append(others, standIn...))
	s.sayWhere(handover)
}

func (s *Session) saveWaiting(state *store.State, waiting []string) (saved bool) {
	if slices.Equal(state.Waiting, waiting) {
		return true
	}
	next := *state
	next.Waiting = waiting
	err := s.store.Save(next)
	if err == nil {
		*state = next
	}
	return err == nil
}

func (s *Session) sayWhere(handover store.Handover) {
	if len(handover.Outdated) > 0 {
		s.Progress.Say(progress.Warning, "the build has a new %s, but the engine's altered copy is kept; "+
			"delete that from the published directory to get the new one", prose.Some(handover.Outdated))
	}
	for _, left := range handover.Left {
		why := "they cannot safely go into the new build, so move or delete them yourself"
		switch {
		case left.InUse:
			why = "a start will move them once the engine has stopped running"
		case left.Err != nil:
			why = "moving them failed: " + left.Err.Error()
		}
		s.Progress.Say(progress.Warning, "the engine's files in %s stay there (%s): %s",
			left.Dir, prose.Some(left.Names), why)
	}
}

// start leases a build for starting, after moving as many of the engine's own files into it as it can.
// Nearly always none are waiting, and it only takes the lease.
func (s *Session) start(ctx context.Context, v *view, build *store.Build, gpus machine.GPUSelection) (*Ready, error) {
	waiting := lists.Filter(append([]string{v.state.Current}, v.state.Waiting...), func(id string) bool {
		return id != build.ID
	})
	if len(waiting) > 0 && s.carried != build.ID {
		err := s.catchUp(ctx, v, waiting, build)
		if err != nil {
			return nil, err
		}
	}
	return s.lease(build, gpus)
}

// catchUp moves the engine's files from the waiting builds into build. It takes the lock only if there is a file to
// move, or the list of waiting builds must change.
func (s *Session) catchUp(ctx context.Context, v *view, waiting []string, build *store.Build) error {
	handover := s.store.Survey(waiting, build)
	standsIn := build.ID != v.state.Current
	var lock *store.Lock
	var err error
	switch mustCarry := handover.Due || standsIn && !slices.Contains(v.state.Waiting, build.ID); {
	case !mustCarry && (standsIn || len(handover.Waiting) == len(waiting)):
		s.sayWhere(handover)
		return nil
	case s.locked:
		s.carry(&v.state, build)
		return nil
	case mustCarry:
		lock, err = s.lock(ctx)
	default:
		// Shortening the list is not worth a wait.
		lock, err = s.store.TryLock()
	}
	if err != nil {
		// A user who may only read the state can still start the engine.
		for i := range handover.Left {
			if handover.Due {
				handover.Left[i].Err = err
			}
		}
		s.sayWhere(handover)
		return ctx.Err()
	}
	defer s.unlock(lock)
	state, err := s.store.State()
	if err != nil {
		return err
	}
	if state.Current != v.state.Current {
		return errReplaced
	}
	s.carry(&state, build)
	if !standsIn {
		s.store.Prune(state)
	}
	return nil
}
