// Package store owns the state folder: its lock, its published builds and the pointer to the current one.
package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

const (
	defaultName = ".gpusetup"
	lockName    = "gpusetup.pid"
	ownerName   = "project.json"
)

// Store is one variant's view of a state folder.
type Store struct {
	Dir     string
	Project string
	Variant string
}

// Open finds a project's state, and writes nothing. named is the user's choice of folder, or "".
func Open(project, named, variant string) Store {
	s := Store{Dir: filepath.Join(project, defaultName), Project: project, Variant: variant}
	if named == "" {
		return s
	}
	s.Dir = named
	// If the folder already holds other files, use a subfolder, so that gpusetup cannot overwrite them.
	if filepath.Base(named) != defaultName && !fsutil.Exists(filepath.Join(named, lockName)) {
		if entries, _ := os.ReadDir(named); len(entries) > 0 && !fsutil.Exists(filepath.Join(named, lockName)) {
			s.Dir = filepath.Join(named, defaultName)
		}
	}
	return s
}

// CheckOwner refuses a state folder that another project is using, so that the wrong project's engine is never started.
func (s Store) CheckOwner() error {
	if fsutil.Inside(s.Dir, s.Project) {
		return nil // it is moved and copied with the project
	}
	var owner owner
	if err := statefile.Read(filepath.Join(s.Dir, ownerName), &owner); err != nil {
		return err
	}
	if owner.Project != s.Project && fsutil.Exists(owner.Project) {
		return problem.New(problem.Usage, "state-dir-taken",
			"%s holds the state of another project, %s", s.Dir, owner.Project).
			WithFix("give each project its own --state-dir")
	}
	return nil
}

type owner struct {
	Version int    `json:"version"`
	Project string `json:"project"`
}

// Exists reports whether gpusetup has made the state folder.
func (s Store) Exists() bool {
	return filepath.Base(s.Dir) == defaultName && fsutil.Exists(s.Dir) || fsutil.Exists(filepath.Join(s.Dir, lockName))
}

// Create makes the state folder.
func (s Store) Create() error {
	err := os.MkdirAll(s.Dir, 0o777)
	if err == nil {
		// The lock file comes first, because it is what marks the folder as ours.
		var lock *os.File
		lock, err = os.OpenFile(filepath.Join(s.Dir, lockName), os.O_CREATE|os.O_WRONLY, 0o666)
		if err == nil {
			err = errors.Join(lock.Close(),
				fsutil.WriteFile(filepath.Join(s.Dir, ".gitignore"), []byte("*\n")),
				statefile.Write(filepath.Join(s.Dir, ownerName), owner{statefile.Version, s.Project}))
		}
	}
	if err != nil {
		return problem.New(problem.Usage, "state-dir-unwritable", "cannot write the state directory: %v", err).
			WithFix("free some space or correct the permissions; for a read-only project, pass --state-dir DIR")
	}
	return nil
}

// WorkArea is the folder for one backend and build type: its build folder, logs and notes.
func (s Store) WorkArea(backend gpu.Backend, buildType string) string {
	return filepath.Join(s.Dir, s.named(string(backend)+"-"+strings.ToLower(buildType)))
}

// ListingArea is the work area in which to list a project's targets without disturbing a build.
func (s Store) ListingArea(backend gpu.Backend) string { return s.WorkArea(backend, "targets") }

// ProbeDir caches the results of probes.
func (s Store) ProbeDir() string { return filepath.Join(s.Dir, "probes") }

// SupportDir holds the small files that toolchains need.
func (s Store) SupportDir() string { return filepath.Join(s.Dir, "support") }

// DownloadDir holds what has been fetched for prebuilt engines. Each entry is named by its hash.
func (s Store) DownloadDir() string { return filepath.Join(s.Dir, "downloads") }

// HardwareFile caches the list of GPUs.
func (s Store) HardwareFile() string { return filepath.Join(s.Dir, "hardware.json") }

// CompileCommandsFile is the stable path at which editors find the latest compile commands.
func (s Store) CompileCommandsFile() string {
	return filepath.Join(s.Dir, s.named("compile_commands")+".json")
}

// named adds the variant to a file name, so that each variant has its own files.
func (s Store) named(name string) string {
	if s.Variant == "" {
		return name
	}
	return name + "+" + s.Variant
}
