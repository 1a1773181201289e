package hip

import (
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/backend"
)

// ForClangd implements backend.Translator. clangd is seldom of the same release as ROCm's clang, so it is given nothing
// that depends on the release: no architecture, no device library and no LLVM option.
func (b Backend) ForClangd(t backend.Toolchain, argv []string, headers string) []string {
	compile, isHIPCC := b.ReadCommand(argv)
	if !isHIPCC && !backend.CompilesAs(argv, "hip", ".hip") {
		return nil
	}
	flags, _ := backend.CutOptions(argv[1:],
		"--offload-arch", "--amdgpu-target", "--cuda-gpu-arch", "-mllvm", "-x", "-o")
	flags = slices.DeleteFunc(flags, func(flag string) bool { return flag == "--offload-compress" })
	command := slices.Concat([]string{t.SDK.Compiler}, flags, t.HostRuntimeFlags)
	if isHIPCC {
		command = backend.WithFirst(command, t.DirectFlags...)
	}
	// Like -I, -isystem would put a system folder before the C++ library's, and break its #include_next.
	command = slices.DeleteFunc(command, func(flag string) bool { return flag == "-isystem/usr/include" })
	if isHIPCC && !compile.ForGPU {
		return command
	}
	return append(command, "-xhip", "--cuda-host-only", "-nogpulib",
		"-include", filepath.Join(headers, backend.ClangdPrelude))
}

// ClangdHeaders implements backend.Translator.
func (Backend) ClangdHeaders() map[string]string {
	return map[string]string{backend.ClangdPrelude: `
// Older ROCm headers need this macro, which newer clangs no longer define.
#ifndef __AMDGCN_WAVEFRONT_SIZE
#define __AMDGCN_WAVEFRONT_SIZE 64
#endif
`}
}
