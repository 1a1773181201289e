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
	targets = lists.AppendNew(targets, s.job.Named()...)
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
