// Package stage copies a build's results into a folder where they run with the build folder deleted.
package stage

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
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
