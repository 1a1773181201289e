package pipeline

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/state/freshness"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// startFromLastRequest implements --again. The session's own flags and variables override those of the last build.
func (s *Session) startFromLastRequest() error {
	state, err := s.store.State()
	if err != nil {
		return err
	}
	current, err := s.store.Build(state.Current)
	last := lastRequest(state.Request, current)
	if err != nil || last == nil {
		return err
	}
	s.Request = changed(last.Request, s.Request)
	env := s.project.Env.WithFirst("PATH", filepath.SplitList(last.Search["PATH"])...)
	for _, variables := range []map[string]string{last.Variables, last.Search} {
		for name, value := range variables {
			if _, isSet := env.Lookup(name); !isSet {
				env = env.With(name, value)
			}
		}
	}
	s.project.Env = env
	return nil
}

// lastRequest returns the request that Build has saved. If only starts have built, it returns that of the current
// build, or nil if there is none.
func lastRequest(saved *project.ResolvedRequest, current *store.Build) *project.ResolvedRequest {
	if saved == nil && current != nil {
		return &current.Provenance.Request
	}
	return saved
}

// changed returns the last request with what is asked now in place of its own choices.
func changed(last, asked record.Request) record.Request {
	backend := asked.Backend
	if len(asked.Archs) > 0 {
		backend = asked.Archs[0].Backend()
	}
	// What was chosen for one backend means nothing to another.
	if backend != "" && last.Backend != "" && backend != last.Backend {
		last.Backend, last.Archs, last.GPUs, last.SDK = "", nil, nil, ""
	}
	nameOf := func(define string) string { return define[:strings.IndexAny(define+"=", ":=")] }
	names := lists.Map(asked.Defines, nameOf)
	kept := lists.Filter(last.Defines, func(define string) bool { return !slices.Contains(names, nameOf(define)) })
	return record.Request{
		Backend: cmp.Or(asked.Backend, last.Backend), Archs: listOr(asked.Archs, last.Archs),
		GPUs: listOr(asked.GPUs, last.GPUs), SDK: cmp.Or(asked.SDK, last.SDK),
		HostCompiler: cmp.Or(asked.HostCompiler, last.HostCompiler), Profile: cmp.Or(asked.Profile, last.Profile),
		BuildType: cmp.Or(asked.BuildType, last.BuildType), Defines: slices.Concat(kept, asked.Defines),
		Targets: listOr(asked.Targets, last.Targets), KeepArchs: asked.KeepArchs || last.KeepArchs,
		Prebuilt: cmp.Or(asked.Prebuilt, last.Prebuilt),
	}
}

func listOr[T any](first, second []T) []T {
	if len(first) > 0 {
		return first
	}
	return second
}

// suggestAgain names --again in a failure to find a GPU or a toolchain, if this command leaves out a flag with which
// the last build chose them.
func suggestAgain(err error, last *project.ResolvedRequest, asked record.Request) {
	failure, ok := errors.AsType[*problem.Error](err)
	if !ok || failure.Kind != problem.Toolchain || last == nil {
		return
	}
	sameToolchain := func(a, b record.Request) bool {
		a.BuildType, a.Defines, a.Targets, a.KeepArchs = b.BuildType, b.Defines, b.Targets, b.KeepArchs
		return freshness.SameRequest(a, b)
	}
	const hint = "the last build had flags that this command leaves out, and --again keeps them"
	switch again := changed(last.Request, asked); {
	case sameToolchain(again, asked):
	case sameToolchain(again, last.Request):
		// With --again the toolchain would be the one that worked.
		failure.Fix = hint + "; otherwise: " + failure.Fix
	default:
		failure.Notes = append(failure.Notes, problem.Note{Label: "note", Text: hint})
	}
}
