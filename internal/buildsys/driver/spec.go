// Package driver is the program through which every compile and device link passes. It narrows the architectures, adds
// the toolchain's flags, repairs a file that fails for a known reason, runs the compiler cache, and records the
// command.
//
// The driver is a copy of the running program in the state folder, under the name Name. Any program that imports this
// package turns into the driver when it is started under that name.
package driver

import (
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/plainpath"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// Name is the driver's file name.
const Name = "gpusetup-cc"

// The environment variables that a build gives the driver. It works without them, as in a build from a preset.
const (
	// JournalVariable names the folder in which commands are recorded.
	JournalVariable = "GPUSETUP_CC_JOURNAL"
	// singlesOutVariable holds backend.ArchRequest.SinglesOut.
	singlesOutVariable = "GPUSETUP_CC_SINGLES_OUT"
	// TreeVariable names the folder that holds the private copy of the sources.
	TreeVariable = "GPUSETUP_MAKE_TREE"
	// ToolsVariable is set when the build runs programs that it compiles. Paths in their macros must lead into the
	// copy.
	ToolsVariable = "GPUSETUP_MAKE_TOOLS"
	// shimVariable is the folder of the shim that was called.
	shimVariable = "GPUSETUP_CC_SHIM"
	// insideVariable is set for the programs that the driver starts, so that no command is handled twice.
	insideVariable = "GPUSETUP_CC_INSIDE"
)

// Spec tells the driver what to do. It is saved in a file that is named by its hash, and that name is in every command.
// So a build tool compiles again when the Spec changes.
type Spec struct {
	Backend   gpu.Backend `json:"backend"`
	Archs     []gpu.Arch  `json:"archs,omitempty"`
	KeepArchs bool        `json:"keep_archs,omitempty"`
	// Compilers are the toolchain's, which may have any name.
	Compilers []string `json:"compilers"`
	// GPUFlags are added to a GPU command, unless it has the words in Given.
	GPUFlags []string `json:"gpu_flags,omitempty"`
	Given    []string `json:"given,omitempty"`
	// DebugFlags are added to a GPU command that lacks them.
	DebugFlags []string `json:"debug_flags,omitempty"`
	// Named maps the usual name of a compiler to the toolchain's program for it.
	Named map[string]string `json:"named,omitempty"`
	SDK   SDK               `json:"sdk,omitzero"`
	Cache backend.Cache     `json:"cache,omitzero"`
	// RuntimeDirs maps a compiler to the folders of its own libraries, which the loader does not search.
	RuntimeDirs map[string][]string `json:"runtime_dirs,omitempty"`
	// Program is the compiler that the driver stands in for. If it is "", the driver is a launcher, and its arguments
	// are a whole command.
	Program string `json:"program,omitempty"`
	// Preprocesses is set if the driver only runs the backend's Preprocessor on the command.
	Preprocesses bool `json:"preprocesses,omitempty"`
	// Foreign is set in a build by the user's own command, of whose files and environment nothing is known.
	Foreign bool `json:"foreign,omitempty"`
	// Bare is set for a build system that knows nothing of toolchains and build types.
	Bare *Bare `json:"bare,omitempty"`
}

// Bare holds the flags that a Makefile cannot be given in any other way. They go last, to override its own.
type Bare struct {
	Flags     []string `json:"flags,omitempty"`
	LinkFlags []string `json:"link_flags,omitempty"`
	// Level is for a command that has no optimisation flag.
	Level []string `json:"level,omitempty"`
	// PrefixMap is the option that rewrites paths in debug information, or "".
	PrefixMap string `json:"prefix_map,omitempty"`
	// ForGPU is set if Program is the GPU compiler, whose every command needs the GPU flags.
	ForGPU bool `json:"for_gpu,omitempty"`
}

// SpecOf returns the Spec of a launcher for a job.
func SpecOf(job buildsys.Job) Spec {
	chain := job.Toolchain
	named := map[string]string{"cc": chain.C, "gcc": chain.C, "c++": chain.CXX, "g++": chain.CXX}
	for _, program := range backends.Of(chain.Backend).Drivers(chain, backend.Driver{}) {
		for _, name := range program.Names {
			named[name] = program.Program
		}
	}
	maps.DeleteFunc(named, func(_, program string) bool { return program == "" })
	libraryDirs := lists.Filter(append(slices.Clip(chain.SDK.LibraryDirs), chain.SDK.StubDir), fsutil.IsDir)
	return Spec{
		Backend: chain.Backend, Archs: chain.Archs, KeepArchs: job.Settings.KeepArchs, Cache: job.Cache,
		Compilers: []string{chain.CXX, chain.C, chain.Compiler, chain.Wrapper},
		GPUFlags:  slices.Concat(chain.DirectFlags, job.GPUFlags.Words),
		Given:     slices.Concat(chain.Flags, job.GPUFlags.Words),
		Named:     named, RuntimeDirs: runtimeDirsOf(job), Foreign: job.System.IsForeign, DebugFlags: job.DebugFlags,
		SDK: SDK{
			Root: chain.SDK.Root, IncludeDirs: lists.Map(chain.SDK.IncludeDirs, job.Support.Plain),
			LibraryDirs: lists.Map(libraryDirs, job.Support.Plain),
		},
	}
}

func (s Spec) text() string {
	data, _ := json.Marshal(s) // it has no value that can fail
	return string(data)
}

// Launcher plans the files that a Spec needs, and returns the command that starts the driver with it.
func (s Spec) Launcher(files *plainpath.Files) []string {
	const name = "driver.json"
	return []string{files.Self("", proc.Program(Name)), path.Join(files.File(name, s.text()), name)}
}

// Script returns a shell script that stands in for s.Program.
func (s Spec) Script(files *plainpath.Files) string {
	return fmt.Sprintf("#!/bin/sh\n%s=${0%%/*} exec %s \"$@\"\n", shimVariable, shell.Join(s.Launcher(files)))
}

// Shim plans a program that stands in for s.Program, and returns its path. On Linux it has the given name.
func (s Spec) Shim(files *plainpath.Files, name string) string {
	if runtime.GOOS == "windows" {
		program := proc.Program(Name)
		return files.Self(files.File(program+specSuffix, s.text()), program)
	}
	return filepath.Join(files.File(name, s.Script(files)), name)
}

// specSuffix is added to the driver's path to give the Spec of a copy that is a shim.
const specSuffix = ".json"

// Preprocessor plans the program with which a cache preprocesses a backend's code, and returns its path.
func Preprocessor(files *plainpath.Files, of gpu.Backend) string {
	return Spec{Backend: of, Preprocesses: true}.Shim(files, "preprocess")
}

// SinglesOut reports whether some of a project's commands compile for the wanted cards, while others are meant for
// other cards. Pass the answer to WithSinglesOut.
func (s Spec) SinglesOut(commands [][]string) bool {
	dialect, ok := backends.Of(s.Backend).(backend.Dialect)
	general, special := false, false
	for _, argv := range commands {
		if !ok || !backends.ReadCommand(argv).ForGPU || !slices.ContainsFunc(argv, buildsys.IsTranslationUnit) {
			continue
		}
		want := backend.ArchRequest{Archs: s.Archs, Keep: s.KeepArchs}
		otherwise := dialect.Narrow(argv, want)
		want.SinglesOut = true
		general = general || len(otherwise.Added) == 0
		special = special || len(otherwise.Added) > 0 && len(dialect.Narrow(argv, want).Special) > 0
	}
	return general && special
}

// WithSinglesOut adds the result of SinglesOut to a build's environment.
func WithSinglesOut(env proc.Env, singlesOut bool) proc.Env {
	if singlesOut {
		return env.With(singlesOutVariable, "1")
	}
	return env.Without(singlesOutVariable)
}
