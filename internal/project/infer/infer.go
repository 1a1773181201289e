// Package infer works out how to turn on each backend of a project whose manifest does not say. Scan reads the text
// of the build files, which gives a first guess. Search corrects that from what the build system reports. The package
// itself runs nothing.
package infer

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Project is what a project's build files show.
type Project struct {
	routes      []route
	executables []string
	engine      string
	suggestion  suggestion
	// mentioned are the backends that the files have any word for.
	mentioned []gpu.Backend
}

// route describes how to turn on one GPU backend.
type route struct {
	backend gpu.Backend
	// choices holds the backend's switch: none if the project needs none, several if it is unclear which.
	choices []knob
	// extras are set as well, such as a USE_GPU that encloses the switch, or an architecture variable.
	extras []knob
	// origin is the file and line where the project uses this backend, for messages when there is no switch.
	origin string
	// archFormat and maxArchs are what a manifest needs for the architecture variable.
	archFormat string
	maxArchs   int
	// unclear, if set, is the reason why this backend cannot be inferred and needs a manifest.
	unclear string
}

// knob is a variable with the values that turn a backend on and off.
type knob struct {
	name, origin string
	// on is "" if the project turns the backend on by itself.
	on string
	// off is nil if no value is known to turn the backend off.
	off *string
}

// Scan reads the CMake files in sourceDir or, if it has none, its Makefile.
func Scan(sourceDir string) (Project, error) {
	for _, name := range append([]string{"CMakeLists.txt"}, manifest.Makefiles()...) {
		path := filepath.Join(sourceDir, name)
		if _, err := os.Stat(path); err == nil {
			return ScanFile(path)
		}
	}
	return Project{}, problem.New(problem.Usage, "no-build-system",
		"%s has no CMakeLists.txt and no Makefile", sourceDir).
		WithFix("give -C the directory that has one, or name it with `source` in %s", manifest.FileName)
}

// ScanFile reads a CMakeLists.txt with the files that it includes, or a makefile.
func ScanFile(path string) (Project, error) {
	text, err := readText(path)
	switch {
	case err != nil:
		return Project{}, problem.New(problem.Usage, "file-unreadable", "cannot read %s: %v", path, err).
			WithFix("check that it is a file that you may read")
	case IsCMake(path):
		return scanCMake(filepath.Dir(path)), nil
	}
	return scanMake(filepath.Base(path), text), nil
}

// readText reads up to 2 MiB of a build file, which is enough for any hand-written one.
func readText(path string) (string, error) {
	const limit = 2 << 20
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	return strings.ReplaceAll(strings.TrimPrefix(string(data), "\ufeff"), "\r\n", "\n"), err
}

// Backends lists the backends that the project seems to have. If it shows no sign of any GPU, all are worth a try.
func (p Project) Backends() []gpu.Backend {
	if len(p.routes) == 0 {
		return backends.Names()
	}
	var found []gpu.Backend
	canTurnOff := func(k knob) bool { return k.off != nil }
	optional := true
	for _, r := range p.routes {
		found = append(found, r.backend)
		optional = optional && slices.ContainsFunc(slices.Concat(r.choices, r.extras), canTurnOff)
	}
	if optional {
		found = append(found, gpu.CPU)
	}
	return found
}

// Mentions reports whether the build files have any word for a backend. One that they lack is not worth a configure.
func (p Project) Mentions(backend gpu.Backend) bool { return slices.Contains(p.mentioned, backend) }

// Shows reports whether the text shows a switch for a backend, or a place where the project enables it.
func (p Project) Shows(backend gpu.Backend) bool {
	r, found := p.route(backend)
	return found && len(r.choices) < 2 && r.unclear == ""
}

// Decided lists the backends that Manifest writes out. It is nil where the user has to fill them in.
func (p Project) Decided() []gpu.Backend {
	if len(p.routes) == 0 || slices.ContainsFunc(p.routes, func(r route) bool { return len(r.choices) > 1 }) {
		return nil
	}
	return p.Backends()
}

// ArchSpelling returns the arch_format and max_archs that the project's architecture variable for backend needs. A zero
// value means the default.
func (p Project) ArchSpelling(backend gpu.Backend) (format string, most int) {
	r, _ := p.route(backend)
	return r.archFormat, r.maxArchs
}

// Engine is the project's only executable, or "" if it has none, several, or one that some builds leave out.
func (p Project) Engine() string { return p.engine }

func (p Project) route(backend gpu.Backend) (route, bool) {
	if i := slices.IndexFunc(p.routes, func(r route) bool { return r.backend == backend }); i >= 0 {
		return p.routes[i], true
	}
	return route{backend: backend}, false
}
