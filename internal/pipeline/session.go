package pipeline

import (
	"cmp"
	"context"
	"os"

	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/secrets"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
	"github.com/gpusetup/gpusetup/internal/build/compile"
	"github.com/gpusetup/gpusetup/internal/buildsys/systems"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/state/portable"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Options are those of package engine, which documents them. The two types must keep the same fields.
type Options struct {
	Dir               string
	Request           record.Request
	Variant           string
	StateDir          string
	Jobs              int
	RequireSmoke      bool
	Engine            string
	RequireEngine     bool
	Strict            bool
	NoBuild           bool
	Locked            bool
	Cache, CacheStore string
	Timings           bool
	Env               []string
	Progress          progress.Func
	Again             bool
	NoSmoke           bool
	EnsureFresh       bool
	TestFilter        string
}

// Session is one command's work on a project.
type Session struct {
	Options
	// Installing is set under --install, so that failures do not suggest that flag.
	Installing bool

	project store.Workspace
	store   store.Store
	// exported is the folder of an exported engine, or "". If it is set, project and store are zero.
	exported string
	// detected is the hardware, once this session has had to ask the vendors' tools.
	detected *detect.Hardware
	// locked is set while this session holds the lock.
	locked bool
	// retrying is set once a start has chosen to build in spite of a known failure.
	retrying bool
	// carried is the id of the build into which this session has moved the engine's files, or "".
	carried string
	// watching is set for a round of Watch.
	watching bool
	// consumed is the snapshot of the files from which this session has tried to build, or nil.
	consumed *fingerprint.Snapshot
}

// Open finds the project and its state folder. It writes nothing.
func Open(o Options) (*Session, error) {
	if o.Env == nil {
		o.Env = os.Environ()
	}
	if dir := userdir.Expand(cmp.Or(o.Dir, "."), o.Env); portable.Holds(dir) {
		return &Session{Options: o, exported: fsutil.RealPath(dir)}, nil
	}
	w, err := store.OpenWorkspace(o.Dir, o.StateDir, o.Variant, o.Env)
	s := &Session{Options: o, project: w, store: w.Store}
	if err == nil && o.Again {
		err = s.startFromLastRequest()
	}
	return s, err
}

// Project returns the project that the session works on.
func (s *Session) Project() project.Project { return s.project.Project }

func (s *Session) compileOptions() compile.Options {
	return compile.Options{
		Jobs: s.Jobs, Cache: s.Cache, CacheStore: s.CacheStore, Timings: s.Timings, Progress: s.Progress,
	}
}

func (s *Session) secrets(request project.ResolvedRequest) secrets.List {
	return s.compileOptions().Secrets(s.Env, request.Defines)
}

// checkRequest refuses bad input before any state is made for it.
func (s *Session) checkRequest() error {
	if err := s.needsProject(); err != nil {
		return err
	}
	request, err := s.project.Resolve(s.Request)
	if err == nil {
		_, err = project.Load(s.project.Project, request.Defines, systems.Find)
	}
	return cmp.Or(err, s.compileOptions().Check())
}

func (s *Session) checkRequiredSmoke(r record.Record) error {
	if !s.RequireSmoke {
		return nil
	}
	return smoke.OutcomeOf(r).Require()
}

// lock takes the state folder's lock. It marks the session's environment, so that the next holder can find the child
// processes if this process is killed.
func (s *Session) lock(ctx context.Context) (*store.Lock, error) {
	waiting := func(whom string) { s.Progress.Say(progress.Note, "waiting for %s", whom) }
	lock, err := s.store.Lock(ctx, s.project.Env, waiting)
	if err == nil {
		s.project.Env, s.locked = lock.Mark(s.project.Env), true
	}
	return lock, err
}

func (s *Session) unlock(lock *store.Lock) {
	s.locked = false
	lock.Release()
}

// lockIfBuilt is like lock, but fails if nothing has been built, so that it never creates a state folder.
func (s *Session) lockIfBuilt(ctx context.Context) (*store.Lock, error) {
	if err := s.needsProject(); err != nil {
		return nil, err
	}
	if state, err := s.store.State(); err != nil || state.Current == "" {
		return nil, cmp.Or(err, s.nothingBuilt())
	}
	return s.lock(ctx)
}

func (s *Session) nothingBuilt() error {
	return problem.New(problem.Usage, "not-built", "%s has no published build", s.project.Dir).WithFix("gpusetup build")
}
