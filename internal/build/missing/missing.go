// Package missing works out what a failed build lacks, and how to get it: packages, parts of the SDK, submodules,
// downloads or git's history.
package missing

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/base/version"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/machine/packages"
	"github.com/gpusetup/gpusetup/internal/machine/packages/table"
	"github.com/gpusetup/gpusetup/pkg/detect"
)

// examination is one call of Explain.
type examination struct {
	failed *repair.Failure
	job    buildsys.Job
	site   packages.Site
	tree   tree
	// errors is the log without what it says of optional packages.
	errors string
	lacks  []table.Lack
	result *plan.MissingPackages
}

// Explain completes a failure that the catalogue has diagnosed from log. If something is missing, it names that and
// says how to get it, and the failure wraps a *plan.MissingPackages. If it is installed where the build did not look,
// the failure gets a repair.
func Explain(ctx context.Context, failed *repair.Failure, log string, job buildsys.Job, site packages.Site) {
	site.SDK, site.Host = job.Toolchain.SDK, job.Toolchain.Host
	e := &examination{failed: failed, job: job, site: site, errors: withoutOptional(log)}
	failed.Root.Needs = slices.DeleteFunc(slices.Clone(failed.Root.Needs), func(need string) bool {
		return IsInstalled(need, job)
	})
	e.result = &plan.MissingPackages{Err: failed.Problem, Needs: failed.Root.Needs}
	switch command := e.site.Advice(e.result.Needs); {
	case e.refusesVersion(log):
	case mayLack(failed.Root):
		e.tree, e.lacks = readTree(job.Project), lacksIn(e.errors)
		e.examine(ctx)
	case command != "" && e.site.DistroHas(e.result.Needs):
		failed.Problem.Fix += "; to install: " + command
	}
	e.result.Site = e.site
	if len(e.result.Needs)+len(e.result.Fetch)+len(e.result.Unsearched) > 0 {
		failed.Wrapped = e.result
	}
}

// IsInstalled reports whether a job's machine has a logical package already. The catalogue sees only the log, and may
// ask for an SDK that has passed the probe, or for a compiler that has been tried.
func IsInstalled(need string, job buildsys.Job) bool {
	isNeeded := func(c detect.Compiler) bool {
		return c.Family == "gcc" && need == fmt.Sprintf("g++-%d", version.Major(c.Version))
	}
	return need == string(job.Toolchain.Backend) || slices.ContainsFunc(job.Software.Compilers, isNeeded)
}

// mayLack reports whether a finding leaves open that something is missing, which a crash or a full disk does not.
func mayLack(root diagnose.Finding) bool {
	isPart := func(need string) bool {
		_, known := table.Named(need)
		return known
	}
	open := []string{
		"", "cmake-error", "unknown-target", "source-error", "python-headers-missing", "source-not-ported",
	}
	return saysMissing(root) || slices.ContainsFunc(root.Needs, isPart) || slices.Contains(open, root.ID)
}

func saysMissing(root diagnose.Finding) bool {
	return slices.Contains([]string{
		"header-missing", "library-missing", "cmake-package-missing", "pkg-config-module-missing", "program-missing",
		"build-input-missing",
	}, root.ID)
}

func (e *examination) examine(ctx context.Context) {
	// A Makefile may try programs that it can do without.
	if root := e.failed.Root; root.ID == "source-error" || root.ID == "unknown-target" {
		e.lacks = nil
	}
	empty := emptySubmodules(repositoryOf(e.job.Project))
	if e.needsSubmodules(empty) || e.failedDownload() {
		return
	}
	known, unknown := e.sort()
	switch {
	case e.repairs(known):
	case len(known) > 0 || len(e.result.Needs) > 0:
		e.offer(ctx, known, unknown)
	case e.lacksHistory():
	default:
		e.offer(ctx, nil, unknown)
		e.mentionSubmodules(empty, unknown)
	}
}

// blame replaces the failure's cause with one that no other toolchain or clean folder would cure.
func (e *examination) blame(id, cause string) {
	e.failed.Problem.ID, e.failed.Problem.Cause = id, cause
	e.failed.Root, e.failed.Lasting = diagnose.Finding{Blame: diagnose.Machine}, false
	e.failed.Root.Diagnosis = e.failed.Problem.Diagnosis
}

