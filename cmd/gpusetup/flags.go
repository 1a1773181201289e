package main

import (
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/pkg/engine"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/record"
)

func variableOf(flag string) string {
	return "GPUSETUP_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

func textFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.StringFlag{Name: name, Usage: usage, Aliases: aliases, EnvVars: []string{variableOf(name)}}
}

func switchFlag(name, usage string, aliases ...string) cli.Flag {
	return &cli.BoolFlag{
		Name: name, Usage: usage, Aliases: aliases, EnvVars: []string{variableOf(name)}, DisableDefaultText: true,
	}
}

func listFlag(name, usage string) cli.Flag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, EnvVars: []string{variableOf(name)}}
}

func outputFlags() []cli.Flag {
	return []cli.Flag{
		switchFlag("json", "print one JSON object on stdout"),
		switchFlag("verbose", "show every command and all its output", "v"),
		switchFlag("quiet", "show only warnings and failures", "q"),
	}
}

// projectFlags say which project and state to work on.
func projectFlags() []cli.Flag {
	return []cli.Flag{
		dirFlag(),
		textFlag("variant", "the manifest's variant `NAME`"),
		textFlag("state-dir", "keep builds in `DIR`, not in the project's .gpusetup"),
	}
}

// buildFlags say what to build, and how.
func buildFlags(more ...cli.Flag) []cli.Flag {
	return slices.Concat(projectFlags(), []cli.Flag{
		listFlag("target", "build only the target `NAME` and what it needs; repeat it for more"),
		textFlag("backend", "`NAME` is cuda, hip or cpu (default: that of the best visible GPU)"),
		listFlag("arch",
			"build for the architectures in `LIST`, such as sm_90, gfx1030,gfx90a or all-major (default: the GPUs')"),
		switchFlag("keep-archs", "leave the project's own architecture flags as they are"),
		listFlag("gpu", "use the GPUs in `LIST`, by index or UUID (default: all that are visible)"),
		textFlag("sdk", "use the CUDA or ROCm install in `DIR`"),
		textFlag("host-compiler", "use the C++ compiler at `PATH`"),
		profileFlag(),
		textFlag("build-type", "`TYPE` is Release (the default), RelWithDebInfo, MinSizeRel or Debug"),
		defineFlag("set the CMake cache entry or make variable"),
		&cli.IntFlag{
			Name: "jobs", Aliases: []string{"j"}, EnvVars: []string{variableOf("jobs")},
			Usage: "run `N` compile steps at once", DefaultText: "what the cores and memory allow",
		},
		textFlag("cache", "`TOOL` is off, ccache or sccache (default: whichever is installed)"),
		textFlag("cache-store", "share the compiler cache through the Redis, HTTP or S3 store at `URL`"),
		textFlag("prebuilt", "`WHEN` is auto (the default), never or only: use the manifest's prebuilt engines"),
		switchFlag("locked", "refuse a machine that gpusetup.lock has no entry for"),
	}, more)
}

func defineFlag(does string) cli.Flag {
	return &cli.StringSliceFlag{
		Name: "define", Aliases: []string{"D"}, KeepSpace: true, Usage: does + " `KEY=VALUE` [$GPUSETUP_DEFINE]",
	}
}

// without drops flags by name.
func without(flags []cli.Flag, names ...string) []cli.Flag {
	return slices.DeleteFunc(flags, func(flag cli.Flag) bool { return slices.Contains(names, flag.Names()[0]) })
}

// engineFlag has no variable, since `env` exports GPUSETUP_ENGINE: a shell that had read it would start that path in
// every project.
func engineFlag() cli.Flag {
	return &cli.StringFlag{Name: "engine", Usage: "use the program `NAME`, which may be any that was built"}
}

func dirFlag() cli.Flag {
	return textFlag("dir", "the project's directory, or one inside it: `DIR`", "C")
}

func profileFlag() cli.Flag { return textFlag("profile", "use the profile `NAME|FILE`") }

func requireSmokeFlag() cli.Flag {
	return switchFlag("require-smoke", "fail if the smoke test cannot run")
}

