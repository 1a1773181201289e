package backend

// Translator is a Backend whose compile commands clangd cannot use as they are.
type Translator interface {
	// ForClangd returns the command with which clang would parse the source of a compile. It leaves out the source, and
	// returns nil for a command that needs no translation. headers is the folder that holds ClangdHeaders.
	ForClangd(t Toolchain, argv []string, headers string) []string
	// ClangdHeaders gives the content of the headers that make up for a mismatch between clang and the SDK, by name.
	ClangdHeaders() map[string]string
}

// ClangdPrelude is the one of the ClangdHeaders that is included before every GPU source.
const ClangdPrelude = "gpusetup-prelude.h"
