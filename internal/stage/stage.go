// Package stage copies a build's results into a folder where they run with the build folder deleted.
package stage

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/lists"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Staged is the copy. Its paths are in the new folder.
type Staged struct {
	// Targets maps each staged target to its file.
	Targets map[string]string
	// Core is what the engine consists of: itself, its libraries and its plugins; with no engine, every target.
	Core        []string
	LibraryDirs []string
	// Sources are the project's own files that were published as they are.
	Sources []string
	// Unstaged are the built libraries that nothing staged uses. They are in the build folder.
	Unstaged []string
}

type stager struct {
	job      buildsys.Job
	dir      string
	products map[string]buildsys.Product
	// libraryDirs is where a library is sought that no run path leads to.
	libraryDirs []string
	// origins maps each staged path to the file that it is a copy of.
	origins map[string]string
	staged  Staged
}

// Copy stages the job's results in dir.
func Copy(job buildsys.Job, products []buildsys.Product, dir string) (Staged, error) {
	s := &stager{
		job: job, dir: dir, products: map[string]buildsys.Product{}, origins: map[string]string{},
		staged: Staged{Targets: map[string]string{}},
	}
	for _, product := range products {
		s.products[product.Name] = product
		if product.Kind == buildsys.Shared {
			s.libraryDirs = append(s.libraryDirs, filepath.Dir(product.Path))
		}
	}
	if err := s.addTargets(s.coreTargets(products)); err != nil {
		return Staged{}, err
	}
	if err := s.addPublished(); err != nil {
		return Staged{}, err
	}
	for _, path := range slices.Sorted(maps.Keys(s.origins)) {
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			s.staged.Core = append(s.staged.Core, path)
		}
	}
	if err := s.addTargets(slices.Concat(job.Named(), job.Settings.Targets)); err != nil {
		return Staged{}, err
	}
	for _, product := range products {
		if product.Kind == buildsys.Shared && fsutil.Exists(product.Path) && s.origins[s.place(product.Path)] == "" {
			s.staged.Unstaged = append(s.staged.Unstaged, product.Path)
		}
	}
	return s.staged, nil
}

func (s *stager) coreTargets(products []buildsys.Product) []string {
	settings := s.job.Settings
	all := len(settings.Targets) == 0 || slices.Contains(settings.Targets, "all")
	var names []string
	if settings.Engine != "" {
		names = append(names, settings.Engine)
	}
	for _, product := range products {
		listed := slices.Contains(settings.Targets, product.Name)
		built := listed || all && fsutil.Exists(product.Path)
		if built && (settings.Engine == "" || product.Kind == buildsys.Plugin) || listed && product.Kind == buildsys.Shared {
			names = append(names, product.Name)
		}
	}
	return names
}

// addTargets stages targets, and the libraries and plugins that are built for them.
func (s *stager) addTargets(names []string) error {
	wanted := len(names)
	for i := 0; i < len(names); i++ {
		product := s.products[names[i]]
		for _, need := range product.Needs {
			names = lists.AppendNew(names, need)
		}
		// A custom target that only groups others stands for them when the project is a library.
		grouped := s.job.Settings.Engine == "" && slices.ContainsFunc(names[:wanted], func(name string) bool {
			return s.products[name].Path == "" && slices.Contains(s.products[name].Needs, product.Name)
		})
		loaded := product.Kind == buildsys.Shared || product.Kind == buildsys.Plugin
		if product.Path == "" || i >= wanted && !loaded && !grouped {
			continue
		}
		if !fsutil.Exists(product.Path) {
			return problem.New(problem.Check, "output-missing", "the build succeeded, but did not make %s", product.Path).
				WithFix("check that the manifest's `engine` and `targets` name what the project builds")
		}
		if err := s.add(product.Path, loaded); err != nil {
			return err
		}
		s.staged.Targets[product.Name] = s.place(product.Path)
	}
	return nil
}

func (s *stager) addPublished() error {
	for _, pattern := range s.job.Settings.Publish {
		glob, fromSource := strings.CutPrefix(pattern, "{source}/")
		base := s.job.WorkDir
		if fromSource {
			base = s.job.Source
		}
		// A folder stands for all that is in it.
		matches, _ := doublestar.Glob(os.DirFS(base), "{"+glob+","+glob+"/**}", doublestar.WithFilesOnly())
		matches = slices.DeleteFunc(matches, func(name string) bool {
			return strings.Contains("/"+name, "/.gpusetup/") || !fromSource && strings.Contains("/"+name, "/CMakeFiles/")
		})
		if len(matches) == 0 {
			return problem.New(problem.Check, "publish-matches-nothing", "`publish: %s` matches no file in %s", pattern, base).
				WithFix("correct the pattern, or add the target that makes the files to `targets`")
		}
		for _, match := range matches {
			path := filepath.Join(base, match)
			if fromSource {
				s.staged.Sources = append(s.staged.Sources, path)
			}
			if err := s.add(path, false); err != nil {
				return err
			}
		}
	}
	return nil
}

// owns reports whether a file is the project's, as against the system's or the SDK's.
func (s *stager) owns(path string) bool {
	return fsutil.Inside(path, s.job.WorkDir, s.job.Source, s.job.Project) && !s.job.IsSystem(path)
}

// place keeps the layout that the build gave its files, which relative run paths and the engine's own code rely on.
func (s *stager) place(path string) string {
	for _, base := range []string{s.job.WorkDir, s.job.Source, s.job.Project} {
		if rel, ok := fsutil.Below(base, path); ok {
			return filepath.Join(s.dir, rel)
		}
	}
	return filepath.Join(s.dir, filepath.Base(path))
}

// add copies one file, and then the project's libraries that it loads.
func (s *stager) add(path string, library bool) error {
	target := s.place(path)
	if dir := filepath.Dir(target); library && !slices.Contains(s.staged.LibraryDirs, dir) {
		s.staged.LibraryDirs = append(s.staged.LibraryDirs, dir)
	}
	if origin, done := s.origins[target]; done && origin != path {
		return fmt.Errorf("%s and %s would be published under one name", origin, path)
	} else if done {
		return nil
	}
	s.origins[target] = path

	// Only a link to a neighbour, such as a soname, stays a link: any other could lead back into the build folder.
	if link, err := os.Readlink(path); err == nil && filepath.Base(link) == link && fsutil.Exists(path) {
		if err := fsutil.Symlink(link, target); err != nil {
			return err
		}
		return s.add(filepath.Join(filepath.Dir(path), link), library)
	}
	if err := fsutil.Copy(path, target); err != nil {
		return err
	}
	libraries, err := s.relocate(path, target)
	for _, library := range libraries {
		if err == nil {
			err = s.add(library, true)
		}
	}
	return err
}
