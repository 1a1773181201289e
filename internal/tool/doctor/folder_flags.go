package doctor

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/verify"
	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// checkOptimisation checks that the real compile commands optimise. If not, it looks in CMake's cache for the reason.
func (f *folder) checkOptimisation() {
	audit, err := verify.Optimisation(f.commands, f.source(), nil)
	slow := slices.ContainsFunc(f.commands, func(command cmake.CompileCommand) bool {
		reading := backends.ReadCommand(command.Argv)
		return reading.Off != "" && !reading.Overridden
	})
	found := backend.Diagnosis("not-optimised", "", "",
		"remove the flag that turns optimisation off; it is in the project's files or your own settings")
	if failure, failed := errors.AsType[*problem.Error](err); failed {
		found.Cause = failure.Cause
		for _, note := range failure.Notes {
			found.Evidence = note.Text
		}
	}

	emptyFlags := false
	for _, language := range languages() {
		if slow || len(f.commands) == 0 {
			emptyFlags = f.checkEmptyFlags(language, found) || emptyFlags
		}
	}
	switch {
	case len(f.commands) == 0:
	case err == nil && len(audit.Deliberate) == 0:
		f.pass("%d of %[1]d GPU sources are compiled with %s", audit.Sources, audit.Level)
	case err == nil:
		for _, cause := range audit.Deliberate {
			f.add(backend.Warning, backend.Diagnosis(found.ID, cause, "", found.Fix))
		}
	case f.buildType == "" && slow:
		found.Cause, found.Fix = "the directory has no build type, so "+found.Cause, fixAdvice
		f.add(backend.Problem, found)
		f.repair.define("set CMAKE_BUILD_TYPE=Release", "CMAKE_BUILD_TYPE", "Release")
	case f.buildType != "" && !verify.IsOptimisedType(f.buildType):
		found.Cause = "the build type is " + f.buildType + ", so " + found.Cause
		found.Fix = "for speed, configure with -DCMAKE_BUILD_TYPE=Release"
		f.add(backend.Warning, found)
	case !emptyFlags:
		f.add(backend.Problem, found)
	}
}

// checkEmptyFlags looks for the empty flags that CMake caches when a configure fails before it has identified the
// compiler. It reports whether it found them.
func (f *folder) checkEmptyFlags(language string, slow problem.Diagnosis) bool {
	prefix := "CMAKE_" + language + "_FLAGS_"
	var empty []string
	for _, buildType := range []string{"DEBUG", "MINSIZEREL", "RELEASE", "RELWITHDEBINFO"} {
		if entry, ok := f.cache.Lookup(prefix + buildType); ok && strings.TrimSpace(entry.Value) == "" {
			empty = append(empty, entry.Name)
		}
	}
	active := prefix + strings.ToUpper(f.buildType)
	if f.buildType == "" {
		active = prefix + "RELEASE"
	}
	// A user may empty the C or C++ flags of one build type on purpose, but hardly those of all four.
	if !slices.Contains(empty, active) || (language == "C" || language == "CXX") && len(empty) < 4 {
		return false
	}
	cause := fmt.Sprintf("a failed configure left %s empty in the cache", active)
	if slow.Cause != "" {
		cause += ", so " + slow.Cause
	}
	evidence := strings.TrimSpace(active + ":STRING=\n" + slow.Evidence)
	f.add(backend.Problem, backend.Diagnosis("release-flags-empty", cause, evidence, fixAdvice))
	f.repair.unset("gave "+prefix+"* CMake's defaults where they were empty", empty...)
	return true
}
