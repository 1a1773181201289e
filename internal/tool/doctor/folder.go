package doctor

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/machine/packages"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// folder is one audit of a CMake build folder.
type folder struct {
	Options
	Result
	facts machine.Machine
	dir   string
	cache cmake.Cache
	// buildType is the build type to audit. With a multi-config generator it is Release, or else the first listed.
	buildType string
	// generated is false until a configure has succeeded. readable is false if gpusetup cannot read the generator's
	// build files.
	generated, readable bool
	// commands are those that compile for a GPU.
	commands []cmake.CompileCommand
	// repair collects the changes that --fix would make to the folder.
	repair repair
}

// Folder audits a CMake build folder. Unless fix is set it runs nothing that the folder names, and writes nothing.
func Folder(ctx context.Context, dir string, fix bool, o Options) (Result, error) {
	facts, err := machine.Survey(ctx, o.Options)
	if err != nil {
		return Result{}, err
	}
	f, err := audit(dir, facts, o)
	if err != nil {
		return Result{}, err
	}
	if !fix || len(f.repair.summaries) == 0 {
		return f.Result, nil
	}
	if err := f.applyRepair(ctx); err != nil {
		return f.Result, err
	}
	after, err := audit(dir, facts, o)
	if err != nil {
		return f.Result, err
	}
	after.Fixed = f.repair.summaries
	return after.Result, nil
}

func audit(dir string, facts machine.Machine, o Options) (*folder, error) {
	f := &folder{Options: o, facts: facts}
	if err := f.read(dir); err != nil {
		return nil, err
	}
	inPlace := f.checkPlace()
	if !inPlace {
		return f, nil
	}
	f.checkCompilers()
	f.checkOptimisation()
	if f.generated {
		f.checkCode()
	} else {
		f.explainFailedConfigure()
	}
	return f, nil
}

func (f *folder) read(dir string) (err error) {
	f.dir, err = filepath.Abs(dir)
	if err == nil {
		f.cache, err = cmake.ReadCache(f.dir)
	}
	if errors.Is(err, fs.ErrNotExist) || err == nil && f.cache.Get("CMAKE_HOME_DIRECTORY") == "" {
		err = errors.New("it has no CMakeCache.txt that CMake wrote")
	}
	if err != nil {
		return problem.New(problem.Usage, "not-a-build-folder", "cannot audit %s: %v", dir, err).
			WithFix("name the directory that was given to cmake -B; " +
				"a log is for `gpusetup explain`, and a binary for `gpusetup inspect`")
	}
	f.buildType = f.cache.Get("CMAKE_BUILD_TYPE")
	generator := f.cache.Get("CMAKE_GENERATOR")
	f.readable = strings.Contains(generator, "Ninja") || strings.Contains(generator, "Makefiles")
	if strings.Contains(generator, "Multi-Config") || !f.readable {
		types := strings.Split(f.cache.Get("CMAKE_CONFIGURATION_TYPES"), ";")
		f.buildType = types[max(0, slices.Index(types, "Release"))]
	}
	f.generated = !f.readable
	if f.readable {
		commands, err := cmake.ReadBuildCommands(f.dir, generator, f.buildType)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return problem.New(problem.Usage, "file-unreadable", "%v", err).
				WithFix("correct the permissions, or configure the directory again")
		}
		f.generated = err == nil
		f.commands = slices.DeleteFunc(commands, func(command cmake.CompileCommand) bool {
			return !backends.ReadCommand(command.Argv).ForGPU
		})
	}
	return nil
}

func (f *folder) source() string { return f.cache.Get("CMAKE_HOME_DIRECTORY") }

// checkPlace reports whether the folder and its sources are still where they were configured. If not, CMake itself
// would refuse the folder.
func (f *folder) checkPlace() bool {
	const fix = "configure a new build directory; `cmake -N -L` on this one lists its settings"
	switch home := f.cache.Get("CMAKE_CACHEFILE_DIR"); {
	case home != "" && !sameFile(home, f.dir):
		const cause = "the build directory was configured for another location"
		f.add(backend.Problem, backend.Diagnosis("stale-cache", cause, home, fix))
	case !fsutil.Exists(filepath.Join(f.source(), "CMakeLists.txt")):
		f.add(backend.Problem,
			backend.Diagnosis("stale-cache", "the build directory's sources are gone", f.source(), fix))
	default:
		return true
	}
	return false
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

func (f *folder) advisor() packages.Advisor { return advisorFor(f.facts, f.Options.Options) }

func (f *folder) explainFailedConfigure() {
	for _, path := range cmake.ConfigureLogs(f.dir) {
		if log, err := os.Open(path); err == nil {
			report, _ := diagnose.Scan(log, f.advisor())
			log.Close()
			if cause, known := report.Cause(); known {
				f.add(backend.Problem, cause.Diagnosis)
				return
			}
		}
	}
	f.add(backend.Problem, backend.Diagnosis("configure-failed", "no configure of this directory has succeeded", "",
		"run cmake on it, and give the output to `gpusetup explain`"))
}
