package engine

import (
	"cmp"
	"context"

	"github.com/gpusetup/gpusetup/internal/cards"
	"github.com/gpusetup/gpusetup/internal/fresh"
	"github.com/gpusetup/gpusetup/internal/pin"
	"github.com/gpusetup/gpusetup/internal/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Ensure returns an engine to start, rebuilding it first if anything has changed.
// When nothing has, it starts no process, takes no lock and reports no progress.
//
// If the rebuild fails, it returns the last good engine with [Engine.RebuildError] set, unless Strict forbids that.
func Ensure(ctx context.Context, o Options) (*Engine, error) {
	s, err := open(o)
	if err != nil {
		return nil, err
	}
	v, err := s.look(ctx, toStart)
	if err != nil {
		return nil, err
	}
	if engine, done, err := s.withoutBuilding(ctx, v); done {
		return engine, err
	}
	if v.build == nil {
		if err := s.checkRequest(); err != nil {
			return nil, err
		}
	}

	lock, err := s.lock(ctx)
	if err != nil {
		return s.lastGood(ctx, v, err)
	}
	defer lock.Release()
	// Whoever held the lock may have done the work.
	if v, err = s.look(ctx, toStart); err != nil {
		return nil, err
	}
	if engine, done, err := s.withoutBuilding(ctx, v); done {
		return engine, err
	}
	result, err := s.refresh(ctx, v)
	if err = cmp.Or(err, s.checkRequiredSmoke(result.Record)); err != nil {
		return s.lastGood(ctx, v, err)
	}
	return s.engineOf(v.build, v.verdict.Cards)
}

// withoutBuilding settles a start that needs no build: one that is fresh, held, or known to fail.
func (s *session) withoutBuilding(ctx context.Context, v *view) (_ *Engine, done bool, _ error) {
	switch held := v.state.Held && v.build != nil; {
	case held:
		if why := cmp.Or(s.mismatch(v.build, v.order), fresh.Hindrance(v.build, v.verdict.Cards)); why != "" {
			return nil, true, problem.New(problem.Toolchain, "held-build-unusable", "the build that rollback holds cannot be used: %s", why).WithFix("gpusetup build")
		}
		if !v.verdict.Fresh() {
			s.Progress.Say(progress.Note, "starting the build that rollback holds; `gpusetup build` ends the hold")
		}
	case !v.verdict.Fresh() || v.verdict.Retest != "":
		failure := s.knownFailure(ctx, v)
		if failure == nil {
			return nil, false, nil
		}
		engine, err := s.lastGood(ctx, v, failure)
		return engine, true, err
	case v.verdict.Now.Learned():
		// After a touch, this spares the next start the hashing.
		_ = v.verdict.Now.Save(v.build.InputsFile())
	}
	if err := s.checkRequiredSmoke(v.build.Record); err != nil {
		return nil, true, err
	}
	// If it was pruned just now, a newer one is current.
	engine, err := s.engineOf(v.build, v.verdict.Cards)
	return engine, err == nil, nil
}

// lastGood returns the newest build that can still run here, in place of the one that failed.
func (s *session) lastGood(ctx context.Context, v *view, cause error) (*Engine, error) {
	if ctx.Err() != nil || s.Strict || problem.From(cause, problem.Build).ID == pin.IDMissing {
		return nil, cause
	}
	hindrance := ""
	for _, id := range v.state.Kept() {
		build, _ := s.store.Build(id)
		if build == nil || s.checkRequiredSmoke(build.Record) != nil {
			continue
		}
		hardware := v.hardware
		if build.SDK != nil && len(hardware.GPUs) == 0 {
			hardware = s.hardware(ctx, v)
		}
		gpus, err := cards.For(hardware, build.Backend, build.Archs, v.order.GPUs)
		why := cmp.Or(s.mismatch(build, v.order), fresh.Hindrance(build, gpus))
		if failure := v.state.Failure; failure != nil && failure.Broken == id && failure.Key == s.failureKey(v) {
			why = "it fails its smoke test on this machine now"
		}
		if hindrance = cmp.Or(hindrance, why); why != "" || err != nil {
			continue
		}
		if engine, err := s.engineOf(build, gpus); err == nil {
			engine.RebuildError = cause
			return engine, nil
		}
	}
	if hindrance != "" {
		return nil, problem.From(cause, problem.Build).WithNote("note", "the last build cannot stand in: %s", hindrance)
	}
	return nil, cause
}

// mismatch keeps what this very call names from being swapped for something else. It is "" for a build that may stand in.
func (s *session) mismatch(build *store.Build, order store.Order) string {
	asked, then := s.Request, build.Basis.Order
	if (asked.Backend != "" || len(asked.Archs) > 0) && order.Backend != build.Backend ||
		asked.SDK != "" && order.SDK != then.SDK || asked.HostCompiler != "" && order.HostCompiler != then.HostCompiler {
		return "it was made with another backend, SDK or compiler than the one asked for"
	}
	return ""
}