// needsSubmodules reports the empty submodules that the failure points at, if there are any.
func (e *examination) needsSubmodules(empty []submodule) bool {
	text := e.failed.Problem.Evidence
	advisesFetch := strings.Contains(strings.ToLower(text), "submodule")
	if id := e.failed.Root.ID; id == "" || id == "unknown-target" || slices.ContainsFunc(e.lacks, e.isUnclaimedFile) {
		text = e.errors // its commands show the folders that were searched
	}
	needed := lists.Filter(empty, func(s submodule) bool {
		return advisesFetch && e.failed.Root.ID == "cmake-error" || s.isNamedIn(text) ||
			slices.ContainsFunc(e.lacks, s.mayHold)
	})
	if len(needed) == 0 {
		return false
	}
	e.result.Needs = nil
	e.blame("submodule-empty", e.describe(needed))
	failure := e.failed.Problem
	if slices.ContainsFunc(needed, func(s submodule) bool { return !s.tracked }) {
		failure.Cause += ", as in a zip archive: there is no .git that says which commit to fetch"
		failure.Fix = "get the project with `git clone --recursive`"
		return true
	}
	failure.Fix = e.fetchAdvice(needed)
	e.fetch(needed, false)
	// The others cost little now, and would each cost a round later.
	e.fetch(lists.Filter(empty, func(s submodule) bool { return s.tracked && !slices.Contains(needed, s) }), true)
	return true
}

// isUnclaimedFile reports whether a lack is a header or library that is not a part of an SDK.
func (e *examination) isUnclaimedFile(lack table.Lack) bool {
	entry, _ := table.Find(lack, e.site.Backend)
	return (lack.Kind == table.Header || lack.Kind == table.Library) && entry.SDK == ""
}

// mentionSubmodules names the empty submodules beside a failure that nothing explains. One of them may.
func (e *examination) mentionSubmodules(empty []submodule, unknown []table.Lack) {
	tracked := lists.Filter(empty, func(s submodule) bool { return s.tracked })
	switch {
	case len(empty) == 0, e.failed.Root.ID == "source-error" && len(unknown) == 0:
	case len(tracked) == 0:
		e.failed.Problem = e.failed.Problem.WithNote("note",
			"%s, as in a zip archive; get the project with `git clone --recursive`", e.describe(empty))
	default:
		e.failed.Problem = e.failed.Problem.WithNote("note", "%s: %s", e.describe(tracked), e.fetchAdvice(tracked))
		e.fetch(tracked, true)
	}
}

func (e *examination) describe(empty []submodule) string {
	names := lists.Map(empty, func(s submodule) string { return fsutil.Shorten(e.job.Project, s.dir()) })
	if len(names) == 1 {
		return "the submodule " + names[0] + " is empty"
	}
	return "the submodules " + prose.Some(names) + " are empty"
}

func (e *examination) fetchAdvice(empty []submodule) string {
	argv := []string{"git", "submodule", "update", "--init", "--recursive"}
	if !fsutil.Inside(empty[0].top, e.job.Project) {
		argv = slices.Insert(argv, 1, "-C", empty[0].top)
	}
	return shell.Join(argv)
}

func (e *examination) fetch(submodules []submodule, optional bool) {
	for _, step := range fetchSteps(submodules) {
		step.Optional = optional
		e.result.Fetch = append(e.result.Fetch, step)
	}
}

// provided is a lack with the table's entry for it.
type provided struct {
	table.Lack
	entry table.Entry
}

// sort splits the lacks into those that the table has and the rest. It leaves out the project's own.
func (e *examination) sort() (known []provided, unknown []table.Lack) {
	lacks := slices.Clone(e.lacks)
	for _, lack := range e.lacks {
		if lack.Kind == table.Package {
			lacks = append(lacks, e.tree.components(lack.Name)...)
		}
	}
	for _, lack := range lacks {
		entry, inTable := table.Find(lack, e.site.Backend)
		owner := e.tree.owner(lack)
		isSDK := strings.EqualFold(lack.Name, e.site.Backend.SDKName())
		switch {
		case lack.Kind == table.Mention && (isSDK || e.isInstalled(entry)):
			// The message is about the whole SDK, or about an option that is off.
		case owner != "" && lack.Kind != table.Program && entry.SDK == "":
			e.failed.Problem.Fix = lack.String() + " belongs to the project, which has " + owner +
				"; check the options that build it or add its directory"
		case inTable && (entry.SDK == "" || entry.SDK == e.site.Backend):
			known = append(known, provided{lack, entry})
		case inTable && lack.Kind != table.Mention && len(e.result.Needs) == 0:
			e.failed.Problem.Fix = lack.String() + " is a part of " + entry.SDK.SDKName() +
				", which this build does not use; turn off the option that asks for it, or change --backend"
		case !inTable && owner == "" && e.maySearch(lack):
			unknown = append(unknown, lack)
		}
	}
	return known, unknown
}

