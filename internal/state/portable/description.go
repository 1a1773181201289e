// Package portable writes a build to a folder that can be moved to another machine, and reads such a folder.
package portable

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact"
	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/artifact/smoke"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/state/store"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// FileName is the file that describes such a folder, and marks it as one.
const FileName = "gpusetup-export.json"

// The tokens that stand for folders in a Description.
const (
	dirToken     = "@GPUSETUP_DIR@"
	projectToken = "@GPUSETUP_PROJECT@"
)

// Description is the content of FileName. It names no path of the machine that made it.
type Description struct {
	Version int           `json:"version"`
	Needs   needs.Needs   `json:"needs"`
	Build   record.Record `json:"build"`

	Env   map[string]string `json:"env,omitempty"`
	Tests []smoke.Test      `json:"tests,omitempty"`
	// Tools names the programs and libraries that are not the engine's.
	Tools             []string `json:"tools,omitempty"`
	AllowPartialArchs bool     `json:"allow_partial_archs,omitempty"`
	Files             []File   `json:"files"`
}

// File is a file that gpusetup put in the folder.
type File struct {
	// Name has slashes.
	Name string     `json:"name"`
	Kind store.Kind `json:"kind"`
	// Size is 0 for a link, whose Sum is that of its target's name.
	Size int64  `json:"size"`
	Sum  string `json:"sum"`
	// Extra is set for a file that is no part of the build, such as a library of the SDK.
	Extra bool `json:"extra,omitempty"`
}

// IsIn reports whether a folder has the file with this very content.
func (f File) IsIn(dir string) bool { return store.SumOf(filepath.Join(dir, f.Name)) == f.Sum }

// Holds reports whether dir is such a folder.
func Holds(dir string) bool { return fsutil.Exists(filepath.Join(dir, FileName)) }

// Read reads a folder's description.
func Read(dir string) (Description, error) {
	var d Description
	if err := statefile.Read(filepath.Join(dir, FileName), &d); err != nil {
		return d, err
	}
	isOutside := func(file File) bool { return !filepath.IsLocal(file.Name) }
	isForGPU := d.Build.Backend != gpu.CPU
	if !slices.Contains(backends.Names(), d.Build.Backend) || isForGPU && len(d.Needs.Archs) == 0 ||
		slices.ContainsFunc(d.Files, isOutside) {
		return d, Damaged(dir, FileName+" cannot be read")
	}
	return d, nil
}

// Damaged is the error for a folder that is not as it was written.
func Damaged(dir, why string) error {
	return problem.New(problem.Check, "export-damaged", "the exported engine in %s is damaged: %s", dir, why).
		WithFix("copy the whole directory again with a tool that keeps links and permissions, such as tar or cp -a")
}

// Damage says which file is missing, or which program or library has changed, or returns "". The engine may change its
// data files, and a person a script.
func (d Description) Damage(dir string) string {
	for _, file := range d.Files {
		switch _, err := os.Stat(filepath.Join(dir, file.Name)); {
		case err != nil && file.Name != store.LoaderName():
			return file.Name + " is missing"
		// Some ways of copying put the file in place of a link to it.
		case err != nil, file.Kind != store.Binary, file.Size == 0:
		case !file.IsIn(dir):
			return file.Name + " was modified"
		}
	}
	return ""
}

// Artifact returns the engine in dir. project is the folder that its variables and tests take for the project.
func (d Description) Artifact(dir, project string) artifact.Artifact {
	a := artifact.Artifact{Record: d.Build, Env: d.Env, Tests: d.Tests}.
		WithPaths(strings.NewReplacer(dirToken, dir, projectToken, project).Replace)
	a.Engine, a.LibraryDirs = filepath.FromSlash(a.Engine), lists.Map(a.LibraryDirs, filepath.FromSlash)
	a.AllowPartialArchs, a.Loader = d.AllowPartialArchs, filepath.Join(dir, store.LoaderName())
	for _, file := range d.Files {
		switch path := filepath.Join(dir, file.Name); {
		case file.Extra || file.Size == 0:
		case slices.Contains(d.Tools, file.Name):
			a.Tools = append(a.Tools, path)
		default:
			a.Core = append(a.Core, path)
		}
	}
	return a
}
