package buildsys

import (
	"path/filepath"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/gitindex"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/observe"
	"github.com/gpusetup/gpusetup/internal/base/plainpath"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Job holds all the decisions for one build. Its paths are absolute and real. Support provides plain aliases for those
// with characters that tools cannot handle.
type Job struct {
	Project, Source, WorkDir string
	System                   Traits
	// StateDir is the state folder. SharedDir, in it, holds what the build folders of one project have in common.
	StateDir, SharedDir string
	Support             *plainpath.Files
	Software            detect.Software
	Advisor             backend.Advisor
	Toolchain           backend.Toolchain
	// Settings has its placeholders filled in, except for those that name published files.
	Settings  manifest.Settings
	Selection Selection
	BuildType cmake.Define
	// Defines come from the profile, the repairs, the manifest and the user. Later ones override earlier ones.
	Defines []manifest.Define
	// GPUFlags, CXXFlags and LinkFlags come after the toolchain's own.
	GPUFlags, CXXFlags, LinkFlags Flags
	// DebugFlags give device code the debug information of the build type. They give way to flags that conflict.
	DebugFlags []string
	// Cache is the compiler cache that the driver runs.
	Cache backend.Cache
	// Env is the whole environment of the build's commands.
	Env proc.Env
	// Hide removes credentials from text that is to be stored.
	Hide func(text string) string
}

// DefaultOrigin is the origin of a build type that nobody asked for.
const DefaultOrigin = "the default"

// Flags are compiler arguments, with where they come from.
type Flags struct {
	Words   []string
	Origins []string
}

// With appends words that come from origin.
func (f Flags) With(origin string, words ...string) Flags {
	if len(words) == 0 {
		return f
	}
	return f.Then(Flags{words, []string{origin}})
}

// Then appends more.
func (f Flags) Then(more Flags) Flags {
	return Flags{
		append(f.Words[:len(f.Words):len(f.Words)], more.Words...),
		append(f.Origins[:len(f.Origins):len(f.Origins)], more.Origins...),
	}
}

// WithHostFlags returns the job with the flags in the user's CXXFLAGS and LDFLAGS.
func (j Job) WithHostFlags(env proc.Env) Job {
	j.CXXFlags = j.CXXFlags.With("$CXXFLAGS", shell.Split(env.Get("CXXFLAGS"))...)
	j.LinkFlags = j.LinkFlags.With("$LDFLAGS", shell.Split(env.Get("LDFLAGS"))...)
	return j
}

// Named lists the targets that must be built and published whatever else is: the engine and the smoke tests'.
func (j Job) Named() []string {
	named := j.Settings.SmokeTargets()
	if j.Settings.Engine != "" {
		named = append([]string{j.Settings.Engine}, named...)
	}
	return named
}

// MissingTool is the error for a build tool that is not installed. pkg is its logical package.
func (j Job) MissingTool(pkg, cause string) error {
	failure := problem.New(problem.Toolchain, "build-tool-missing", "%s", cause).WithFix("%s", j.Advisor.Fix(pkg))
	return &ToolError{Problem: failure, Package: pkg}
}

// awkwardForCMake are the characters that break a configure, a Makefile or Ninja's reading of depfiles.
const awkwardForCMake = "'\"`&*?|<>;:^\\\t\n"

// Buildable returns path, or an alias for it if it has characters that the build tools or this toolchain cannot handle.
func (j Job) Buildable(path string) string {
	return j.Support.Avoiding(path, awkwardForCMake+j.Toolchain.Awkward)
}

// IsSystem reports whether a file belongs to the distro or the toolchain, which are not tracked file by file.
func (j Job) IsSystem(path string) bool {
	if fsutil.Inside(path, j.Toolchain.Homes...) {
		return true
	}
	return fsutil.Inside(path, "/usr", "/lib", "/lib64", "/bin", "/etc", "/proc", "/sys", "/dev", "/nix/store") &&
		!fsutil.Inside(path, j.Project, j.Source, j.WorkDir, "/usr/local")
}

// IncludeDirs lists the folders, other than the distro's, that compilers search without any flag naming them.
func (j Job) IncludeDirs() []string {
	return append(j.searchPath("CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"), "/usr/local/include")
}

func (j Job) searchPath(variables ...string) []string {
	var dirs []string
	for _, name := range variables {
		dirs = append(dirs, lists.Filter(filepath.SplitList(j.Env.Get(name)), filepath.IsAbs)...)
	}
	return dirs
}

// Scope returns the folders in which to watch what a step opens. They are the user's tree and git's own folder, which
// shows whether the step ran git.
func (j Job) Scope() observe.Scope {
	scope := observe.Scope{Trees: []string{j.Project}, Skip: []string{j.StateDir}}
	if !fsutil.Inside(j.Source, j.Project) {
		scope.Trees = append(scope.Trees, j.Source)
	}
	if top := gitindex.Top(j.Source); top != "" {
		own, _ := gitindex.Dirs(top)
		scope.Folders = []string{own}
	}
	return scope
}

// ShortcutVariable is an environment variable that ccache hashes only in direct mode (its shortcut past the
// preprocessor), and that no C++ compiler reads. Direct mode checks only the headers that were found last time, so its
// cache key must change when a new header appears.
const ShortcutVariable = "OBJC_INCLUDE_PATH"

// WithHeaders adds the names of headers to the cache key in ShortcutVariable, if that is set. The names are made
// relative to dir, so that different checkouts get the same key.
func WithHeaders(env proc.Env, dir string, headers []string) proc.Env {
	key := env.Get(ShortcutVariable)
	if key == "" || len(headers) == 0 {
		return env
	}
	parts := []string{key}
	for _, header := range headers {
		name, _ := filepath.Rel(dir, header)
		parts = append(parts, name)
	}
	return env.With(ShortcutVariable, "/"+fsutil.Digest(parts...))
}

// Sought lists the paths that a search of PATH for program tries before it finds it. If a file appears at one of them,
// the result of the search changes.
func (j Job) Sought(program string) []string {
	var absent []string
	for _, dir := range j.searchPath("PATH") {
		path := filepath.Join(dir, proc.Program(program))
		if fsutil.Exists(path) {
			break
		}
		absent = append(absent, path)
	}
	return absent
}
