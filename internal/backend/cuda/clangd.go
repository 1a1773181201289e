package cuda

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
)

// ForClangd implements backend.Translator. It keeps only the options that affect parsing, since clang rejects most of
// nvcc's own.
func (Backend) ForClangd(t backend.Toolchain, argv []string, headers string) []string {
	if !backend.Runs(argv, "nvcc") {
		return nil
	}
	// clangd finds the C++ library from the compiler's path. With cl it would expect MSVC's options.
	command := []string{t.Host.Path}
	if t.Windows {
		command[0] = "clang++"
	}
	command = append(command, parsingFlags(argv[1:])...)
	for _, dir := range t.SDK.IncludeDirs {
		// CUDA 13 keeps Thrust and CUB in cccl, which nvcc searches by itself.
		for _, dir := range lists.Filter([]string{dir, filepath.Join(dir, "cccl")}, fsutil.IsDir) {
			command = append(command, "-idirafter", dir)
		}
	}
	if !backend.CompilesAs(argv, "cu", ".cu") {
		return command
	}
	major, minor, _ := strings.Cut(t.SDK.Version, ".")
	return append(command,
		"-xcuda", "--cuda-path="+clangsRoot(t), "--cuda-host-only", "-nocudalib", "--no-cuda-version-check",
		"-Wno-unknown-cuda-version", "-Wno-unknown-warning-option", "-Xclang", "-fcuda-allow-variadic-functions",
		// nvcc defines these, and CUB does not parse without the list.
		"-D__CUDA_ARCH_LIST__="+archList(t), "-D__CUDACC_VER_MAJOR__="+major, "-D__CUDACC_VER_MINOR__="+minor,
		"-idirafter", headers, "-include", filepath.Join(headers, backend.ClangdPrelude),
	)
}

// ClangdHeaders implements backend.Translator.
func (Backend) ClangdHeaders() map[string]string {
	return map[string]string{
		// clang includes these two in every CUDA file. CUDA 13 has dropped the first, and the second comes with cuRAND.
		"texture_fetch_functions.h": "", "curand_mtgp32_kernel.h": "",
		backend.ClangdPrelude: `
// CUDA's __noinline__ macro breaks GCC's C++ library under an older clang, so the library is read without it.
#if __clang_major__ < 17
#pragma push_macro("__noinline__")
#undef __noinline__
#include <memory>
#include <string>
#pragma pop_macro("__noinline__")
#endif
`,
	}
}

// clangsRoot returns a folder that clang takes for a toolkit: one with both bin and include/cuda.h. In conda's layout
// that is not the SDK's root.
func clangsRoot(t backend.Toolchain) string {
	for _, dir := range t.SDK.IncludeDirs {
		if root := filepath.Dir(dir); fsutil.IsDir(filepath.Join(root, "bin")) {
			return root
		}
	}
	return t.SDK.Root
}

// archList spells the architectures as nvcc's macro does, such as 860,900.
func archList(t backend.Toolchain) string {
	var numbers []string
	for _, arch := range t.Archs {
		digits := strings.TrimFunc(string(arch), func(r rune) bool { return r < '0' || r > '9' })
		numbers = lists.AppendNew(numbers, digits+"0")
	}
	return strings.Join(numbers, ",")
}

// parsingFlags picks the options that affect parsing out of nvcc's, and spells them for clang.
func parsingFlags(args []string) []string {
	spellings := map[string]string{
		"-I": "-I", "--include-path": "-I", "-isystem": "-isystem", "--system-include": "-isystem",
		"-D": "-D", "--define-macro": "-D", "-U": "-U", "--undefine-macro": "-U",
		"-include": "-include", "--pre-include": "-include", "-std": "-std=", "--std": "-std=",
		"-Xcompiler": "", "--compiler-options": "",
	}
	var flags []string
	for i := 0; i < len(args); i++ {
		name, value, joined := strings.Cut(args[i], "=")
		spelling, known := spellings[name]
		switch {
		case known && !joined && i+1 < len(args):
			i++
			value = args[i]
		case !known && len(name) > 2 && spellings[name[:2]] != "":
			spelling, value = name[:2], args[i][2:]
		case !known:
			if isForHostParser(args[i]) {
				flags = append(flags, args[i])
			} else if strings.HasPrefix(name, "-X") && !joined {
				i++ // its value is another tool's option
			}
			continue
		}
		if spelling == "" {
			words := strings.FieldsFunc(value, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
			flags = append(flags, lists.Filter(words, isForHostParser)...)
			continue
		}
		for _, item := range splitList(value) {
			flags = append(flags, spelling+item)
		}
	}
	return flags
}

// isForHostParser reports whether a host compiler's option changes what is parsed or warned of, and is not also one of
// nvcc's own.
func isForHostParser(flag string) bool {
	begins := func(prefix string) bool { return strings.HasPrefix(flag, prefix) }
	return slices.ContainsFunc([]string{
		"-D", "-U", "-I", "-Wall", "-Wextra", "-Wno-", "-march=", "-mavx", "-msse", "-mfma", "-mf16c", "-pthread",
	}, begins)
}

// splitList splits the value of an nvcc option at its commas, except those that are quoted or escaped.
func splitList(value string) []string {
	if strings.ContainsAny(value, `"(`) {
		return []string{value}
	}
	items := strings.Split(strings.ReplaceAll(value, `\,`, "\x00"), ",")
	return lists.Map(items, func(item string) string { return strings.ReplaceAll(item, "\x00", ",") })
}
