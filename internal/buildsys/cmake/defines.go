package cmake

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// planDefines returns our defines, overridden by the job's. Flags are appended instead, since the toolchain's flags
// cannot be left out.
func (s *System) planDefines() ([]cmake.Define, error) {
	job, chain := s.job, s.job.Toolchain
	defines := slices.Concat([]cmake.Define{job.BuildType}, s.ownBuildDefines(), chain.CMakeDefines())
	if len(chain.LibraryDirs) > 0 {
		defines = append(defines, cmake.Define{
			Name: "CMAKE_BUILD_RPATH", Value: strings.Join(chain.PlainLibraryDirs, ";"),
			Origin: "the toolchain's libraries",
		})
	}

	// If CMakeLists.txt is dated in the future, the build tool would rerun CMake for ever. Invalidate decides when to
	// configure anyway.
	info, err := os.Stat(filepath.Join(job.Source, "CMakeLists.txt"))
	if err == nil && info.ModTime().After(time.Now()) {
		defines = append(defines, cmake.Define{
			Name: "CMAKE_SUPPRESS_REGENERATION", Value: "ON", Origin: "CMakeLists.txt is dated in the future",
		})
	}

	toolchainFlags := func(words []string) buildsys.Flags { return buildsys.Flags{}.With("toolchain", words...) }
	cxxFlags := toolchainFlags(chain.CXXFlags).Then(job.CXXFlags)
	if s.vendorCompilesCXX() {
		cxxFlags = toolchainFlags(chain.DirectFlags).Then(job.GPUFlags).
			With("architectures", s.directArchFlags()...).Then(job.CXXFlags)
	}
	defines = s.addFlags(defines, "CMAKE_CXX_FLAGS", cxxFlags, chain.ResponseFiles || !s.vendorCompilesCXX())
	if s.backend.Language != "" {
		flags := toolchainFlags(chain.Flags).Then(job.GPUFlags)
		defines = s.addFlags(defines, "CMAKE_"+s.backend.Language+"_FLAGS", flags, chain.ResponseFiles)
		// CMake leaves a build type's flags out of its test of the compiler, where nothing would settle a conflict.
		name := "CMAKE_" + s.backend.Language + "_FLAGS_" + strings.ToUpper(job.BuildType.Value) + "_INIT"
		defines = s.addFlags(defines, name, buildsys.Flags{}.With("the build type", job.DebugFlags...), false)
	}
	for _, kind := range []string{"EXE", "SHARED", "MODULE"} {
		defines = s.addFlags(defines, "CMAKE_"+kind+"_LINKER_FLAGS", job.LinkFlags, false)
	}

	for _, define := range job.Defines {
		if err := s.checkDefine(define); err != nil {
			return nil, err
		}
	}
	return s.addHook(overlay(defines, job.Defines)), nil
}

// ownBuildDefines serve a build that gpusetup itself runs and publishes.
func (s *System) ownBuildDefines() []cmake.Define {
	return []cmake.Define{
		{Name: "CMAKE_MAKE_PROGRAM", Value: s.builder.Path, Origin: "detected"},
		{Name: "CMAKE_EXPORT_COMPILE_COMMANDS", Value: "ON", Origin: "to verify the optimisation"},
		{
			Name: "CMAKE_BUILD_RPATH_USE_ORIGIN", Value: "ON",
			Origin: "so that the published copy loads its own libraries",
		},
	}
}

// vendorCompilesCXX reports whether the project uses the GPU compiler as its C++ compiler, and no GPU language.
func (s *System) vendorCompilesCXX() bool {
	return s.compilesCXXWith(s.job.Toolchain.Compiler) || s.compilesCXXWith(s.job.Toolchain.Wrapper)
}

func (s *System) compilesCXXWith(compiler string) bool {
	for _, define := range slices.Backward(s.job.Defines) {
		if define.Key() == "CMAKE_CXX_COMPILER" {
			// A user may give it by its bare name.
			return compiler != "" && !define.Unset &&
				(define.Value == compiler || define.Value == filepath.Base(compiler))
		}
	}
	return false
}

