package load

import (
	"slices"

	"github.com/gpusetup/gpusetup/internal/artifact/dlls"
	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// The ids of what the system's loader would not find.
const (
	IDNoLibrary    = "shared-library-missing"
	IDOldLibrary   = "shared-library-too-old"
	IDNoSymbol     = "shared-symbol-missing"
	IDNoDeviceLink = "device-link-missing"
)

// Links is a check that programs and libraries find their libraries and symbols.
type Links struct {
	Files
	// Env is the environment that the programs get.
	Env proc.Env
	// NoGPU is set for a GPU build on a machine that cannot run it. System libraries may lack the driver there.
	NoGPU bool
	// Ran is set if the smoke tests have passed. The build is then of use, whatever it lacks.
	Ran bool
}

// Check fails if the engine cannot start, or if none of the files with kernels can be loaded.
func (l Links) Check() (warnings []string, _ error) {
	reports := dlls.Check(l.all(), l.Env)
	var faulty, broken []dlls.Report
	hosted := slices.ContainsFunc(reports, func(r dlls.Report) bool { return r.Program && l.isEngine(r) })
	for _, r := range reports {
		certain := lists.Filter(r.Faults, func(f dlls.Fault) bool { return l.isCertain(r, f, hosted) })
		if len(certain) > 0 {
			r.Faults = certain
			broken = append(broken, r)
		}
		if len(r.Faults) > 0 {
			faulty = append(faulty, r)
		}
	}
	if fatal := l.fatal(reports, broken); fatal != nil && !l.Ran {
		return nil, l.explain(*fatal)
	}
	for _, r := range faulty {
		failure := l.explain(r)
		if r.Faults[0].Kind == dlls.NoSymbol && !r.Faults[0].Stops && r.Program {
			failure.Fix = "the program will stop at such a call"
		} else if !r.Program && failure.ID != IDNoDeviceLink && failure.ID != IDOldLibrary {
			failure.Fix = "the program that loads it must supply that"
		}
		warnings = append(warnings, failure.Cause+"; "+failure.Fix)
	}
	return fewWarnings(warnings), nil
}

func (l Links) isEngine(r dlls.Report) bool {
	return l.Engine != "" && fsutil.Resolved(r.Path) == fsutil.Resolved(l.Engine)
}

// isCertain reports whether a fault keeps a file from loading, wherever it is meant to be loaded. What a library lacks
// may come from a host that is not here, unless the engine is its host, or no host could have it.
func (l Links) isCertain(r dlls.Report, f dlls.Fault, hosted bool) bool {
	if lacksDeviceLink(f) {
		return true // a constructor calls it, so lazy binding does not help
	}
	if l.NoGPU && !fsutil.Inside(f.User, l.Dir, fsutil.Resolved(l.Dir)) {
		return false
	}
	return f.Stops && (r.Program || hosted && !r.Extension)
}

func deviceLinkOf(f dlls.Fault) (backend.Loading, bool) {
	return backends.LoadingWith(f.Name, func(l backend.Loading) []string { return l.DeviceLinkSymbols })
}

func lacksDeviceLink(f dlls.Fault) bool {
	_, lacks := deviceLinkOf(f)
	return lacks
}

// fatal returns the broken file that leaves the build of no use, or nil.
func (l Links) fatal(reports, broken []dlls.Report) *dlls.Report {
	if i := slices.IndexFunc(broken, l.isEngine); i >= 0 {
		return &broken[i]
	}
	if len(broken) == 0 || l.Backend == gpu.CPU && l.Engine != "" {
		return nil
	}
	// The products are the files with kernels, or in a build for the CPU all files.
	products := l.Core
	if l.Backend != gpu.CPU {
		products = verify.WithKernels(l.Core, l.Backend)
	}
	products = lists.Map(products, fsutil.Resolved)
	isProduct := func(path string) bool { return slices.Contains(products, fsutil.Resolved(path)) }
	linksProduct := func(r dlls.Report) bool { return slices.ContainsFunc(r.Libraries, isProduct) }
	usesProduct := func(r dlls.Report) bool { return isProduct(r.Path) || linksProduct(r) }
	lost := lists.Filter(broken, func(r dlls.Report) bool {
		// With no engine, a program that links a product may be only its test, and another host may do better.
		onlyUser := l.Engine == "" && linksProduct(r) && !slices.ContainsFunc(r.Faults, lacksDeviceLink)
		return usesProduct(r) && !onlyUser
	})
	if len(lost) == 0 || len(lost) < len(lists.Filter(reports, usesProduct)) {
		return nil
	}
	return &lost[0]
}

// explain describes a report's first fault, together with the others of its kind in the same file.
func (l Links) explain(r dlls.Report) *problem.Error {
	if i := slices.IndexFunc(r.Faults, lacksDeviceLink); i >= 0 {
		loading, _ := deviceLinkOf(r.Faults[i])
		return problem.New(problem.Check, IDNoDeviceLink,
			"%s cannot be loaded: it has relocatable GPU code, and was linked with no device link",
			l.name(r.Faults[i].User)).
			WithNote("found", "nothing defines %s", r.Faults[i].Name).WithFix("%s", loading.DeviceLinkFix)
	}
	first := r.Faults[0]
	alike := lists.Filter(r.Faults, func(f dlls.Fault) bool {
		return f.Kind == first.Kind && f.User == first.User && f.Library == first.Library
	})
	names, user := prose.Some(lists.Map(alike, func(f dlls.Fault) string { return f.Name })), l.name(first.User)
	if first.User != r.Path {
		user += ", which " + l.name(r.Path) + " loads,"
	}
	switch {
	case first.Kind == dlls.NoLibrary:
		return problem.New(problem.Check, IDNoLibrary, "%s needs %s, which the loader cannot find", user, names).
			WithFix("install it, or add its directory to %s, in your shell or under `env` in the manifest",
				proc.LibraryPath())
	case first.Library != "":
		return problem.New(problem.Check, IDOldLibrary,
			"%s needs %s, which %s does not have", user, names, first.Library).
			WithFix("put the directory of the library that it was linked with first in %s", proc.LibraryPath())
	}
	return problem.New(problem.Check, IDNoSymbol,
		"%s uses %s, which nothing that is loaded with it defines", user, names).
		WithFix("link the source or library that defines it; if that is the engine, link the engine with -rdynamic")
}
