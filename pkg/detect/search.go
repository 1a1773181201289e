package detect

import (
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// Search says where software may be.
//
// A pattern is a slash-separated glob that may start with ${VARIABLE}. The variable's value is never read as a glob,
// and the pattern matches nothing while it is unset. Patterns for programs leave out ".exe".
type Search struct {
	// Layouts are the shapes that an SDK may have. The first that fits a folder describes it.
	Layouts []Layout
	// Variables name the environment variables that may point at an SDK or its compiler, the strongest first.
	Variables []string
	// CompilerNames are globs for the file names of C++ compilers.
	CompilerNames []string
	// CompilerDirs and ToolDirs are patterns for folders to search after PATH.
	CompilerDirs, ToolDirs []string
	// GCCDirs are patterns for GCC install dirs.
	GCCDirs []string
	// SkipPath holds globs for folders whose entries in PATH are passed over, subfolders included.
	SkipPath []string
	// ToolchainsDir is a folder of conda prefixes that may hold SDKs, compilers and tools.
	ToolchainsDir string

	// Windows says that programs end in ".exe" and that MSVC is worth looking for.
	Windows bool
	// CPUArch, such as "x86_64", rules out the GCC install dirs of cross compilers.
	CPUArch string

	// SDK, when set, is the only install to report: its root, a folder of its programs, or its compiler.
	SDK string
	// HostCompiler, when set, is the only compiler to report: a path, or a name on PATH.
	HostCompiler string
	// Fixed choices are reported and marked wherever they lie, unless SDK or HostCompiler rules them out.
	Fixed []Choice
}

// Layout is one shape of SDK install. Its lists hold patterns. All but Roots and Within are relative to the root,
// and in them {release} stands for the name of the root's folder.
type Layout struct {
	Name    string
	Backend gpu.Backend
	// Roots are the standard places.
	Roots []string
	// Within leads to the root from a folder that people take for it, such as a Python environment.
	Within []string
	// Markers tell this layout from others: one of them must exist, and "a & b" asks for both.
	// With none, a compiler must.
	Markers []string
	// Compilers match nvcc or clang++. Each clang++ makes an SDK of its own.
	Compilers                          []string
	IncludeDirs, LibraryDirs, StubDirs []string
	// BitcodeDirs match ROCm's device libraries. They may start with {llvm}, the folder above the compiler's bin.
	BitcodeDirs []string
}

// Choice is what a profile fixes for one backend. Any of its paths may be empty.
type Choice struct {
	Backend                     gpu.Backend
	SDK, Compiler, HostCompiler string
}

// finder is one search of one host. It remembers listings and answers, and is safe for concurrent use.
type finder struct {
	host   Host
	search Search
	// pathDirs are the folders of PATH that exist, each once.
	pathDirs []string
	listings memo[[]string]
	answers  memo[toolAnswer]
}

func newFinder(host Host, search Search) *finder {
	f := &finder{host: host, search: search}
	list, _ := host.lookupEnv("PATH")
	for _, dir := range filepath.SplitList(list) {
		// A relative entry would make the result depend on the working folder.
		if dir = f.join(dir); f.isAbs(dir) && !f.skipped(dir) && f.isDir(dir) {
			f.pathDirs = append(f.pathDirs, dir)
		}
	}
	f.pathDirs = f.distinct(f.pathDirs)
	return f
}

func (f *finder) skipped(dir string) bool {
	for ; dir != f.parent(dir); dir = f.parent(dir) {
		if slices.ContainsFunc(f.search.SkipPath, func(glob string) bool { ok, _ := path.Match(glob, dir); return ok }) {
			return true
		}
	}
	return false
}

// toolchains lists the prefixes that gpusetup installed.
func (f *finder) toolchains() []string {
	if f.search.ToolchainsDir == "" {
		return nil
	}
	return f.glob(f.search.ToolchainsDir, "[^.]*")
}

// toolchainBins lists the program folders of those prefixes.
func (f *finder) toolchainBins() []string {
	var dirs []string
	for _, prefix := range f.toolchains() {
		dirs = append(dirs, f.glob(prefix, "bin", "Library/bin")...)
	}
	return dirs
}

// toolAnswer is what a program printed. ok is false when it failed, hung or could not be run.
type toolAnswer struct {
	text string
	ok   bool
}

func (f *finder) mayRun() bool { return f.host.Runner != nil && f.host.Root == "" }

// ask runs a program once, however many callers want its answer.
func (f *finder) ask(ctx context.Context, program string, args ...string) toolAnswer {
	if !f.mayRun() {
		return toolAnswer{}
	}
	argv := append([]string{program}, args...)
	return f.answers.get(strings.Join(argv, "\x00"), func() toolAnswer {
		// Generous, because the first start of a large compiler from a network disk is slow.
		ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
		defer cancel()
		text, err := f.host.Runner.Output(ctx, argv...)
		return toolAnswer{text, err == nil}
	})
}

// memo computes each key's value once.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() T) T {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(compute))
	return once.(func() T)()
}

// sideBySide calls work for every item at once, and waits.
func sideBySide[T any](items []T, work func(*T)) {
	var group sync.WaitGroup
	for i := range items {
		group.Go(func() { work(&items[i]) })
	}
	group.Wait()
}
