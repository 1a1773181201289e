// Package systems lists the build systems, and finds the one that a project uses.
package systems

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/buildsys/cmake"
	"github.com/gpusetup/gpusetup/internal/buildsys/foreign"
	"github.com/gpusetup/gpusetup/internal/buildsys/gnumake"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// All lists the build systems; add a new one here. A project that has build files for several gets the first of them.
func All() []buildsys.Traits { return []buildsys.Traits{cmake.Traits(), gnumake.Traits()} }

// Named returns the build system for a name that Find returned, or for that of a foreign command.
func Named(name string) buildsys.Traits {
	all := append(All(), foreign.Traits())
	return all[max(0, slices.IndexFunc(all, func(system buildsys.Traits) bool { return system.Name == name }))]
}

// Find names the build system of the sources in a folder.
func Find(source string, settings manifest.Settings) (string, error) {
	allowed := lists.Filter(All(), func(system buildsys.Traits) bool {
		return settings.System == "" || settings.System == system.Name
	})
	if len(allowed) == 0 {
		names := lists.Map(All(), func(system buildsys.Traits) string { return system.Name })
		return "", problem.New(problem.Usage, "bad-manifest",
			"%s: unknown build system %q", settings.SystemOrigin, settings.System).
			WithFix("write %s", strings.Join(names, " or "))
	}
	if settings.Makefile != "" {
		return gnumake.Traits().Name, nil
	}
	inSource := func(file string) bool { return fsutil.Exists(filepath.Join(source, file)) }
	var usualFiles []string
	for _, system := range allowed {
		if slices.ContainsFunc(system.Files, inSource) {
			return system.Name, nil
		}
		usualFiles = append(usualFiles, system.Files[len(system.Files)-1])
	}
	// A prepare step may be what fetches the sources.
	if len(settings.Prepare) > 0 {
		return allowed[0].Name, nil
	}
	return "", problem.New(problem.Usage, "no-project", "%s has no %s", source, strings.Join(usualFiles, " or ")).
		WithFix("run gpusetup in the engine's directory or name it with -C DIR; " +
			"in a manifest, `source` names the directory of the build file")
}
