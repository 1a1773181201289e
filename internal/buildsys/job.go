package buildsys

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// awkwardForCMake are the characters that break a configure, a Makefile or Ninja's reading of depfiles.
const awkwardForCMake = "'\"`&*?|<>;:^\\\t\n"

// Buildable returns a name for one of the project's paths that the build tools and this toolchain can cope with.
func (j Job) Buildable(path string) string {
	return j.Support.Avoiding(path, awkwardForCMake+j.Toolchain.Awkward)
}

// IsSystem reports whether a file belongs to the OS or the toolchain, which are not tracked file by file.
func (j Job) IsSystem(path string) bool {
	if fsutil.Inside(path, j.Toolchain.Homes...) {
		return true
	}
	return !fsutil.Inside(path, j.Project, j.Source, j.WorkDir) && fsutil.Inside(path, "/usr", "/lib", "/lib64", "/etc", "/proc", "/sys", "/dev", "/nix/store")
}

// CheckTargets refuses a manifest that names a target which the project lacks, before the long build.
func (j Job) CheckTargets(products []Product) error {
	for _, name := range slices.Concat(j.Named(), j.Settings.Targets) {
		i := slices.IndexFunc(products, func(p Product) bool { return p.Name == name })
		switch named := slices.Contains(j.Named(), name); {
		case i < 0 && (named || name != "all"):
			return problem.New(problem.Usage, "unknown-target", "the manifest names the target %q, which this build does not have", name).
				WithNote("found", "%s", strings.Join(nearest(name, products), ", ")).
				WithFix("correct the name, or turn on the option that adds the target")
		case named && products[i].Path == "", name == j.Settings.Engine && products[i].Kind != Executable:
			return problem.New(problem.Usage, "not-a-program", "the manifest wants to run the target %q, which is not a program", name).
				WithFix("name an executable target; for a library, leave out `engine` and list it under `targets`")
		}
	}
	return nil
}

func nearest(name string, products []Product) []string {
	const most = 6
	var names []string
	for _, product := range products {
		if product.Path != "" {
			names = append(names, product.Name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(name, a) - levenshtein.ComputeDistance(name, b)
	})
	return names[:min(most, len(names))]
}
