package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact"
	"github.com/gpusetup/gpusetup/internal/artifact/load"
	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/secrets"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// This file starts an engine that cannot be rebuilt: an exported one, or a project's under --no-build.

// fixedEngine is an engine that may have been built anywhere, and whose folder may be read-only.
type fixedEngine struct {
	artifact.Artifact
	needs needs.Needs
	// binaries are the files that make it the engine that it is. damage reads them, and fails if one is wrong.
	binaries []string
	damage   func() error
	// fix says how to get an engine that suits the machine.
	fix string
	// standsAlone is set if its own folder takes the project's place.
	standsAlone bool
}

// trial is the note, in the user's cache, that an engine has passed its checks on a machine.
type trial struct {
	Version int           `json:"version"`
	Tested  smoke.Outcome `json:"tested"`
	Loaded  bool          `json:"loaded"`
}

// admit checks that an engine suits this machine, and tests it unless that has been done here. With again, it tests in
// any case. It returns the engine's record with the results.
func (s *Session) admit(
	ctx context.Context, e fixedEngine, gpus machine.GPUSelection, again bool,
) (record.Record, error) {
	if err := e.checkMachine(gpus); err != nil {
		return e.Record, err
	}
	if absence := gpus.Absence(); absence != "" {
		s.Progress.Say(progress.Warning, "no GPU is visible, so the engine's GPU code is untested: %s", absence)
	}
	var known trial
	file := s.trialFile(e, gpus)
	if !again {
		_ = statefile.Read(file, &known)
	}
	if known.Version == 0 {
		// Engines that start together take turns, since their tests may share a port or a card.
		unlock, err := fsutil.Lock(ctx, e.Dir, func() { s.Progress.Say(progress.Note, "waiting for another start") })
		if err != nil {
			return e.Record, err
		}
		defer unlock()
		_ = statefile.Read(file, &known)
		if known.Version == 0 || again {
			known, err = s.try(ctx, e, gpus, file)
		}
		if err != nil {
			return e.Record, err
		}
	}
	r := e.Record
	r.Smoke, r.SmokeNote, r.Loaded = known.Tested.Result, known.Tested.Note, known.Loaded
	return r, s.checkRequiredSmoke(r)
}

func (e fixedEngine) checkMachine(gpus machine.GPUSelection) error {
	cards := lists.Prefer(slices.Concat(gpus.InUse, gpus.LeftOver), func(card detect.GPU) bool {
		return len(gpus.InUse) == 0 || card.Arch == "" || machine.Serves(e.needs.Archs, card.Arch)
	})
	why := cmp.Or(e.needs.CheckSystem(), e.needs.CheckGPUs(machine.ArchsOf(cards), gpus.Driver()))
	if why == "" {
		return nil
	}
	failure := problem.New(problem.Toolchain, "machine-unsuitable", "the engine cannot run here: %s", why).
		WithFix("%s", e.fix)
	if len(cards) > 0 {
		failure = failure.WithNote("card", "%s", machine.GPUSelection{InUse: cards})
	}
	return failure
}

// trialFile is named by all that a trial's result depends on, but not by the engine's path or inodes, which differ in
// every container. It is "" for a user with no cache folder.
func (s *Session) trialFile(e fixedEngine, gpus machine.GPUSelection) string {
	cache, host := userdir.Cache(s.Env), machine.Host(s.Env)
	if cache == "" {
		return ""
	}
	names := lists.Map(gpus.InUse, machine.GPUName)
	parts := []string{e.ID, fmt.Sprint(lists.Distinct(names), gpus.DriverName(), host.OS(), host.CPU())}
	for _, path := range e.binaries {
		if info, err := os.Stat(path); err == nil {
			parts = append(parts, fmt.Sprint(filepath.Base(path), info.Size(), info.Mode(), info.ModTime().UnixNano()))
		}
	}
	return filepath.Join(cache, "tested", fsutil.Digest(parts...), "passed.json")
}

