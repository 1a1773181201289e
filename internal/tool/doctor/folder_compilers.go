package doctor

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func languages() []string { return append([]string{"C", "CXX"}, backends.Each(languageOf)...) }

func languageOf(t backend.Traits) string { return t.CMake.Language }

// traitsOf gives the traits of the backend that has a CMake language. For C and C++ that is the CPU.
func traitsOf(language string) backend.Traits {
	hasLanguage := func(t backend.Traits) bool { return languageOf(t) == language }
	if i := slices.IndexFunc(backends.GPUs(), hasLanguage); i >= 0 {
		return backends.GPUs()[i]
	}
	return backends.TraitsOf(gpu.CPU)
}

// identityFile returns the file in which CMake records what it detected about a language's compiler, or "". Its values
// override those in the cache.
func (f *folder) identityFile(language string) string {
	release := f.cache.Get("CMAKE_CACHE_MAJOR_VERSION") + "." + f.cache.Get("CMAKE_CACHE_MINOR_VERSION") + "." +
		f.cache.Get("CMAKE_CACHE_PATCH_VERSION")
	entries, _ := os.ReadDir(filepath.Join(f.dir, "CMakeFiles"))
	for _, entry := range entries {
		if name := entry.Name(); entry.IsDir() && (name == release || strings.HasPrefix(name, release+"-")) {
			return filepath.Join(f.dir, "CMakeFiles", name, "CMake"+language+"Compiler.cmake")
		}
	}
	return ""
}

// learnt returns the value of a variable in a language's identity file.
func (f *folder) learnt(language, variable string) (value string, found bool) {
	text, _ := os.ReadFile(f.identityFile(language))
	match := regexp.MustCompile(`(?m)^set\(` + variable + ` "(.*)"\)`).FindSubmatch(text)
	if match == nil {
		return "", false
	}
	return string(match[1]), true
}

func (f *folder) compiler(language, variable string) string {
	value, _ := f.learnt(language, variable)
	return cmp.Or(value, f.cache.Get(variable))
}

func (f *folder) checkCompilers() {
	before := len(f.Findings)
	for _, language := range languages() {
		variable := "CMAKE_" + language + "_COMPILER"
		path := f.compiler(language, variable)
		id, examined := f.learnt(language, variable+"_ID")
		switch {
		case strings.HasSuffix(path, "NOTFOUND") && f.generated, path == "": // the project does not need it
		case !f.isProgram(path):
			f.reportGone(language, variable, path)
		case examined && id == "":
			diagnosisID := cmp.Or(traitsOf(language).CMake.UnidentifiedID, "compiler-check-failed")
			cause := fmt.Sprintf("CMake once failed to identify the %s compiler, "+
				"and so gives it none of the usual flags", language)
			f.add(backend.Problem, backend.Diagnosis(diagnosisID, cause, f.identityFile(language), fixAdvice))
			f.repair.identifyAgain(language, fmt.Sprintf("had CMake identify the %s compiler again", language))
		}
	}
	for _, traits := range backends.GPUs() {
		language, host := traits.CMake.Language, traits.CMake.HostCompiler
		if host == "" || f.compiler(language, "CMAKE_"+language+"_COMPILER") == "" {
			continue
		}
		if path := f.compiler(language, host); path != "" && !f.isProgram(path) {
			f.reportGone(language, host, path)
		}
	}
	if path := f.cache.Get("CMAKE_MAKE_PROGRAM"); path != "" && !f.isProgram(path) {
		evidence := "CMAKE_MAKE_PROGRAM=" + path
		f.add(backend.Problem, backend.Diagnosis("build-tool-missing", "the build tool is gone", evidence, fixAdvice))
		f.repair.unset("had CMake look for the build tool again", "CMAKE_MAKE_PROGRAM")
	}
	if len(f.Findings) == before {
		f.pass("the directory's compilers are in place")
	}
}

// isProgram reports whether a cache value names a program that exists. The value may list arguments after it.
func (f *folder) isProgram(value string) bool {
	program, _, _ := strings.Cut(value, ";")
	if filepath.IsAbs(program) {
		return fsutil.Exists(program)
	}
	_, err := proc.LookPath(program, f.dir, f.Env)
	return err == nil
}

func (f *folder) reportGone(language, variable, path string) {
	found := backend.Diagnosis("compiler-gone", fmt.Sprintf("the directory's %s compiler is gone", language),
		variable+"="+path, fixAdvice)
	if strings.HasSuffix(path, "NOTFOUND") {
		found.Cause = fmt.Sprintf("CMake found no %s compiler", language)
	}
	successor := f.successor(variable)
	if successor == "" {
		found.Fix = "install it again, or name another with --sdk or --host-compiler and --fix"
	} else {
		summary := fmt.Sprintf("%s is now %s", variable, successor)
		f.repair.identifyAgain(language, summary)
		f.repair.define(summary, variable, successor)
		f.repair.unset(summary, f.goneWith(variable, path)...)
	}
	f.add(backend.Problem, found)
}

// successor returns this machine's preferred compiler for a CMake compiler variable, or "".
func (f *folder) successor(variable string) string {
	software := f.facts.Software
	traits := traitsOf(strings.TrimSuffix(strings.TrimPrefix(variable, "CMAKE_"), "_COMPILER"))
	if traits.Backend != gpu.CPU {
		inRoot := filepath.Join(f.cache.Get(traits.CMake.Root), "bin", proc.Program(traits.Compiler.Name))
		if f.SDK == "" && filepath.IsAbs(inRoot) && fsutil.Exists(inRoot) {
			return inRoot
		}
		works := func(sdk detect.SDK) bool { return sdk.Backend == traits.Backend && sdk.Defect == "" }
		if i := slices.IndexFunc(software.SDKs, works); i >= 0 {
			return software.SDKs[i].Compiler
		}
		return ""
	}
	if len(software.Compilers) == 0 {
		return ""
	}
	isDefault := func(c detect.Compiler) bool { return c.Default }
	host := software.Compilers[max(0, slices.IndexFunc(software.Compilers, isDefault))]
	if variable == "CMAKE_C_COMPILER" {
		return host.C
	}
	return host.Path
}

// goneWith lists the cache entries for files that were removed along with a compiler, such as the toolkit's libraries.
func (f *folder) goneWith(variable, compiler string) []string {
	root := filepath.Dir(filepath.Dir(compiler))
	var names []string
	for _, entry := range f.cache {
		ofSDK := slices.ContainsFunc(backends.Each(languageOf), func(language string) bool {
			return strings.HasPrefix(entry.Name, language)
		})
		found := entry.Type == "FILEPATH" || ofSDK || entry.Type == "PATH" && strings.HasSuffix(entry.Name, "_DIR")
		if found && entry.Name != variable && filepath.IsAbs(root) && root != filepath.Dir(root) &&
			fsutil.Inside(entry.Value, root) && !fsutil.Exists(entry.Value) {
			names = append(names, entry.Name)
		}
	}
	return names
}