func noSmokeFlag() cli.Flag {
	return switchFlag("no-smoke", "do not run the smoke tests; the next run or build does")
}

func filterFlag() cli.Flag {
	return textFlag("filter", "run only the tests that have `TEXT` in their names")
}

// installAtStartFlag has no variable: a GPUSETUP_INSTALL that is set for builds must not make a start install anything.
func installAtStartFlag() cli.Flag {
	return &cli.BoolFlag{
		Name: "install", DisableDefaultText: true,
		Usage: "if no engine can start, install what its build lacks, after asking; never a driver",
	}
}

func againFlag() cli.Flag {
	return switchFlag("again", "start from the flags and variables of the last build, and change only those given")
}

func noBuildFlag() cli.Flag {
	return switchFlag("no-build", "never compile or download: check the published engine, and use it as it is")
}

func yesFlag() cli.Flag { return switchFlag("yes", "with --install, do not ask", "y") }

func noRootFlag() cli.Flag {
	return switchFlag("no-root", "with --install, use only conda-forge, into your cache directory")
}

func shellFlag() cli.Flag {
	return textFlag("shell", "write for the shell `NAME`: sh, fish, pwsh or cmd")
}

// options reads the flags of a command that takes no arguments.
func (c *console) options(ctx *cli.Context) (engine.Options, error) {
	if err := wantArgs(ctx, 0, 0); err != nil {
		return engine.Options{}, err
	}
	return c.optionsOf(ctx)
}

func (c *console) optionsOf(ctx *cli.Context) (engine.Options, error) {
	o := engine.Options{
		Dir: ctx.String("dir"), Variant: ctx.String("variant"), StateDir: ctx.String("state-dir"),
		RequireSmoke: ctx.Bool("require-smoke"), Strict: ctx.Bool("strict"), Locked: ctx.Bool("locked"),
		Jobs: ctx.Int("jobs"), Cache: ctx.String("cache"), CacheStore: ctx.String("cache-store"),
		Timings: ctx.Bool("timings"), Engine: ctx.String("engine"), Progress: c.printer.Event,
		NoBuild: ctx.Bool("no-build"), Again: ctx.Bool("again"), NoSmoke: ctx.Bool("no-smoke"),
		TestFilter: ctx.String("filter"),
		Request: record.Request{
			Backend: gpu.Backend(ctx.String("backend")), GPUs: listOf(ctx, "gpu"), Defines: definesOf(ctx),
			SDK: ctx.String("sdk"), HostCompiler: ctx.String("host-compiler"),
			Profile: ctx.String("profile"), BuildType: ctx.String("build-type"), KeepArchs: ctx.Bool("keep-archs"),
			Targets: listOf(ctx, "target"), Prebuilt: record.Prebuilt(ctx.String("prebuilt")),
		},
	}
	err := checkJobs(ctx)
	if archs := listOf(ctx, "arch"); err == nil && len(archs) > 0 {
		o.Request.Archs, err = backends.ParseArchs(strings.Join(archs, ","))
	}
	return o, err
}

func checkJobs(ctx *cli.Context) error {
	if jobs := ctx.Int("jobs"); jobs < 0 {
		return badUsage(ctx, "-j takes a number of jobs, not %d", jobs)
	}
	return nil
}

// listOf returns a list flag's values without the empty ones, so that an empty environment variable counts as unset.
func listOf(ctx *cli.Context, flag string) []string {
	return slices.DeleteFunc(ctx.StringSlice(flag), func(value string) bool { return value == "" })
}

// definesOf returns the entries of $GPUSETUP_DEFINE followed by those of -D, which therefore override them.
// The variable is split as a shell would split it. If a word is then not a KEY=VALUE, the whole text is one entry.
func definesOf(ctx *cli.Context) []string {
	text := os.Getenv(variableOf("define"))
	inherited := shell.Split(text)
	notAnEntry := func(word string) bool { return !strings.Contains(word, "=") || word[0] == '-' }
	if slices.ContainsFunc(inherited, notAnEntry) {
		inherited = []string{text}
	}
	return append(inherited, ctx.StringSlice("define")...)
}
