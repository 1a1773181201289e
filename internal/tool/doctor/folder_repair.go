package doctor

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

const fixAdvice = "run this again with --fix, which keeps your other settings"

// repair is one run of CMake that changes the entries at fault, and leaves every other as it is.
type repair struct {
	summaries []string
	unsets    []string
	defines   []cmake.Define
	// languages are those whose compiler is to be identified again.
	languages []string
	// archs are the architectures that the repair adds, and backend is the backend that they belong to.
	backend gpu.Backend
	archs   []gpu.Arch
}

func (c *repair) note(summary string) {
	c.summaries = lists.AppendNew(c.summaries, summary)
}

func (c *repair) define(summary, name, value string) {
	c.note(summary)
	c.defines = append(c.defines, cmake.Define{Name: name, Value: value})
}

func (c *repair) unset(summary string, names ...string) {
	c.note(summary)
	c.unsets = append(c.unsets, names...)
}

func (c *repair) identifyAgain(language, summary string) {
	c.note(summary)
	c.languages = append(c.languages, language)
}

// applyRepair runs CMake with the repair's changes. If that fails, it restores the cache.
func (f *folder) applyRepair(ctx context.Context) error {
	argv, err := f.repairCommand()
	err = errors.Join(err, f.checkAddedArchs(ctx))
	if err != nil {
		return err
	}
	saved := []savedFile{save(filepath.Join(f.dir, "CMakeCache.txt"))}
	for _, language := range languages() {
		saved = append(saved, save(f.identityFile(language)))
	}
	for _, language := range f.repair.languages {
		if path := f.identityFile(language); fsutil.Exists(path) {
			err = errors.Join(err, fsutil.Remove(f.dir, path))
		}
	}
	output := ""
	if err == nil {
		output, err = proc.Command{Argv: argv, Dir: f.dir, Env: f.Env}.Output(ctx)
	}
	if err == nil {
		return nil
	}

	failure := problem.New(problem.Build, "configure-failed", "CMake failed: %v", err).
		WithFix("correct what CMake reports, and run this again")
	report, _ := diagnose.Scan(strings.NewReader(output), f.advisor())
	failure.Evidence = strings.Join(report.FirstErrors, "\n")
	if cause, known := report.Cause(); known {
		failure.Diagnosis = cause.Diagnosis
	}
	failure = failure.WithNote("ran", "%s", shell.Join(argv))
	var errs []error
	for _, file := range saved {
		errs = append(errs, file.restore())
	}
	if err := errors.Join(errs...); err != nil {
		return failure.WithNote("state", "the cache could not be put back: %v", err)
	}
	return failure.WithNote("state", "the cache is as it was")
}

// repairCommand returns the CMake command for the repair. It prefers the CMake that made the folder, since another
// release would detect the compilers from scratch.
func (f *folder) repairCommand() ([]string, error) {
	program := f.cache.Get("CMAKE_COMMAND")
	if !fsutil.Exists(program) {
		if len(f.facts.Software.CMakes) == 0 {
			return nil, problem.New(problem.Toolchain, "build-tool-missing", "CMake is not installed").
				WithFix("%s", f.advisor().Fix("cmake"))
		}
		program = f.facts.Software.CMakes[0].Path
	}
	argv := []string{program}
	for _, name := range f.repair.unsets {
		argv = append(argv, "-U"+name)
	}
	for _, define := range f.repair.defines {
		argv = append(argv, define.Argument())
	}
	return append(argv, "-S", f.source(), "-B", f.cache.Get("CMAKE_CACHEFILE_DIR")), nil
}

// checkAddedArchs refuses an architecture that the folder's SDK does not know. CMake would accept it, and every build
// would then fail.
func (f *folder) checkAddedArchs(ctx context.Context) error {
	language := backends.TraitsOf(f.repair.backend).CMake.Language
	if len(f.repair.archs) == 0 || slices.Contains(f.repair.languages, language) {
		return nil
	}
	o := f.Options.Options
	o.SDK = filepath.Dir(filepath.Dir(f.compiler(language, "CMAKE_"+language+"_COMPILER")))
	o.Hardware = &f.facts.Hardware
	facts, _ := machine.Survey(ctx, o)
	for _, sdk := range facts.Software.SDKs {
		for _, arch := range f.repair.archs {
			unknown := len(sdk.Archs) > 0 && arch.Number() != 0 && !slices.Contains(sdk.Archs, arch.Processor())
			if sdk.Backend == f.repair.backend && unknown {
				return problem.New(problem.Toolchain, "gpu-newer-than-toolkit",
					"the directory's %s does not compile for %s", backend.Located(sdk), arch).
					WithNote("state", "the cache is as it was").
					WithFix("configure a new directory with an SDK that does")
			}
		}
	}
	return nil
}
