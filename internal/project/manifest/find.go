package manifest

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Find returns the absolute folder of the project that dir is in, and its manifest's path.
// It looks in dir and its parents, up to the top of a git checkout and not as far as the home folder.
// With no manifest, path is "" and the project is the nearest folder that can be built by itself, or else dir.
func Find(dir string) (projectDir, path string, err error) {
	start, err := filepath.Abs(dir)
	if info, statErr := os.Stat(start); err != nil || statErr != nil || !info.IsDir() {
		return "", "", problem.New(problem.Usage, "project-not-found", "%s is not a directory", dir).
			WithFix("give -C the project's directory")
	}
	home, _ := os.UserHomeDir()
	var folders []string
	for folder := start; ; folder = filepath.Dir(folder) {
		if path, err := manifestIn(folder); path != "" || err != nil {
			return folder, path, err
		}
		folders = append(folders, folder)
		parent := filepath.Dir(folder)
		if parent == folder || has(folder, ".git") || slices.Contains([]string{folder, parent}, filepath.Clean(home)) {
			return bareProject(folders), "", nil
		}
	}
}

func manifestIn(folder string) (string, error) {
	switch usual, other := has(folder, FileName), has(folder, OtherName); {
	case usual && other:
		return "", problem.New(problem.Usage, "two-manifests", "%s has both %s and %s", folder, FileName, OtherName).
			WithFix("remove one of them")
	case usual:
		return filepath.Join(folder, FileName), nil
	case other:
		return filepath.Join(folder, OtherName), nil
	}
	return "", nil
}

// bareProject picks the root of a project that has no manifest. folders holds the starting folder, then its parents.
func bareProject(folders []string) string {
	candidates := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		// CMake writes cmake_install.cmake beside each Makefile that it generates.
		return !has(folder, "CMakeLists.txt") && (!has(folder, Makefiles()...) || has(folder, "cmake_install.cmake"))
	})
	for i, folder := range candidates {
		// The cheap tests come first, so that a project that has been built before is found without reading a file.
		if i == len(candidates)-1 || has(folder, ".gpusetup") ||
			!has(folder, "CMakeLists.txt") || DeclaresProject(folder) {
			return folder
		}
	}
	return folders[0]
}

// Makefiles are the names that Make looks for, in its order.
func Makefiles() []string { return []string{"GNUmakefile", "makefile", "Makefile"} }

// DeclaresProject reports whether folder's CMakeLists.txt calls project(), which that of a mere subfolder does not.
func DeclaresProject(folder string) bool {
	text, _ := os.ReadFile(filepath.Join(folder, "CMakeLists.txt"))
	return regexp.MustCompile(`(?im)^\x{feff}?[ \t]*project[ \t]*\(`).Match(text)
}

func has(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	})
}
