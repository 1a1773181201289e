package cmakebuild

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/includes"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// step is one command of the build.
type step struct {
	outputs, inputs []string
	compiles        bool
	// anyHeader is set when a macro names one of the source's includes.
	anyHeader bool
	// took is how long it last ran, where the build tool says.
	took time.Duration
}

// graph is what the build folder says that it reads and writes, less system files.
type graph struct {
	model cmake.Model
	steps []*step
}

func (s *System) readGraph(ctx context.Context) (graph, error) {
	model, modelErr := s.model()
	commands, commandsErr := s.commands()
	read := s.readMakefiles
	if s.ninja {
		read = s.readNinja
	}
	steps, stepsErr := read(ctx)
	if err := errors.Join(modelErr, commandsErr, stepsErr); err != nil {
		return graph{}, err
	}

	makers := map[string]*step{}
	for _, step := range steps {
		makers[step.outputs[0]] = step
	}
	scanner, own := includes.NewScanner(s.job.IsSystem), s.ownFiles()
	for _, command := range commands {
		if step := makers[command.Object]; step != nil {
			files, complete := scanner.Scan(command)
			step.inputs, step.compiles, step.anyHeader = slices.Concat(step.inputs, files, own(command.ResponseFiles)), true, !complete
		}
	}
	for _, target := range model.Targets {
		if files := own(buildsys.LinkerInputs(s.workDir, target.LinkArguments)); len(files) > 0 && target.Artifact != "" {
			steps = append(steps, &step{outputs: []string{target.Artifact}, inputs: files})
		}
	}
	return graph{model, steps}, nil
}

// ownFiles turns the paths that a build tool wrote into real ones, and drops system files.
// Most headers are named by most objects, so each is judged once.
func (s *System) ownFiles() func(paths []string) []string {
	judged := map[string]string{}
	return func(paths []string) []string {
		var own []string
		for _, path := range paths {
			resolved, known := judged[path]
			if !known {
				if resolved = s.real(path); s.job.IsSystem(resolved) {
					resolved = ""
				}
				judged[path] = resolved
			}
			if resolved != "" {
				own = append(own, resolved)
			}
		}
		return own
	}
}

// Trace implements buildsys.System.
func (s *System) Trace(ctx context.Context) buildsys.Trace {
	trace := buildsys.Trace{Compiled: map[string]time.Time{}, Declared: map[string]bool{}, Written: map[string]bool{}}
	graph, _ := s.readGraph(ctx)
	trace.Configured = s.configureInputs(graph.model)
	for _, target := range graph.model.Targets {
		for _, source := range target.Sources {
			trace.Declared[source] = true
		}
	}
	for _, step := range graph.steps {
		started := time.Now() // a step that has not run has read nothing yet
		if info, err := os.Stat(step.outputs[0]); err == nil {
			started = info.ModTime().Add(-step.took)
		}
		for _, output := range step.outputs {
			trace.Written[output] = true
		}
		for _, input := range step.inputs {
			if earliest, read := trace.Compiled[input]; !read || started.Before(earliest) {
				trace.Compiled[input] = started
			}
		}
	}
	s.noteSharedOutputs(trace.Written)
	s.noteGenerated(trace)
	return trace
}

func (s *System) configureInputs(model cmake.Model) []string {
	own := s.ownFiles()
	scripts := own(append(model.Inputs, filepath.Join(s.source, "CMakeLists.txt")))
	return append(scripts, own(filesReadBy(scripts, s.job.Source))...)
}
