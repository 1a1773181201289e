package packages

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/machine/packages/table"
)

// simulation has the commands that print what an install would do, and how much it would download.
type simulation struct {
	argv, sizeArgv []string
	manager        table.Manager
}

func (s Site) simulationOf(sudo, command []string) simulation {
	manager := table.ManagerOf(s.Profile)
	if len(manager.Simulate) == 0 {
		return simulation{}
	}
	if !manager.SimulationNeedsRoot {
		sudo = nil
	}
	flags := len(s.Profile.Install.Command)
	with := func(more []string) []string { return slices.Concat(sudo, command[:flags], more, command[flags:]) }
	simulated := simulation{argv: with(manager.Simulate), manager: manager}
	if len(manager.Size.Flags) > 0 {
		simulated.sizeArgv = with(manager.Size.Flags)
	}
	return simulated
}

// Refusal says why a step must not be run.
type Refusal struct{ Reason, Output string }

func (r *Refusal) Error() string { return r.Reason }

// Simulate asks the package manager what the step would do. It returns a *Refusal if that would remove a package or
// bring a driver, or if the manager cannot tell.
func (s Step) Simulate(ctx context.Context, env proc.Env) error {
	if s.simulation.argv == nil {
		return nil
	}
	var out strings.Builder
	err := Step{Argv: s.simulation.argv}.Run(ctx, env.With("LC_ALL", "C"), &out)
	added := namesIn(out.String(), s.simulation.manager.Adds)
	removed, drivers := namesIn(out.String(), s.simulation.manager.Removes), lists.Filter(added, isDriver)
	switch {
	case ctx.Err() != nil:
		return errors.Join(ctx.Err(), err)
	case len(removed) > 0:
		return &Refusal{Reason: "it would remove " + prose.Some(removed)}
	case len(drivers) > 0:
		return &Refusal{Reason: "it would bring a driver: " + prose.Some(drivers)}
	case err != nil && len(added) == 0: // dnf ends every simulation with a failure
		return &Refusal{Reason: fmt.Sprintf("its simulation failed (%v)", err), Output: out.String()}
	}
	return nil
}

// namesIn returns the words in the first group of each match.
func namesIn(output, expression string) []string {
	if expression == "" {
		return nil
	}
	var names []string
	for _, match := range regexp.MustCompile("(?m)"+expression).FindAllStringSubmatch(output, -1) {
		names = append(names, strings.Fields(match[1])...)
	}
	return names
}
