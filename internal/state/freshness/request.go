package freshness

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// resolvedChanges describes the differences between two requests. It ignores the choice of GPUs, which is compared by
// architecture instead.
func resolvedChanges(then, now project.ResolvedRequest) []string {
	changes := requestChanges(then.Request, now.Request)
	names := slices.Concat(slices.Collect(maps.Keys(then.Variables)), slices.Collect(maps.Keys(now.Variables)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if then.Variables[name] != now.Variables[name] {
			changes = append(changes, "$"+name+" changed")
		}
	}
	for _, name := range slices.Sorted(maps.Keys(then.Read)) {
		if value, known := now.Read[name]; !known || value == then.Read[name] {
			continue
		}
		if !strings.HasSuffix(name, project.OnPath) {
			name = "$" + name
		}
		changes = append(changes, name+" changed")
	}
	return changes
}

// SameRequest reports whether two requests ask for the same build.
func SameRequest(a, b record.Request) bool { return len(requestChanges(a, b)) == 0 }

func requestChanges(then, now record.Request) []string {
	// The flags that were given come first, since a message has room for only a few.
	var changes, dropped []string
	note := func(flag, before, after string) {
		change := fmt.Sprintf("%s %s → %s", flag, cmp.Or(before, "(none)"), cmp.Or(after, "(none)"))
		switch after {
		case before:
		case "":
			dropped = append(dropped, change)
		default:
			changes = append(changes, change)
		}
	}
	sorted := func(archs []gpu.Arch) string { return gpu.Join(slices.Sorted(slices.Values(archs))) }
	note("--backend", string(then.Backend), string(now.Backend))
	note("--arch", sorted(then.Archs), sorted(now.Archs))
	note("--sdk", then.SDK, now.SDK)
	note("--host-compiler", then.HostCompiler, now.HostCompiler)
	note("--profile", then.Profile, now.Profile)
	note("--build-type", then.BuildType, now.BuildType)
	note("--target", sortedList(then.Targets), sortedList(now.Targets))
	note("--keep-archs", strconv.FormatBool(then.KeepArchs), strconv.FormatBool(now.KeepArchs))

	// The values stay out of the message, since one may be a secret.
	before, after := definesByName(then.Defines), definesByName(now.Defines)
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if old, had := before[name]; !had {
			changes = append(changes, "-D "+name+" added")
		} else if old != after[name] {
			changes = append(changes, "-D "+name+" changed")
		}
		delete(before, name)
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		changes = append(changes, "-D "+name+" removed")
	}
	return append(changes, dropped...)
}

func sortedList(names []string) string { return strings.Join(slices.Sorted(slices.Values(names)), ",") }

// definesByName joins all the values given for each name, because the values of a flags variable accumulate.
func definesByName(defines []string) map[string]string {
	values := map[string]string{}
	for _, define := range defines {
		name, value, _ := strings.Cut(define, "=")
		values[name] += value + "\x00"
	}
	return values
}