// directArchFlags returns the architecture flags for a compiler driver that treats C++ as GPU code. Plain clang needs
// none, as it gets its architectures from the SDK's CMake package.
func (s *System) directArchFlags() []string {
	chain := s.job.Toolchain
	if backends.TraitsOf(chain.Backend).Compiler.Wrapper != "" && !s.compilesCXXWith(chain.Wrapper) {
		return nil
	}
	return chain.ArchFlags()
}

func (s *System) addFlags(
	defines []cmake.Define, name string, flags buildsys.Flags, responseFiles bool,
) []cmake.Define {
	if len(flags.Words) == 0 {
		return defines
	}
	text := s.flagsText(flags.Words, responseFiles)
	return append(defines, cmake.Define{Name: name, Value: text, Origin: strings.Join(flags.Origins, ", ")})
}

// flagsText formats words as the value of a variable such as CMAKE_CXX_FLAGS.
func (s *System) flagsText(words []string, responseFiles bool) string {
	text := shell.Join(words)
	// CMake 3.26 and older split flags at every space to identify a compiler, and keep the quotes as text.
	if text != strings.Join(words, " ") && responseFiles {
		file := filepath.Join(s.job.Support.File("flags.rsp", responseFile(words)), "flags.rsp")
		text = shell.Join([]string{"@" + filepath.ToSlash(file)})
	}
	// CMake copies the text into build.ninja or a Makefile without escaping it.
	return strings.ReplaceAll(text, "$", "$$")
}

func responseFile(words []string) string {
	var text strings.Builder
	for _, word := range words {
		text.WriteString(quoted(word) + "\n")
	}
	return text.String()
}

// quoted quotes a word for a response file.
func quoted(word string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
}

// overlay applies the given defines on top of ours. Each name keeps the position of its first mention,
// unless it was unset since.
func overlay(ours []cmake.Define, given []manifest.Define) []cmake.Define {
	defines, index := slices.Clone(ours), map[string]int{}
	for i, define := range defines {
		index[define.Key()] = i
	}
	for _, define := range given {
		next, key := cmake.Define{Name: define.Name, Value: define.Value, Origin: define.Origin}, define.Key()
		switch i, known := index[key]; {
		case !known && define.Unset:
		case !known:
			index[key] = len(defines)
			defines = append(defines, next)
		case define.Unset:
			defines[i] = cmake.Define{}
			delete(index, key)
		case isFlags(key):
			next.Value, next.Origin = defines[i].Value+" "+next.Value, defines[i].Origin+", "+next.Origin
			fallthrough
		default:
			defines[i] = next
		}
	}
	return slices.DeleteFunc(defines, func(define cmake.Define) bool { return define.Name == "" })
}

func isFlags(key string) bool {
	return strings.HasPrefix(key, "CMAKE_") && strings.HasSuffix(key, "_FLAGS")
}

// checkDefine rejects a define that CMake's cache cannot hold, or that would make the build differ from the one that
// was probed and is reported.
func (s *System) checkDefine(define manifest.Define) error {
	key := define.Key()
	instead := ""
	for _, traits := range backends.GPUs() {
		switch key {
		case "CMAKE_" + traits.CMake.Language + "_COMPILER":
			instead = "--sdk"
		case traits.CMake.HostCompiler:
			instead = "--host-compiler"
		}
	}
	chain := s.job.Toolchain
	switch {
	case strings.ContainsAny(define.Value, "\n\x00"):
		return problem.New(problem.Usage, "bad-define",
			"the value of %s (%s) has a line break, which CMake's cache cannot hold", key, define.Origin).
			WithFix("write it on one line")
	case strings.HasSuffix(key, "_ARCHITECTURES") && strings.HasPrefix(key, "CMAKE_") && define.Value == "native":
		instead = "--arch, or nothing to build for this machine's GPUs,"
	case instead == "", define.Value == chain.Compiler, define.Value == chain.CXX:
		return nil
	}
	return problem.New(problem.Usage, "reserved-define",
		"%s=%s (%s) would bypass the toolchain check", key, define.Value, define.Origin).
		WithFix("pass %s instead", instead)
}
