package driver

import (
	"os"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// attempt is a way to run a command.
type attempt struct {
	argv    []string
	changes []Change
	// fallback is the attempt to make if this one fails, or nil.
	fallback *attempt
}

// Rewrite returns the command that the driver would run in place of argv, which starts with the compiler.
// env is the build's environment.
func (s Spec) Rewrite(argv []string, dir string, env proc.Env) []string {
	return command{spec: s, argv: argv, dir: dir, env: env}.rewrite().argv
}

func (c command) rewrite() attempt {
	next := c.relocated()
	c.argv = next.argv
	forGPU := c.isForGPU()
	switch {
	case c.spec.Bare != nil:
		bare := c.withBareFlags(forGPU)
		next.argv, next.changes = bare.argv, append(next.changes, bare.changes...)
	case forGPU && !c.hasGPUFlags():
		next.argv = backend.WithFirst(c.argv, c.missingGPUFlags()...)
	}
	next.argv = backend.WithLast(next.argv, c.runPathFlags(next.argv)...)
	dialect, ok := c.dialect()
	if !ok {
		return next
	}
	if reconciler, ok := dialect.(backend.Reconciler); ok && forGPU && len(c.spec.DebugFlags) > 0 && !c.isCheck() {
		next = next.withDebugFlags(c.spec.DebugFlags, reconciler)
	}
	keep := c.spec.KeepArchs || c.isCheck()
	// A response file is opened up only if it has architectures, since it may be there to keep the command short.
	whole := buildsys.WithResponseFiles(next.argv, c.dir)
	options := backends.TraitsOf(c.spec.Backend).Compiler.ArchOptions
	if len(backend.OptionValues(whole, options...)) > len(backend.OptionValues(next.argv, options...)) {
		next.argv = whole
	}
	return next.narrowedTo(dialect.Narrow(next.argv, backend.ArchRequest{
		Archs: c.spec.Archs, Keep: keep, Fill: forGPU && (!keep || c.spec.Bare != nil),
		SinglesOut: c.env.Get(singlesOutVariable) != "",
	}), c.spec.Archs)
}

func (a attempt) withDebugFlags(flags []string, reconciler backend.Reconciler) attempt {
	if !backend.Has(a.argv, flags...) {
		a.argv = backend.WithFirst(a.argv, flags...)
	}
	var loss string
	a.argv, loss = reconciler.Reconcile(a.argv)
	if loss != "" {
		a.changes = append(a.changes, Change{Kind: Repaired, Text: loss})
	}
	return a
}

func (a attempt) narrowedTo(narrowed backend.Narrowed, wanted []gpu.Arch) attempt {
	next := attempt{argv: narrowed.Argv, changes: slices.Clone(a.changes)}
	if len(narrowed.Dropped)+len(narrowed.Added) > 0 {
		next.changes = append(next.changes, Change{Kind: Narrowed, Text: gpu.Join(wanted), Archs: narrowed.Dropped})
	}
	if len(narrowed.Special) > 0 {
		next.changes = append(next.changes, Change{Kind: LeftAlone, Archs: narrowed.Special})
	}
	if narrowed.Warning != "" {
		next.changes = append(next.changes, Change{Kind: Doubtful, Text: narrowed.Warning})
	}
	if narrowed.Fallback != nil {
		fallback := a.narrowedTo(*narrowed.Fallback, wanted)
		text := "kept the project's older virtual architecture, as the code does not compile with the GPU's own"
		fallback.changes = append(fallback.changes, Change{Kind: Repaired, Text: text})
		next.fallback = &fallback
	}
	return next
}

// hasGPUFlags reports whether the build system has put the GPU flags in the command, or in one of its response files.
func (c command) hasGPUFlags() bool {
	var words []string
	for _, arg := range c.argv {
		if file, isFile := strings.CutPrefix(arg, "@"); isFile {
			text, _ := os.ReadFile(fsutil.Abs(c.dir, file))
			words = append(words, shell.Split(string(text))...)
		}
		words = append(words, arg)
	}
	given := c.spec.Given
	for i := 0; i+len(given) <= len(words) && len(given) > 0; i++ {
		if slices.Equal(words[i:i+len(given)], given) {
			return true
		}
	}
	return false
}

// missingGPUFlags leaves out a choice of tools that the command makes itself, since a second one gives a warning.
func (c command) missingGPUFlags() []string {
	flags, _ := backend.CutOptions(c.spec.GPUFlags, c.toolOptionsIn(c.argv)...)
	return flags
}

// toolOptionsIn lists the options in words that choose a part of the toolchain.
func (c command) toolOptionsIn(words []string) []string {
	options := backends.TraitsOf(c.spec.Backend).Compiler.ToolOptions
	return lists.Filter(options, func(option string) bool { return len(backend.OptionValues(words, option)) > 0 })
}

// withBareFlags adds the toolchain's and the build type's flags. It also makes the paths in macros and in debug
// information name the user's tree, and not the private copy.
func (c command) withBareFlags(forGPU bool) attempt {
	bare, tree := c.spec.Bare, c.env.Get(TreeVariable)
	next := attempt{argv: slices.Clone(c.argv)}
	hasLevel, hasPaths := false, slices.Contains(bare.Flags, "-g")
	for i, arg := range next.argv {
		if tree != "" && strings.HasPrefix(arg, "-D") && !namesHeader(arg) && c.env.Get(ToolsVariable) == "" {
			next.argv[i] = strings.ReplaceAll(arg, tree+"/", "/")
		}
		hasLevel = hasLevel || setsLevel(arg)
		hasPaths = hasPaths || setsDebug(arg) || !strings.HasPrefix(arg, "-D") && strings.Contains(arg, tree+"/")
	}
	flags := slices.Clone(bare.Flags)
	if forGPU {
		next.argv, _ = backend.CutOptions(next.argv, c.toolOptionsIn(c.spec.GPUFlags)...)
		flags = append(flags, c.spec.GPUFlags...)
	}
	if !hasLevel && len(bare.Level) > 0 {
		flags = append(flags, bare.Level...)
		if c.source() != "" {
			text := "added " + strings.Join(bare.Level, " ") + ", as the build gives no optimisation level"
			next.changes = []Change{{Kind: Repaired, Text: text}}
		}
	}
	if c.links() {
		flags = append(flags, bare.LinkFlags...)
	}
	if hasPaths && bare.PrefixMap != "" && tree != "" && shell.Plain(tree) && !strings.ContainsAny(tree, "=,") {
		flags = append(flags, bare.PrefixMap+"="+tree+"/=/")
	}
	next.argv = append(next.argv, flags...)
	return next
}

// namesHeader reports whether a -D gives the name of a file to include.
func namesHeader(arg string) bool {
	name := strings.TrimRight(arg, `">`)
	return name != arg && (buildsys.IsHeader(name) || strings.HasSuffix(name, ".inc"))
}

func setsLevel(arg string) bool {
	return strings.HasPrefix(arg, "-O") || strings.HasPrefix(arg, "--optimize") || arg == "-G" ||
		strings.HasPrefix(arg, "-Xcompiler=") && strings.Contains(arg, "-O")
}

func setsDebug(arg string) bool {
	level, ok := strings.CutPrefix(arg, "-g")
	return ok && (level == "" || strings.ContainsAny(level[:1], "0123456789dl") || strings.HasPrefix(level, "gdb")) ||
		arg == "-G" || strings.HasPrefix(arg, "-Xcompiler") && strings.Contains(arg, "-g")
}