// try runs an engine's checks, and notes in file that they passed.
func (s *Session) try(ctx context.Context, e fixedEngine, gpus machine.GPUSelection, file string) (trial, error) {
	site := Site{GPUs: gpus, Env: s.testEnv(), Secrets: secrets.In(s.Env), Progress: s.Progress}
	if err := e.damage(); err != nil {
		return trial{}, err
	}
	quiet := site
	quiet.Progress = nil // what is not fatal was reported when the engine was built
	if failure, ok := errors.AsType[*problem.Error](checkLinks(e.Artifact, quiet, artifact.Tested{})); ok {
		return trial{}, failure.WithFix("install that library in a version that is new enough; or %s", e.fix)
	}
	e.LogDir = filepath.Dir(file)
	canNote := file != "" && isWritable(e.LogDir)
	scratch, err := os.MkdirTemp("", "gpusetup-test")
	if err == nil {
		defer fsutil.Discard(scratch)
		e = e.withScratch(scratch)
	}
	if !canNote {
		e.LogDir = scratch
		s.Progress.Say(progress.Note, "every start will test the engine, since the cache directory cannot be written; "+
			"XDG_CACHE_HOME names another")
	}

	tested, err := runTests(ctx, e.Artifact, site)
	var loaded load.Outcome
	if err == nil {
		loaded, err = loadCode(ctx, e.Artifact, site, tested)
	}
	if failure, ok := errors.AsType[*problem.Error](err); ok && !canNote {
		failure.Log = ""
	}
	if err != nil {
		if canNote {
			_ = fsutil.Remove(e.LogDir, file)
		}
		return trial{}, err
	}
	if tested.Result == record.Passed || loaded.Loaded {
		s.Progress.Say(progress.Finished, "%s", whatRan(tested.Outcome, loaded))
	} else if gpus.Absence() == "" {
		s.Progress.Say(progress.Note, "%s", whatRan(tested.Outcome, loaded))
	}
	passed := trial{Version: statefile.Version, Tested: tested.Outcome, Loaded: loaded.Loaded}
	if canNote && tested.Result != record.Pending && !loaded.Pending {
		_ = statefile.Write(file, passed)
	}
	return passed, nil
}

func isWritable(dir string) bool {
	probe := filepath.Join(dir, fsutil.Token()+fsutil.TempSuffix)
	defer fsutil.Discard(probe)
	err := fsutil.WriteFile(probe, nil)
	return err == nil
}

func (s *Session) testEnv() proc.Env {
	return proc.Env(s.Env).Without(project.CredentialVariables()...)
}

// withScratch makes the tests of an engine that stands alone run in a folder of links to its files, so that they can
// write in their working folder and leave nothing behind.
func (e fixedEngine) withScratch(scratch string) fixedEngine {
	if !e.standsAlone {
		return e
	}
	work := filepath.Join(scratch, "work")
	entries, _ := os.ReadDir(e.Dir)
	for _, entry := range entries {
		if err := fsutil.Symlink(filepath.Join(e.Dir, entry.Name()), filepath.Join(work, entry.Name())); err != nil {
			return e
		}
	}
	e.Tests = lists.Map(e.Tests, func(test smoke.Test) smoke.Test {
		test.Dir = work
		return test
	})
	return e
}

// unmetFlag says which of this call's flags an engine was not built with, or returns "". defines are its -D entries.
func (s *Session) unmetFlag(r record.Record, defines []string) string {
	asked := s.Request
	backend, _ := gpu.ParseBackend(string(asked.Backend))
	isUnserved := func(arch gpu.Arch) bool { return arch != gpu.AllMajor && !machine.Serves(r.Archs, arch.Processor()) }
	switch {
	case asked.Backend != "" && backend != r.Backend:
		return fmt.Sprintf("it is for the %s backend", r.Backend)
	case slices.ContainsFunc(asked.Archs, isUnserved):
		return "it was not built for --arch " + gpu.Join(asked.Archs)
	case asked.BuildType != "" && !strings.EqualFold(asked.BuildType, r.BuildType):
		return "it is a " + r.BuildType + " build"
	case s.Variant != "" && s.Variant != r.Variant:
		return "it is not the variant " + s.Variant
	}
	for _, define := range asked.Defines {
		if name, _, _ := strings.Cut(define, "="); !slices.Contains(defines, define) {
			return "it is not known to have that value of -D " + name
		}
	}
	return ""
}
