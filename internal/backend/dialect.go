package backend

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// Dialect is a GPU backend as the compiler driver sees it. Every argv starts with the compiler.
type Dialect interface {
	// LinksDeviceCode reports whether a command that compiles no GPU source still needs the GPU flags.
	LinksDeviceCode(argv []string) bool
	// Narrow changes a command so that it compiles for the wanted architectures only.
	Narrow(argv []string, want ArchRequest) Narrowed
	// ForHostCompiler spells a flag so that this command passes it on to the compiler of its host code.
	ForHostCompiler(argv []string, flag string) string
	// ThroughCache returns the command that runs a compile through a cache, in such a way that a hit is never stale.
	// The command may write temporary files at the paths that scratch returns.
	ThroughCache(ctx context.Context, cache Cache, compile proc.Command, scratch func() string) proc.Command
}

// Preprocessor is a Dialect whose compiler leaves device code out when it preprocesses.
type Preprocessor interface {
	// Preprocess runs a cache's preprocessor command, and adds the device code to its result.
	Preprocess(ctx context.Context, argv []string, stdout, stderr io.Writer) error
}

// Reconciler is a Dialect whose debug flags, which gpusetup adds, can conflict with a project's flags.
type Reconciler interface {
	// Reconcile returns the command without the conflict. loss says what the result lacks, or is "".
	Reconcile(argv []string) (reconciled []string, loss string)
}

// Threaded is a Dialect whose compiler can work on several architectures at once.
type Threaded interface {
	// WithThreads lets a compile use up to that many threads.
	WithThreads(argv []string, env proc.Env, threads int) proc.Env
}

// Cache is a compiler cache, or none if Path is "".
type Cache struct {
	// Tool is "ccache" or "sccache".
	Tool string `json:"tool,omitempty"`
	Path string `json:"path,omitempty"`
	// HostOnly is set if it must not be given GPU code.
	HostOnly bool `json:"host_only,omitempty"`
}

// Launch puts the cache in front of a compile.
func (c Cache) Launch(compile proc.Command) proc.Command {
	compile.Argv = append([]string{c.Path}, compile.Argv...)
	return compile
}

// ArchRequest says what to do with the architectures of a command.
type ArchRequest struct {
	Archs []gpu.Arch
	// Keep leaves a list that the command has as it is. Fill adds Archs to a command that has none.
	Keep, Fill bool
	// SinglesOut is set if the project compiles other files for the wanted cards. A file that it compiles for only one
	// family of other cards is then meant for that family.
	SinglesOut bool
}

// Narrowed is the result of Narrow.
type Narrowed struct {
	Argv []string
	// Dropped and Added name the architectures that were taken out of the project's list, and put into it.
	Dropped, Added []string
	// Special names the architectures of a command that was left alone because its file is meant for other cards.
	Special []string
	// Warning says why the result may be wrong on an added architecture, or is "".
	Warning string
	// Fallback is the command to try if the file does not compile for an added architecture, or nil.
	Fallback *Narrowed
}

// Option is an option of a command, with its value.
type Option struct{ Name, Value string }

// Flag spells the option as one argument.
func (o Option) Flag() string { return o.Name + "=" + o.Value }

// CutOptions takes the named options, spelt "name value" or "name=value", out of a command.
func CutOptions(argv []string, names ...string) (rest []string, cut []Option) {
	for i := 0; i < len(argv); i++ {
		name, value, joined := strings.Cut(argv[i], "=")
		switch {
		case !slices.Contains(names, name), !joined && i+1 == len(argv):
			rest = append(rest, argv[i])
			continue
		case !joined:
			i++
			value = argv[i]
		}
		cut = append(cut, Option{name, value})
	}
	return rest, cut
}

// Has reports whether a command has any of the flags.
func Has(argv []string, flags ...string) bool {
	return slices.ContainsFunc(argv[1:], func(arg string) bool { return slices.Contains(flags, arg) })
}

// WithFirst inserts flags before a command's other arguments. There they cannot follow a "--", and the command's own
// flags override them.
func WithFirst(argv []string, flags ...string) []string {
	return slices.Concat(argv[:1], flags, argv[1:])
}

// WithLast adds flags after a command's other options, so that they override those.
func WithLast(argv []string, flags ...string) []string {
	end := slices.Index(argv, "--")
	if end < 0 {
		end = len(argv)
	}
	return slices.Concat(argv[:end], flags, argv[end:])
}
