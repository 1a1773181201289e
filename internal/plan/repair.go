package plan

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// applyRepair makes the changes to a job that a repair asks for. Actions that change no job are the builder's.
func applyRepair(job *buildsys.Job, repair diagnose.Repair) {
	const origin = "a repair"
	chain := &job.Toolchain
	first := func(dirs []string) string {
		if len(dirs) == 0 {
			return chain.Root
		}
		return job.Support.Plain(dirs[0])
	}
	expand := strings.NewReplacer(
		"{sdk}", chain.Root, "{sdk_include}", first(chain.SDK.IncludeDirs), "{sdk_lib}", first(chain.SDK.LibraryDirs),
		"{stubs}", job.Support.Plain(chain.SDK.StubDir), "{compiler}", chain.Compiler, "{work_dir}", job.Buildable(job.WorkDir),
		"{compiler_c}", filepath.Join(filepath.Dir(chain.Compiler), strings.Replace(filepath.Base(chain.Compiler), "clang++", "clang", 1)),
	).Replace
	words := func(flags []string) []string {
		expanded := make([]string, len(flags))
		for i, flag := range flags {
			expanded[i] = expand(flag)
		}
		return expanded
	}

	job.GPUFlags = job.GPUFlags.With(origin, words(repair.GPUFlags)...)
	job.CXXFlags = job.CXXFlags.With(origin, words(repair.CXXFlags)...)
	job.LinkFlags = job.LinkFlags.With(origin, words(repair.LinkFlags)...)
	for _, define := range definesOf(repair.Defines, origin) {
		define.Value = expand(define.Value)
		job.Defines = append(job.Defines, define)
	}
	job.Env = job.Env.Without(repair.UnsetEnv...)
	for name, value := range repair.Env {
		job.Env = job.Env.With(name, expand(value))
	}

	switch repair.Action {
	case diagnose.PrivateTemp:
		temp := job.Support.Plain(job.WorkDir)
		job.Env = job.Env.With("TMPDIR", temp).With("TMP", temp).With("TEMP", temp)
	case diagnose.LinkStubDriver:
		if chain.SDK.StubDir != "" {
			stub := job.Support.Links(map[string]string{"libcuda.so.1": filepath.Join(chain.SDK.StubDir, "libcuda.so")})
			job.LinkFlags = job.LinkFlags.With(origin, "-Wl,-rpath-link,"+stub)
		}
	case diagnose.ArchSuffix:
		chain.Archs = slices.Clone(chain.Archs)
		for i, arch := range chain.Archs {
			if specific, err := gpu.ParseArch(string(arch) + "a"); err == nil && arch.Backend() == gpu.CUDA && arch.Number() >= 90 {
				chain.Archs[i] = specific
			}
		}
	}
}
