package detect

import (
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
