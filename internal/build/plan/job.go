package plan

import (
	"slices"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
)

// BuildEnv returns the user's environment, in which the variables that the build files read have the values that the
// request recorded.
func (t Target) BuildEnv() proc.Env { return project.WithRemembered(t.Env, t.Request) }

// Job returns the build job for one toolchain and these repairs. It writes nothing.
func (t Target) Job(chain backend.Toolchain, repairs []diagnose.Repair) (buildsys.Job, error) {
	settings, err := t.settings(chain.SDK.Version)
	if err != nil {
		return buildsys.Job{}, err
	}
	profile := t.Machine.Profile.For(string(chain.Backend))
	job := buildsys.Job{
		Project: t.Project.Dir, Source: t.Definition.Source, WorkDir: t.Area.WorkDir(), Support: t.Support,
		StateDir: t.Project.Store.Dir, SharedDir: t.Project.Store.SupportDir(),
		System: t.System(), Software: t.Machine.Software, Advisor: t.Advisor(), Toolchain: chain,
		Settings: settings, BuildType: t.BuildType,
		Env: backends.Environment(chain, t.BuildEnv()).WithAll(profile.Env),
	}
	t.addLibraries(&job)
	job.Defines = manifest.DefinesOf(profile.Defines, "profile "+t.Machine.Profile.Name)
	for _, change := range repairs {
		repair.Apply(&job, change)
	}
	if err := expandSettings(&job); err != nil {
		return job, err
	}
	job.Select(t.Request.Targets)
	job.Selection.Listing = t.Listing
	job.Env = job.Env.WithAll(job.Settings.BuildEnv)
	job.Defines = slices.DeleteFunc(slices.Concat(job.Defines, job.Settings.Defines, t.Definition.Defines), isBuildType)

	job.DebugFlags = backends.TraitsOf(chain.Backend).Compiler.DebugFlags[t.BuildType.Value]
	job.GPUFlags = job.GPUFlags.With("the manifest", job.Settings.Flags...)
	for _, variable := range backends.GPUFlagVariables(chain.Backend, t.Env) {
		job.GPUFlags = job.GPUFlags.With("$"+variable.Name, variable.Words...)
	}
	// A foreign command reads those variables itself.
	if job.System.IsForeign {
		return job, nil
	}
	return job.WithHostFlags(t.Env), nil
}

// Ignored returns a warning for each of the user's flag variables that had flags dropped, because they would have
// overridden the plan.
func (t Target) Ignored(chain backend.Toolchain) []string {
	var warnings []string
	for _, variable := range backends.GPUFlagVariables(chain.Backend, t.Env) {
		if len(variable.Dropped) > 0 {
			warnings = append(warnings, "ignored "+shell.Join(variable.Dropped)+" in $"+variable.Name+
				": --arch, --sdk and --host-compiler set these")
		}
	}
	return warnings
}
