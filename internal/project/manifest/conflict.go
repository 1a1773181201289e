package manifest

import (
	"maps"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// cardGroup is a set of architectures that can share a build, with the settings that each would get if built alone.
type cardGroup struct {
	archs []gpu.Arch
	alone []Settings
}

// checkCards refuses architectures whose rules ask for different builds.
func (m *Manifest) checkCards(s Situation) error {
	if len(s.Archs) < 2 {
		return nil
	}
	var groups []cardGroup
	for _, arch := range s.Archs {
		alone := m.settingsFor(s, []gpu.Arch{arch})
		i := slices.IndexFunc(groups, func(g cardGroup) bool { return g.difference(alone) == "" })
		if i < 0 {
			i, groups = len(groups), append(groups, cardGroup{})
		}
		groups[i] = cardGroup{append(groups[i].archs, arch), append(groups[i].alone, alone)}
	}
	if len(groups) == 1 {
		return nil
	}
	first, second := groups[0], groups[1]
	err := problem.New(problem.Usage, "rules-conflict",
		"%s and %s cannot share one build: the manifest's rules conflict on %s",
		gpu.Join(first.archs), gpu.Join(second.archs), first.difference(second.alone[0]))
	for _, r := range m.rules(s.Backend) {
		fails := func(a gpu.Arch) bool { return !r.Value.When.holds(s, []gpu.Arch{a}) }
		held := slices.DeleteFunc(slices.Clone(s.Archs), fails)
		if len(held) > 0 && len(held) < len(s.Archs) && !r.Value.Shared {
			err = err.WithNote("rule", "%s holds for %s only", m.origin(r.Line), gpu.Join(held))
		}
	}
	var choices []string
	for _, group := range groups {
		choices = append(choices, "--arch "+strings.Join(texts(group.archs), ","))
	}
	return err.WithFix("build with %s; a variant for each keeps the builds side by side, "+
		"and `shared: true` marks a rule that suits every GPU", strings.Join(choices, " or "))
}

// difference names a setting in which other conflicts with a member of g, or returns "" if there is none.
func (g cardGroup) difference(other Settings) string {
	for _, member := range g.alone {
		if what := difference(member, other); what != "" {
			return what
		}
	}
	return ""
}

// difference names the settings in which a and b conflict, or returns "". It compares those that affect the binary.
// Constraints, libraries, tests and published files can be merged, and so can an `env` variable unless it is given two
// values.
func difference(a, b Settings) string {
	switch {
	case a.Engine != b.Engine:
		return "the engine"
	case !slices.Equal(a.Targets, b.Targets):
		return "the targets"
	case !slices.Equal(a.Flags, b.Flags):
		return "the flags"
	}
	differing := slices.Concat(differingKeys(defineValues(a), defineValues(b)), differingKeys(a.BuildEnv, b.BuildEnv))
	for _, name := range differingKeys(a.Env, b.Env) {
		_, inA := a.Env[name]
		if _, inB := b.Env[name]; inA && inB {
			differing = append(differing, "env "+name)
		}
	}
	return strings.Join(differing, ", ")
}

func defineValues(s Settings) map[string]string {
	values := map[string]string{}
	for _, define := range s.Defines {
		if !define.Unset {
			values[untyped(define.Name)] = define.Value
		}
	}
	return values
}

func differingKeys(a, b map[string]string) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.DeleteFunc(slices.Compact(keys), func(key string) bool {
		valueA, inA := a[key]
		valueB, inB := b[key]
		return inA == inB && valueA == valueB
	})
}
