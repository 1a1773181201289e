// Package pipeline holds the stages that turn a request into a published engine, and the policy of a start.
//
// The stages are in this file, in order. Each takes values and returns one:
//
//	Resolve -> Choose -> Produce -> Prove -> Publish
//
// A prebuilt engine that suits takes the place of Choose and of the compile.
// `plan` and `pin` stop after Choose, and `matrix` stops before Publish. Whether they run at all is up to Decide.
package pipeline

import (
	"cmp"
	"context"

	"github.com/gpusetup/gpusetup/internal/artifact"
	"github.com/gpusetup/gpusetup/internal/build/compile"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/build/workarea"
	"github.com/gpusetup/gpusetup/internal/state/freshness"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// runStages takes one build through all the stages. It needs the lock.
// If a stage fails, the attempt holds what had been decided by then.
func (s *Session) runStages(ctx context.Context, v *view) (attempt, error) {
	tried := newAttempt(v)
	s.Progress.Say(progress.Started, "detect")
	target, err := resolveUnpinned(ctx, s.planInput(v))
	if err != nil {
		return tried, err
	}
	look, err := mayAdopt(target)
	if err != nil {
		return tried, err
	}
	var miss error
	if look {
		miss, err = s.adopt(ctx, v, target, &tried)
		if miss == nil || err != nil || v.request.Prebuilt == record.PrebuiltOnly {
			return tried, cmp.Or(err, miss)
		}
		s.reportMiss(miss)
		tried = newAttempt(v)
	}
	err = s.compile(ctx, v, target, &tried)
	return tried, withMiss(err, miss)
}

// compile takes a target through the stages that follow Resolve, with a compiler as the Producer.
func (s *Session) compile(ctx context.Context, v *view, target plan.Target, tried *attempt) error {
	target, err := target.HoldToPin(ctx)
	if err != nil {
		return err
	}
	*tried = tried.withTarget(target)
	s.noteHardware(v, target)
	ReportTarget(target, s.Progress)

	chosen, err := Choose(ctx, target, s.compileOptionsFor(v))
	if err != nil {
		return err
	}
	tried.Record = chosen.Record()
	if err := s.notePlan(v, chosen); err != nil {
		return err
	}

	compiler, err := compile.NewCompiler(chosen)
	if err != nil {
		return err
	}
	defer compiler.Close()
	site := SiteOf(chosen, s.Progress, s.RequireSmoke)
	site.NoSmoke = s.NoSmoke
	candidate, err := ProduceAndProve(ctx, compiler, s.store, site)
	*tried = tried.withCandidate(candidate)
	v.noteVariables(candidate.Inputs)
	if err != nil {
		// An editor needs the commands most when the code does not compile. A published build keeps its links.
		s.updateEditors(compiler, v.build == nil)
		return explainSelection(err, v.request.Targets)
	}
	if err := s.publish(v, compiler.Plan().Target, candidate, tried); err != nil {
		return err
	}
	s.updateEditors(compiler, true)
	return nil
}

// Resolve reads the project and the machine, and chooses what to build for. It makes no state folder.
func Resolve(ctx context.Context, in plan.Input) (plan.Target, error) {
	target, err := resolveUnpinned(ctx, in)
	if err != nil {
		return plan.Target{}, err
	}
	return target.HoldToPin(ctx)
}

// resolveUnpinned is Resolve without the pin, whose tools only a compile needs.
func resolveUnpinned(ctx context.Context, in plan.Input) (plan.Target, error) {
	facts, err := plan.Gather(ctx, in)
	if err != nil {
		return plan.Target{}, err
	}
	target, err := plan.Resolve(in, facts)
	if err != nil {
		return plan.Target{}, err
	}
	return target.Recall()
}

// Choose probes for a toolchain, and decides the build's commands.
func Choose(ctx context.Context, target plan.Target, o compile.Options) (compile.Plan, error) {
	if err := target.Project.Store.Create(); err != nil {
		return compile.Plan{}, err
	}
	return compile.Choose(ctx, target, o)
}

// Producer makes an engine's files. *compile.Compiler and *prebuilt.Adopter implement it.
type Producer interface {
	// Produce puts the engine's files in a new build of a store.
	Produce(ctx context.Context, into store.Store) (store.Staged, error)
	// Inputs says what it was made from. It is called after the tests, and after a failure too.
	Inputs(ctx context.Context, failed bool) (freshness.Inputs, error)
}

// Candidate is an engine that may be published. After a failure, only the parts that were reached are set.
type Candidate struct {
	store.Staged
	Proof  artifact.Proof
	Inputs freshness.Inputs
}

// Proven returns a copy of the build with all that Prove and the producer have found.
func (c Candidate) Proven() *store.Build {
	build := c.Build.WithTests(c.Proof.Tested).WithLoad(c.Proof.Load)
	build.Code, build.Provenance.Request.Read = c.Proof.Code, c.Inputs.Variables
	return build
}

// ProduceAndProve runs the Produce and Prove stages, and then asks the producer for the inputs.
func ProduceAndProve(ctx context.Context, producer Producer, into store.Store, site Site) (Candidate, error) {
	var c Candidate
	var err, inputsErr error
	c.Staged, err = producer.Produce(ctx, into)
	if err == nil {
		c.Proof, err = Prove(ctx, c.Artifact, site)
	}
	c.Inputs, inputsErr = producer.Inputs(ctx, err != nil)
	return c, cmp.Or(err, inputsErr)
}

// Prove checks that an artifact holds code for its architectures, runs its smoke tests, and checks that it loads.
// It needs no sources and no toolchain, so the artifact may have been compiled anywhere.
func Prove(ctx context.Context, a artifact.Artifact, site Site) (artifact.Proof, error) {
	found, err := verifyCode(ctx, a, site)
	if err != nil {
		return artifact.Proof{}, err
	}
	proof := artifact.Proof{Verified: true, Code: found.Code}
	proof.Tested, err = runTests(ctx, a, site)
	if err != nil {
		return proof, err
	}
	if err := checkLinks(a, site, proof.Tested); err != nil {
		return proof, err
	}
	proof.Load, err = loadCode(ctx, a, site, proof.Tested)
	if err != nil {
		return proof, err
	}
	site.Progress.Say(progress.Finished, "%s", summary(a, found, proof))
	if site.RequireSmoke {
		return proof, proof.Tested.Require()
	}
	return proof, nil
}

// Published is the outcome of Publish.
type Published struct {
	State store.State
	Build *store.Build
}

// Publish makes a candidate the current build. current is the one that state points at, or nil.
// If the two are the same engine, current stays and gets the candidate's records, so a rollback still leads to the
// build before it.
func Publish(into store.Store, state store.State, current *store.Build, c Candidate) (Published, error) {
	staged := c.Proven()
	staged.SealLeftovers()
	build := cmp.Or(current.Renewed(staged), staged)
	if err := cmp.Or(build.KeepLoader(staged), workarea.NotePublished(build)); err != nil {
		return Published{}, err
	}
	if err := build.SaveWith(c.Inputs.Snapshot); err != nil {
		return Published{}, err
	}
	next := state
	next.Promote(build)
	// A damaged build cannot be rolled back to, so it does not take the place of one that can.
	if build == staged && current != nil && current.Damage() != "" && state.Previous != "" {
		next.Previous = state.Previous
	}
	next.Held, next.Failure, next.Recovered = false, nil, false
	return Published{State: next, Build: build}, into.Save(next)
}
