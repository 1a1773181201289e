// Package workarea manages the folder in which one backend and build type is built. A work area holds the build folder,
// the logs, and a record of the build folder's state.
package workarea

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/build/compilecache"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/build/schedule"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
	"github.com/gpusetup/gpusetup/internal/project/infer"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// Dir is the path of a work area.
type Dir string

// Of is the work area that holds a build folder.
func Of(workDir string) Dir { return Dir(filepath.Dir(workDir)) }

// WorkDir is the build folder.
func (d Dir) WorkDir() string { return filepath.Join(string(d), "build") }

// LogDir holds the logs.
func (d Dir) LogDir() string { return filepath.Join(string(d), store.LogsName) }

// Log is the file for a phase's output.
func (d Dir) Log(phase string) string { return filepath.Join(d.LogDir(), phase+".log") }

// ClangdDir holds the compile commands as clangd needs them.
func (d Dir) ClangdDir() string { return filepath.Join(string(d), store.ClangdName) }

// InputsFile holds the snapshot of the sources as the build folder last saw them.
func (d Dir) InputsFile() string { return filepath.Join(string(d), "inputs") }

// Inputs reads InputsFile. It is nil if that is missing or damaged.
func (d Dir) Inputs() *fingerprint.Snapshot {
	snapshot, _ := fingerprint.Load(d.InputsFile())
	return snapshot
}

func (d Dir) stateFile() string { return filepath.Join(string(d), "notes.json") }

// Area is a work area whose state has been read.
type Area struct {
	Dir
	State
}

// State describes the build folder. Each change is saved before the step that it describes, so that a killed build
// cannot leave a folder that wrongly looks up to date.
type State struct {
	Version int `json:"version"`
	// WipeKey hashes the inputs that the build tool does not track, such as the SDK.
	// If it changes, the folder is emptied.
	WipeKey string `json:"foundation"`
	// ConfigureKey hashes the configure command, and Configuration its result. Both are "" until it has succeeded.
	ConfigureKey  string `json:"recipe"`
	Configuration string `json:"configuration"`
	// Compiling is the start time of a compile that has not yet succeeded, or zero.
	Compiling time.Time `json:"compiling,omitzero"`
	// Ended is when the last build ended. Foreign are the files that have appeared in the folder between builds.
	Ended   time.Time `json:"ended,omitzero"`
	Foreign []string  `json:"foreign,omitempty"`
	// Written are the files in the user's tree that were written while builds ran.
	Written      map[string]writtenFile `json:"written_files,omitempty"`
	Surroundings Surroundings           `json:"surroundings,omitzero"`
	Prepared     Preparations           `json:"prepared,omitempty"`
	Repairs      repair.Memory          `json:"remedies"`
	// Answer is what the build system has shown that the project needs, where its manifest does not say.
	Answer infer.Answer `json:"answer,omitzero"`
	// Runs holds, by its output, each compile whose flags the driver changed or that the build system does not list.
	Runs map[string]driver.Run `json:"runs,omitempty"`
	// Departures are the build system's own changes to what the project's files say.
	Departures []string `json:"departures,omitempty"`
	// Cache is kept for a rebuild at a start, which has no flags and may have another PATH.
	Cache compilecache.Choice `json:"cache,omitzero"`
	// Published is the id of the build that is a copy of what the folder holds now.
	Published string `json:"published,omitempty"`
}

// Surroundings are what the build files read besides files: environment variables, and whether git sees changes.
type Surroundings struct {
	Variables    []string `json:"variables,omitempty"`
	Repositories []string `json:"repositories,omitempty"`
	// Digest hashes their values as of the last build.
	Digest string `json:"digest,omitempty"`
}

// Open reads a work area's state, which is zero for a new one. The Area is never nil.
func (d Dir) Open() (*Area, error) {
	area := &Area{Dir: d}
	return area, statefile.Read(d.stateFile(), &area.State)
}

// Save writes the state.
func (a *Area) Save() error {
	a.Version = statefile.Version
	return statefile.Write(a.stateFile(), a.State)
}

// SortedRuns lists Runs by their outputs.
func (a *Area) SortedRuns() []driver.Run {
	return lists.Map(slices.Sorted(maps.Keys(a.Runs)), func(output string) driver.Run { return a.Runs[output] })
}

// Changes lists the changes of all Runs.
func (a *Area) Changes() []driver.Change {
	var changes []driver.Change
	for _, run := range a.Runs {
		changes = append(changes, run.Changes...)
	}
	return changes
}

// Wipe empties the build folder.
func (a *Area) Wipe() error {
	a.WipeKey, a.ConfigureKey, a.Configuration, a.Compiling = "", "", "", time.Time{}
	a.Runs, a.Departures = nil, nil
	if err := a.Save(); err != nil {
		return err
	}
	// Keep the folder itself, since a private copy of the sources whose build folder is gone may be removed as an
	// orphan at any time.
	workDir := a.WorkDir()
	entries, _ := os.ReadDir(workDir)
	for _, entry := range entries {
		if err := fsutil.Remove(workDir, filepath.Join(workDir, entry.Name())); err != nil {
			return err
		}
	}
	return os.MkdirAll(workDir, 0o777)
}

// NotePublished records that a build is a copy of what its build folder holds.
func NotePublished(build *store.Build) error {
	area, err := Of(build.Provenance.WorkDir).Open()
	if err != nil {
		return err
	}
	area.Published = build.ID
	return area.Save()
}

// Matches reports whether a published build's build folder is still as that build left it.
func Matches(build *store.Build) bool {
	area, _ := Of(build.Provenance.WorkDir).Open()
	entries, _ := os.ReadDir(build.Provenance.WorkDir)
	return area.Published == build.ID && len(entries) > 0
}

// costsFile lies outside the build folder, since what the steps cost still holds after a wipe.
func (d Dir) costsFile() string { return filepath.Join(string(d), "history.json") }

type savedCosts struct {
	Version int              `json:"version"`
	Steps   schedule.History `json:"steps"`
}

// Costs are the time and memory that each step took in earlier builds.
func (d Dir) Costs() schedule.History {
	var saved savedCosts
	_ = statefile.Read(d.costsFile(), &saved)
	if saved.Steps == nil {
		return schedule.History{}
	}
	return saved.Steps
}

// SaveCosts saves the costs for Costs to return.
func (d Dir) SaveCosts(costs schedule.History) error {
	return statefile.Write(d.costsFile(), savedCosts{statefile.Version, costs})
}
