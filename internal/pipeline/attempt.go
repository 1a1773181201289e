package pipeline

import (
	"cmp"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/build/compile"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/state/freshness"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// attempt records how far a run of the stages got.
type attempt struct {
	Result
	// sources is the snapshot to save with a failure, or nil. The build would fail again with the same files.
	sources *fingerprint.Snapshot
}

func newAttempt(v *view) attempt {
	asked := record.Record{Backend: v.request.Backend, Archs: v.request.Archs}
	return attempt{Result: Result{Outcome: Failed, Record: asked}, sources: v.verdict.Now}
}

func (a attempt) withTarget(target plan.Target) attempt {
	a.Record.Backend, a.Record.Archs, a.WorkDir = target.Backend, target.Archs, target.Area.WorkDir()
	return a
}

func (a attempt) withCandidate(c Candidate) attempt {
	a.Record.Smoke, a.Record.SmokeNote = c.Proof.Tested.Result, c.Proof.Tested.Note
	a.sources = cmp.Or(c.Inputs.Snapshot, a.sources)
	return a
}

func (s *Session) planInput(v *view) plan.Input {
	in := plan.Input{
		Project: s.project, Request: v.request, Hardware: s.knownHardware(), Locked: s.Locked, Installing: s.Installing,
	}
	if old := v.build; old != nil && v.purpose != toBuild && (v.purpose != toShip || len(v.request.Archs) == 0) {
		in.Repeat = &plan.Repeat{Backend: old.Backend, Archs: old.Archs, PassedOver: old.Provenance.PassedOver}
	}
	return in
}

func (s *Session) compileOptionsFor(v *view) compile.Options {
	options := s.compileOptions()
	options.Gone = compile.GoneLibraries{
		Paths: v.verdict.GoneLibraries, WereThere: v.build != nil && v.build.Provenance.Libraries != nil,
	}
	if v.purpose == toStart && (s.Engine != "" || s.RequireEngine) {
		options.CheckPrograms = func(p compile.Programs) error { return s.checkPrograms(p, v.request.Targets) }
	}
	return options
}

// ReportTarget tells the user what was left out or inferred.
func ReportTarget(target plan.Target, report progress.Func) {
	for _, warning := range target.Warnings {
		report.Say(progress.Warning, "%s", warning)
	}
	if target.Inference != "" {
		report.Say(progress.Note, "%s", target.Inference)
	}
}

// ReportPlan tells the user which toolchain was chosen, and what it could not use.
func ReportPlan(p compile.Plan, report progress.Func) {
	target := p.Target
	report.Say(progress.Finished, "%s · %s · profile %s",
		subjectOf(target, "compile only"), p.Found.Toolchain, target.Machine.Profile.Name)
	reportMessages(target, p.Found.Toolchain.SDK.Version, report)
	if p.Found.Untried != "" {
		report.Say(progress.Note, "the probe could not run: %s", p.Found.Untried)
	}
	for _, warning := range target.Ignored(p.Found.Toolchain) {
		report.Say(progress.Warning, "%s", warning)
	}
}

// subjectOf names what a build is for. noCard is the remark on architectures that this machine has no card for.
func subjectOf(target plan.Target, noCard string) string {
	if target.Backend == gpu.CPU {
		return "CPU"
	}
	return cmp.Or(target.GPUs.String(), gpu.Join(target.Archs)+" ("+noCard+")")
}

func reportMessages(target plan.Target, sdkRelease string, report progress.Func) {
	for _, message := range target.Messages(sdkRelease) {
		report.Say(progress.Warning, "the project says: %s", message)
	}
}

// noteHardware records the backend, and caches the detected GPUs for later starts.
func (s *Session) noteHardware(v *view, target plan.Target) {
	v.attempted = target.Backend
	if v.request.Backend != gpu.CPU {
		v.hardware = target.Machine.Hardware
		machine.RememberHardware(s.store.HardwareFile(), s.Env, v.hardware)
	}
}

// notePlan saves an explicit build's request, for later starts to repeat. That waits until a toolchain has been found,
// so that a mistyped --sdk is not repeated.
func (s *Session) notePlan(v *view, p compile.Plan) error {
	ReportPlan(p, s.Progress)
	s.store.Prune(v.state)
	if v.purpose != toBuild {
		return nil
	}
	v.state.Request = &v.request
	return s.store.Save(v.state)
}

// noteVariables adds to the request the environment variables that the build files turned out to read.
func (v *view) noteVariables(inputs freshness.Inputs) {
	if inputs.Snapshot == nil {
		return
	}
	v.request.Read = inputs.Variables
	if last := v.state.Request; last != nil && freshness.SameRequest(last.Request, v.request.Request) {
		last.Read = inputs.Variables
	}
}

// publish publishes a candidate, switches the view to it, and moves the engine's own files into it.
func (s *Session) publish(v *view, target plan.Target, c Candidate, tried *attempt) error {
	published, err := Publish(s.store, v.state, v.build, c)
	if err != nil {
		return err
	}
	tried.Result = resultOf(Built, published.Build)
	if published.Build.ID != c.Build.ID {
		s.Progress.Say(progress.Note, "no published file changed, so the current build stays")
	}
	s.suggestExclusion(v, c)
	v.state, v.build, v.verdict.GPUs = published.State, published.Build, target.GPUs
	s.carry(&v.state, v.build)
	s.checkLink(v.state)
	return nil
}

// updateEditors writes a build's compile commands for clangd. If link is set, it also points the paths at which editors
// look at that build's commands.
func (s *Session) updateEditors(compiler *compile.Compiler, link bool) {
	dir, err := compiler.WriteForClangd()
	if dir != "" && link {
		err = cmp.Or(err, s.store.LinkClangd(dir),
			fsutil.LinkOrCopy(compiler.CommandsFile(), s.store.CompileCommandsFile()))
	}
	if err != nil {
		s.Progress.Say(progress.Warning, "cannot update the compile commands for editors: %v", err)
	}
}

// checkLink warns if the link that launchers use does not lead to the current build.
func (s *Session) checkLink(state store.State) {
	if err := s.store.Link(state); err != nil {
		s.Progress.Say(progress.Warning, "%v", err)
	}
}

// suggestExclusion prints a hint when a start has rebuilt because of a file that the engine may have written itself.
// Only the user knows whether it did, so the file remains an input until the manifest excludes it.
func (s *Session) suggestExclusion(v *view, c Candidate) {
	if v.purpose != toStart || len(v.verdict.Changes) == 0 {
		return
	}
	// A file that the build declares as an input cannot be excluded.
	read := map[string]bool{}
	for _, file := range c.Inputs.Declared {
		read[file] = true
	}
	sameBytes := v.build.SameBytes(c.Build)
	i := slices.IndexFunc(v.verdict.Changes, func(change fingerprint.Change) bool {
		path := change.Path
		return change.Kind != fingerprint.Removed && fsutil.Inside(path, s.project.Dir) && !read[path] &&
			!c.Inputs.Snapshot.Excludes(path) && (sameBytes || !fingerprint.IsSource(path))
	})
	if i < 0 {
		return
	}
	path := v.verdict.Changes[i].Path
	s.Progress.Say(progress.Note, "if the build does not use %s, this line in gpusetup.yaml avoids such rebuilds: %s",
		fsutil.Shorten(s.project.Dir, path), freshness.ExcludeLine(s.project.Dir, path))
}
