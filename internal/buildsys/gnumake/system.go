// Package gnumake builds a Makefile project, in a private copy of its sources.
//
// Make knows nothing of toolchains and sees only file times. So compilers are called through shims for the
// compiler driver, which adds the toolchain's flags and records each call, and a dry run lists the rules.
package gnumake

import (
	"context"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/gitindex"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/buildsys/depgraph"
	"github.com/gpusetup/gpusetup/internal/buildsys/driver"
	"github.com/gpusetup/gpusetup/internal/buildsys/mirror"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// System implements buildsys.System for GNU Make.
type System struct {
	job   buildsys.Job
	shims []driver.NamedShim
	// shimDir holds the shims, and scriptDir the scripts for one build folder. Neither path has special characters.
	shimDir, scriptDir string
	variables          []cmake.Define

	// The rest is set once Invalidate or Configure has opened the build folder.
	record *record
	copy   *mirror.Mirror
	// source is the folder that Make runs in. It is the user's until there is a copy.
	source string
	git    gitindex.Tracker
	// steps caches the graph. compilerReads are the inputs that a compiler reads, as opposed to those
	// that a rule only lists.
	steps         *depgraph.Graph
	compilerReads map[string]bool
	// began is when the copy was last brought up to date. due is the number of compiles that a dry run predicted.
	began time.Time
	due   int
	// replaced maps each file that Deliver has changed in the user's tree to a copy of its old version, or to "".
	replaced map[string]string
	// relinked maps each link that Deliver has set there to its old target, or to "".
	relinked map[string]string
	// absorbed identifies the entries of the journal that are in the record.
	absorbed map[string]bool
	// incremental is set when the copy holds the work of earlier builds.
	incremental, compiled bool
}

// Traits describe GNU Make.
func Traits() buildsys.Traits {
	return buildsys.Traits{
		Name: "make", Files: manifest.Makefiles(), New: New, MissingTools: missingTools, CheckSmoke: checkSmoke,
		Archs: manifest.ArchSpelling{Separator: " ", Spell: spellArch}, HasPrivateCopy: true,
	}
}

// spellArch returns the name that the compiler's own option takes. That option has no +PTX suffix, and adds PTX anyway.
func spellArch(arch gpu.Arch) string { return strings.TrimSuffix(string(arch), "+PTX") }

func missingTools(software detect.Software) []string {
	if software.Make.Path == "" {
		return []string{"make"}
	}
	return nil
}

// New returns a System for the job. It has no side effects.
func New(job buildsys.Job) (buildsys.System, error) {
	switch {
	case runtime.GOOS == "windows":
		return nil, problem.New(problem.Toolchain, "make-on-windows", "gpusetup builds Make projects on Linux only").
			WithFix("build under WSL, or use the project's CMake files if it has them")
	case job.Software.Make.Path == "":
		return nil, job.MissingTool("make", "Make is not installed")
	}
	s := &System{job: job, shims: driver.Shims(job), source: job.Source, absorbed: map[string]bool{}}
	s.scriptDir = job.Support.Plain(filepath.Join(job.WorkDir, scriptsName))
	s.shimDir = s.planShims()
	seen := map[string]bool{}
	for _, define := range slices.Backward(job.Defines) {
		name := define.Key()
		if !seen[name] && !define.Unset {
			s.variables = append(s.variables, cmake.Define{Name: name, Value: define.Value, Origin: define.Origin})
		}
		seen[name] = true
	}
	slices.Reverse(s.variables)
	return s, nil
}

const scriptsName = "scripts"

// Recipe implements buildsys.System. Its command is the one to run by hand, in the user's own tree.
func (s *System) Recipe(jobs int) buildsys.Recipe {
	byHand := System{job: s.job, shimDir: s.shimDir, variables: s.variables, source: s.job.Source}
	command := byHand.command(s.job.Settings.Targets, "-j", strconv.Itoa(jobs))
	return buildsys.Recipe{
		Tools:   []detect.Tool{s.job.Software.Make},
		Defines: s.variables,
		Compile: append([]string{"env", "PATH=" + byHand.env().Get("PATH")}, command...),
	}
}

func (s *System) command(goals []string, options ...string) []string {
	argv := slices.Concat([]string{s.job.Software.Make.Path, "-C", s.source}, options)
	if name := s.job.Settings.Makefile; name != "" {
		argv = append(argv, "-f", name)
	}
	for _, variable := range s.variables {
		// Make would expand a $ in the value.
		argv = append(argv, variable.Name+"="+strings.ReplaceAll(s.intoCopy(variable.Value), "$", "$$"))
	}
	return append(argv, goals...)
}

// intoCopy rewrites the project's paths in value so that they point into the copy.
func (s *System) intoCopy(value string) string {
	if s.copy == nil || !strings.Contains(value, s.job.Project) {
		return value
	}
	paths := regexp.MustCompile(`(^|[\s=:,"']|-[IL])(` + regexp.QuoteMeta(s.job.Project) + `(?:/[^\s:,"']*|$))`)
	return paths.ReplaceAllStringFunc(value, func(match string) string {
		parts := paths.FindStringSubmatch(match)
		if fsutil.Inside(parts[2], s.job.StateDir) || s.job.IsSystem(parts[2]) {
			return match
		}
		return parts[1] + s.copy.Tree() + parts[2]
	})
}

func (s *System) env() proc.Env {
	env := s.job.Env.Without("MAKEFILES").WithFirst("PATH", s.shimDir)
	if s.copy == nil {
		return env
	}
	for _, name := range append(slices.Sorted(maps.Keys(s.job.Settings.BuildEnv)), "CCACHE_BASEDIR") {
		if value := env.Get(name); name != "PATH" && s.intoCopy(value) != value {
			env = env.With(name, s.intoCopy(value))
		}
	}
	return env.With(driver.TreeVariable, s.copy.Tree()).With("GIT_CEILING_DIRECTORIES", s.copy.Tree())
}

func (s *System) run(ctx context.Context, argv []string, env proc.Env, log io.Writer) error {
	return proc.Command{Argv: argv, Dir: s.source, Env: env}.Run(ctx, log)
}

// Configuration implements buildsys.System. It covers the flags that the shims add, since Make cannot
// tell when those change.
func (s *System) Configuration() string {
	parts := slices.Concat(s.job.Toolchain.ArchFlags(), s.job.Settings.Targets, s.job.Named())
	for _, shim := range s.shims {
		parts = slices.Concat(parts, []string{shim.Program, fmt.Sprint(shim.Bare, shim.KeepArchs)}, shim.GPUFlags,
			shim.DebugFlags)
	}
	for _, test := range s.job.Settings.Smoke {
		parts = append(parts, test.Make...)
	}
	return fsutil.Digest(parts...)
}
