// Package cmakebuild builds a CMake project, with Ninja or else with Makefiles.
package cmakebuild

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/lists"
	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/detect"
)

// System is CMake behind buildsys.System.
type System struct {
	job     buildsys.Job
	cmake   detect.Tool
	builder detect.Tool
	ninja   bool
	// source and workDir are the job's folders by the names that CMake is given.
	source, workDir string
	defines         []cmake.Define
}

// New plans a job. It has no effect.
func New(job buildsys.Job) (buildsys.System, error) {
	s := &System{job: job, source: job.Buildable(job.Source), workDir: job.Buildable(job.WorkDir)}
	if err := s.chooseTools(); err != nil {
		return nil, err
	}
	var err error
	s.defines, err = s.planDefines()
	return s, err
}

// Recipe implements buildsys.System.
func (s *System) Recipe(jobs int) buildsys.Recipe {
	return buildsys.Recipe{
		Tools:     []detect.Tool{s.cmake, s.builder},
		Defines:   s.defines,
		Configure: s.configureCommand(),
		Compile:   s.compileCommand(jobs),
	}
}

func (s *System) configureCommand() []string {
	generator := "Unix Makefiles"
	if s.ninja {
		generator = "Ninja"
	}
	argv := []string{s.cmake.Path, "-S", s.source, "-B", s.workDir, "-G", generator}
	for _, define := range s.defines {
		argv = append(argv, define.Argument())
	}
	return argv
}

func (s *System) compileCommand(jobs int) []string {
	targets := slices.Clone(s.job.Settings.Targets)
	if len(targets) == 0 {
		targets = []string{"all"}
	}
	for _, name := range s.job.Named() {
		targets = lists.AppendNew(targets, name)
	}
	// Not through `cmake --build`, which alone takes longer than Ninja's whole no-op.
	return slices.Concat([]string{s.builder.Path, "-C", s.workDir, "-j", strconv.Itoa(jobs), "--"}, targets)
}

func (s *System) run(ctx context.Context, argv []string, log io.Writer) error {
	return proc.Command{Argv: argv, Dir: s.workDir, Env: s.job.Env}.Run(ctx, log)
}

// Configure implements buildsys.System.
func (s *System) Configure(ctx context.Context, log io.Writer) error {
	if err := errors.Join(cmake.Reset(s.job.WorkDir), cmake.QueryModel(s.job.WorkDir)); err != nil {
		return err
	}
	if err := s.checkCompilers(ctx, log, s.run(ctx, s.configureCommand(), log)); err != nil {
		return errors.Join(err, cmake.Reset(s.job.WorkDir))
	}
	return s.removeDeadObjects()
}

// Configuration implements buildsys.System.
func (s *System) Configuration() string {
	buildFile := "Makefile"
	if s.ninja {
		buildFile = "build.ninja"
	}
	var parts []string
	for _, name := range []string{"CMakeCache.txt", buildFile, "compile_commands.json"} {
		content, _ := os.ReadFile(filepath.Join(s.job.WorkDir, name))
		parts = append(parts, string(content))
	}
	return fsutil.Digest(parts...)
}

// Compile implements buildsys.System.
func (s *System) Compile(ctx context.Context, jobs int, log io.Writer) error {
	return s.run(ctx, s.compileCommand(jobs), log)
}

// Describe implements buildsys.System.
func (s *System) Describe(context.Context) (buildsys.Description, error) {
	model, err := s.model()
	if err != nil {
		return buildsys.Description{}, err
	}
	kinds := map[string]buildsys.Kind{
		"EXECUTABLE": buildsys.Executable, "SHARED_LIBRARY": buildsys.Shared,
		"MODULE_LIBRARY": buildsys.Plugin, "STATIC_LIBRARY": buildsys.Static,
	}
	description := buildsys.Description{CommandsFile: filepath.Join(s.job.WorkDir, "compile_commands.json")}
	for _, target := range model.Targets {
		product := buildsys.Product{Name: target.Name, Kind: kinds[target.Type], Needs: target.Dependencies}
		if product.Kind != buildsys.Other {
			product.Path = target.Artifact
		}
		description.Products = append(description.Products, product)
	}
	if err := s.job.CheckTargets(description.Products); err != nil {
		return description, err
	}
	description.Commands, err = s.commands()
	return description, err
}

// real turns a path that CMake or the build tool wrote into the real, absolute one.
func (s *System) real(path string) string {
	return filepath.Clean(s.job.Support.Real(fsutil.Abs(s.workDir, path)))
}

func (s *System) model() (cmake.Model, error) {
	model, err := cmake.ReadModel(s.job.WorkDir)
	s.makeReal(model.Inputs)
	for i, target := range model.Targets {
		s.makeReal(target.Sources)
		if target.Artifact != "" {
			model.Targets[i].Artifact = s.real(target.Artifact)
		}
	}
	return model, err
}

func (s *System) makeReal(paths []string) []string {
	for i, path := range paths {
		paths[i] = s.real(path)
	}
	return paths
}

func (s *System) commands() ([]cmake.CompileCommand, error) {
	commands, err := cmake.ReadCompileCommands(s.job.WorkDir)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil // CMake writes none for a project that compiles nothing itself
	}
	for i := range commands {
		command := &commands[i]
		command.Dir, command.Source, command.Object = s.real(command.Dir), s.real(command.Source), s.real(command.Object)
		for j, arg := range command.Argv {
			command.Argv[j] = s.job.Support.Real(arg)
		}
	}
	return commands, err
}
