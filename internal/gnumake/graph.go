package gnumake

import (
	"slices"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/includes"
)

// graph joins what the Makefile declares with what the compilers were seen to read.
type graph struct {
	// inputs goes by output, and has no system files.
	inputs map[string][]string
	// anyHeader holds the outputs of sources in which a macro names an include.
	anyHeader map[string]bool
}

func (s *System) graph(o outline, l ledger) graph {
	g := graph{map[string][]string{}, map[string]bool{}}
	add := func(output string, inputs []string) {
		g.inputs[output] = append(g.inputs[output], slices.DeleteFunc(slices.Clone(inputs), func(input string) bool {
			return input == output || s.job.IsSystem(input)
		})...)
	}
	for _, r := range o.Rules {
		add(r.Target, r.Prerequisites)
	}
	scanner := includes.NewScanner(s.job.IsSystem)
	for _, output := range l.calls(s.setting()) {
		c := l.Outputs[output].Call
		add(output, slices.DeleteFunc(c.files(), func(file string) bool { return l.Outputs[file] == nil && !fsutil.IsFile(file) }))
		if c.links() {
			add(output, buildsys.LinkerInputs(c.Dir, c.Argv))
		}
		for _, command := range c.commands() {
			files, complete := scanner.Scan(command)
			add(output, files)
			g.anyHeader[output] = g.anyHeader[output] || !complete
		}
	}
	return g
}

// spread adds to stale all that is made from it.
func (g graph) spread(stale map[string]bool) {
	for grew := true; grew; {
		grew = false
		for output, inputs := range g.inputs {
			if !stale[output] && slices.ContainsFunc(inputs, func(input string) bool { return stale[input] }) {
				stale[output], grew = true, true
			}
		}
	}
}
