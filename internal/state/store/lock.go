package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

const (
	holderName = "holder.json"
	// markVariable is in the environment of everything that the lock's holder starts.
	markVariable = "GPUSETUP_LOCK_HOLDER"
	pollInterval = 25 * time.Millisecond
)

// Lock is the exclusive lock on a state folder. It is an OS file lock, so it is released when its holder dies.
// Its file is closed on exec, so no child inherits it.
type Lock struct {
	file   *flock.Flock
	holder holder
	path   string
}

type holder struct {
	Version int       `json:"version"`
	PID     int       `json:"pid"`
	Since   time.Time `json:"since"`
	Mark    string    `json:"mark"`
}

// Lock takes the lock. If it must wait, it first calls waiting with a description of the holder.
// env is the caller's environment.
func (s Store) Lock(ctx context.Context, env proc.Env, waiting func(whom string)) (*Lock, error) {
	lock := &Lock{path: filepath.Join(s.Dir, holderName)}
	told := false
	for attempt := 0; ; attempt++ {
		held, err := lock.try(s)
		if err != nil {
			return nil, err
		}
		if held {
			break
		}
		var other holder
		_ = statefile.Read(lock.path, &other)
		if other.Mark != "" && env.Get(markVariable) == other.Mark {
			return nil, problem.New(problem.Usage, "nested-build",
				"this project's own build started gpusetup again, which would wait for ever").
				WithFix("start the engine as {engine} in smoke tests, and call gpusetup from no build step")
		}
		// The holder writes holder.json just after it takes the lock, so allow a moment for that.
		if !told && (other.PID != 0 || attempt > 20) {
			told = true
			waiting(other.String())
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pollInterval):
		}
	}

	// If holder.json is still there, the last holder was killed. Its children, such as Ninja, may still be writing.
	var dead holder
	_ = statefile.Read(lock.path, &dead)
	if dead.Mark != "" {
		proc.KillMarked(markVariable + "=" + dead.Mark)
	}
	lock.holder = holder{statefile.Version, os.Getpid(), time.Now(), fsutil.Token()}
	_ = statefile.Write(lock.path, lock.holder) // on a full disk, clean must still get the lock
	return lock, nil
}

// TryLock is Lock for work that can be left to a later call. It fails at once if the lock is held.
func (s Store) TryLock() (*Lock, error) {
	ended, cancel := context.WithCancel(context.Background())
	cancel()
	return s.Lock(ended, nil, func(string) {})
}

func (l *Lock) try(s Store) (bool, error) {
	path := filepath.Join(s.Dir, lockName)
	if !fsutil.Exists(path) {
		if err := s.Create(); err != nil {
			return false, err
		}
	}
	l.file = flock.New(path)
	held, err := l.file.TryLock()
	if err != nil && fsutil.Exists(path) {
		return false, problem.New(problem.Usage, "state-dir-unwritable", "cannot lock the state directory: %v", err).
			WithFix("pass --state-dir with a local directory that you can write")
	}
	if !held {
		return false, nil
	}
	// clean may have deleted the file between the open and the lock.
	locked, lockedErr := l.file.Stat()
	current, currentErr := os.Stat(path)
	if lockedErr != nil || currentErr != nil || !os.SameFile(locked, current) {
		return false, l.file.Unlock()
	}
	return true, nil
}

// Mark adds a variable to env by which the next holder can find child processes that outlive this one.
func (l *Lock) Mark(env proc.Env) proc.Env {
	return env.With(markVariable, l.holder.Mark)
}

// Release gives the lock up.
func (l *Lock) Release() {
	if l.file.Locked() {
		_ = fsutil.Remove(filepath.Dir(l.path), l.path)
		_ = l.file.Unlock()
	}
}

func (h holder) String() string {
	if h.PID == 0 {
		return "another gpusetup"
	}
	return fmt.Sprintf("gpusetup (pid %d, since %s)", h.PID, h.Since.Format(time.TimeOnly))
}