// maySearch reports whether a match in the distro's index would be more than a coincidence.
func (e *examination) maySearch(lack table.Lack) bool {
	stoppedForProgram := e.failed.Root.ID == "program-missing" || strings.Contains(e.errors, "find_program")
	if lack.Kind == table.Program && !stoppedForProgram {
		return false // the build went on without it
	}
	return lack.Kind != table.Mention && !table.IsCommonName(lack.File()) && !table.IsCommonName(lack.Name) &&
		!strings.Contains(lack.Name, "..") && !strings.HasPrefix(lack.Name, "/")
}

// repairs gives the failure a repair if a lack is installed where the build did not look, and none is truly missing.
func (e *examination) repairs(known []provided) bool {
	found := lists.Map(known, func(p provided) diagnose.Repair { return e.repairFor(p.Lack, p.entry) })
	if len(found) == 0 || slices.ContainsFunc(found, diagnose.Repair.IsZero) {
		return false
	}
	e.result.Needs = nil
	e.blame(e.idAndCause(known[0].Lack))
	e.failed.Problem.Fix = known[0].entry.Name + " is installed; check where the project looks for " + known[0].String()
	e.failed.Root.Repair = found[0]
	return true
}

// idAndCause keeps the catalogue's words if they say that something is missing.
func (e *examination) idAndCause(lack table.Lack) (id, cause string) {
	if root := e.failed.Root; saysMissing(root) || len(root.Needs) > 0 {
		return root.ID, e.failed.Problem.Cause
	}
	return "package-missing", "the project needs " + lack.String() + ", and cannot find it"
}

// offer names the packages for the lacks, from the table or else from the distro's index.
func (e *examination) offer(ctx context.Context, known []provided, unknown []table.Lack) {
	var needs, advice []string
	var named []table.Lack
	for _, p := range known {
		if !slices.Contains(needs, p.entry.Name) && e.repairFor(p.Lack, p.entry).IsZero() {
			needs, named = append(needs, p.entry.Name), append(named, p.Lack)
		}
	}
	if len(needs) == 0 {
		needs = e.result.Needs
	}
	const mostSearches = 5 // each takes seconds
	for _, lack := range unknown[:min(len(unknown), mostSearches)] {
		switch found, text := e.search(ctx, lack); {
		case found != "":
			needs, named = lists.AppendNew(needs, found), append(named, lack)
		case text != "":
			advice = append(advice, text)
		}
	}
	failure := e.failed.Problem
	if len(needs) == 0 {
		failure.Fix = strings.Join(append([]string{failure.Fix}, advice...), "; ")
		return
	}
	// No flag stands in for a package, but another SDK may have the part that this one lacks.
	if len(named) > 0 && e.failed.Root.Repair.Action != diagnose.NextSDK {
		e.blame(e.idAndCause(named[0]))
	}
	if len(named) > 1 {
		failure = failure.WithNote("lacks", "%s", strings.Join(lists.Map(named, table.Lack.String), ", "))
	}
	e.result.Needs, e.site.SDKSuite = needs, e.site.FindSDKSuite(ctx)
	failure.Fix = strings.Join(append([]string{e.site.Advice(needs)}, advice...), "; ")
}

// search returns the one package that the distro's index has for a lack, or else advice on how to find it.
func (e *examination) search(ctx context.Context, lack table.Lack) (name, advice string) {
	found, err := e.site.Search(ctx, lack)
	command := table.ManagerOf(e.site.Profile).LookupCommand(lack)
	switch {
	case errors.Is(err, packages.ErrNoIndex) && command != "":
		e.result.Unsearched = append(e.result.Unsearched, lack.String())
		return "", "to find the package for " + lack.String() + ": " + command
	case err != nil:
		return "", ""
	case len(found) == 0:
		return "", "the distro's index offers no package for " + lack.String()
	case len(found) > 1:
		return "", "choose one of the packages that have " + lack.String() + ": " + strings.Join(found, ", ")
	}
	e.site.Indexed = append(e.site.Indexed, found[0])
	return found[0], ""
}
