package cmakebuild

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// Invalidate implements buildsys.System. It deletes outputs, and never touches a source.
func (s *System) Invalidate(ctx context.Context, since buildsys.Since) (bool, error) {
	if err := s.redo(s.overwrittenOutputs()); err != nil {
		return true, err
	}
	if len(since.Changes) == 0 && !since.Reconfigure && since.Interrupted.IsZero() {
		return false, nil
	}
	graph, err := s.readGraph(ctx)
	if err != nil {
		return true, err
	}
	changed := newChangeSet(since.Changes)
	configured := s.configureInputs(graph.model)
	compiled := map[string]bool{}
	for _, step := range graph.steps {
		for _, input := range step.inputs {
			compiled[input] = compiled[input] || step.compiles
		}
	}

	// A file that no compile reads can only matter to configure, or to a custom command that does not declare it.
	reconfigure, rerunCommands := since.Reconfigure, since.Reconfigure
	for _, change := range since.Changes {
		if !compiled[change.Path] || change.Kind != fingerprint.Modified || slices.Contains(configured, change.Path) {
			reconfigure = true
			rerunCommands = rerunCommands || !buildsys.IsProse(change.Path)
		}
	}
	reconfigure = reconfigure || mayReadAtConfigure(configured, changed)

	stale := s.noLongerGenerated(configured)
	for _, step := range graph.steps {
		if changed.reaches(step) || !step.compiles && rerunCommands && !isDownload(step) || s.mayBeTorn(step, since) {
			stale = append(stale, step.outputs...)
		}
	}
	return reconfigure, s.redo(stale)
}

type changeSet struct {
	paths map[string]bool
	// addedNames can shadow a header of the same name further down the include path.
	addedNames map[string]bool
	hasHeader  bool
}

func newChangeSet(changes []fingerprint.Change) changeSet {
	set := changeSet{paths: map[string]bool{}, addedNames: map[string]bool{}}
	for _, change := range changes {
		set.paths[change.Path] = true
		if change.Kind == fingerprint.Added {
			set.addedNames[filepath.Base(change.Path)] = true
		}
		set.hasHeader = set.hasHeader || !buildsys.IsTranslationUnit(change.Path) && !buildsys.IsProse(change.Path)
	}
	return set
}

func (c changeSet) reaches(step *step) bool {
	return step.anyHeader && c.hasHeader || slices.ContainsFunc(step.inputs, func(input string) bool {
		return c.paths[input] || c.addedNames[filepath.Base(input)]
	})
}

// isDownload recognises the steps of an ExternalProject that would go to the network again.
func isDownload(step *step) bool {
	return slices.ContainsFunc([]string{"-mkdir", "-download", "-update", "-patch"}, func(suffix string) bool {
		return strings.HasSuffix(step.outputs[0], suffix)
	})
}

// mayBeTorn reports whether a kill may have left half of a step's output. Ninja notices that for objects by itself.
func (s *System) mayBeTorn(step *step, since buildsys.Since) bool {
	if since.Interrupted.IsZero() || s.ninja && step.compiles {
		return false
	}
	info, err := os.Stat(step.outputs[0])
	return err == nil && !info.ModTime().Before(since.Interrupted)
}

// removeDeadObjects deletes objects that have left the build. Nothing would tell them of a change while they are away.
func (s *System) removeDeadObjects() error {
	commands, err := s.commands()
	if err != nil {
		return err
	}
	live := map[string]bool{}
	for _, command := range commands {
		live[command.Object] = true
	}
	return s.walkTargetFiles(func(path string) error {
		if extension := filepath.Ext(path); (extension == ".o" || extension == ".obj") && !live[path] {
			return os.Remove(path)
		}
		return nil
	})
}
