package cmakebuild

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

func (s *System) generatedFile() string {
	return filepath.Join(s.job.WorkDir, "gpusetup-generated.txt")
}

// noteGenerated records the sources in the build folder that were compiled, and that the project's CMake code names.
func (s *System) noteGenerated(trace buildsys.Trace) {
	var generated []string
	for path := range trace.Compiled {
		if fsutil.Inside(path, s.job.WorkDir) && fingerprint.IsSource(path) && !strings.Contains(filepath.ToSlash(path), "/_deps/") {
			generated = append(generated, path)
		}
	}
	unnamed := unnamedIn(trace.Configured, generated)
	generated = slices.DeleteFunc(generated, func(path string) bool { return slices.Contains(unnamed, path) })
	slices.Sort(generated)
	if len(trace.Compiled) > 0 {
		_ = fsutil.WriteFile(s.generatedFile(), []byte(strings.Join(generated, "\n")))
	}
}

// noLongerGenerated lists those that the code has stopped naming. A clean build would not have them, and they may shadow a real header.
func (s *System) noLongerGenerated(scripts []string) []string {
	list, _ := os.ReadFile(s.generatedFile())
	return unnamedIn(scripts, strings.FieldsFunc(string(list), func(r rune) bool { return r == '\n' }))
}

func unnamedIn(scripts, paths []string) []string {
	paths = slices.Clone(paths)
	for _, script := range scripts {
		if len(paths) > 0 {
			text := readScript(script)
			paths = slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(text, filepath.Base(path)) })
		}
	}
	return paths
}
