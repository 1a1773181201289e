package detect

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// cudaInstalls describes the toolkit at root from its files. A folder with no nvcc of its own holds none.
func (f *finder) cudaInstalls(root string, layout Layout) []sdkInstall {
	compilers := f.programs(root, layout.Compilers...)
	if len(compilers) == 0 {
		return nil
	}
	// nvcc reads nvcc.profile beside the name that it is called by, so through a lone link it finds nothing.
	nvcc := compilers[0]
	if f.globFirst([]string{f.parent(nvcc)}, "nvcc.profile") == "" {
		if nvcc = f.real(nvcc); !f.isOneOf(nvcc, compilers) {
			return nil
		}
	}
	sdk := SDK{
		Backend: gpu.CUDA, Root: root, Compiler: nvcc, Layout: layout.Name,
		IncludeDirs: f.distinct(f.glob(root, layout.IncludeDirs...)),
		LibraryDirs: f.distinct(f.glob(root, layout.LibraryDirs...)),
	}
	if stub := f.globFirst(f.glob(root, layout.StubDirs...), "libcuda.so"); stub != "" {
		sdk.StubDir = f.parent(stub)
	}
	header := f.globFirst(sdk.IncludeDirs, "cuda_runtime_api.h")
	sdk.Version, sdk.CompilerVersion = f.cudaVersions(root, header)
	sdk.MaxGCC, sdk.MaxClang = hostCompilerLimits(f.read(f.globFirst(sdk.IncludeDirs, "crt/host_config.h")))
	sdk.Identity = f.resolvedFiles(slices.Concat(compilers, f.programs(f.parent(nvcc), "ptxas", "../nvvm/bin/cicc"),
		f.glob(f.parent(nvcc), "nvcc.profile"), []string{header})...)
	if f.globFirst(sdk.IncludeDirs, "cuda_runtime.h", "cuda_runtime_api.h") == "" {
		sdk.Defect, sdk.Lacks = "it has nvcc but not the CUDA runtime's headers (cuda_runtime.h)", "cuda"
	}
	return []sdkInstall{{SDK: sdk}}
}

// isOneOf reports whether a real path is one of the names, and not just where one of them links to.
func (f *finder) isOneOf(resolved string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.join(f.real(f.parent(name)), path.Base(name)) == resolved })
}

// cudaVersions reads the release and nvcc's own number from files and names. Either may be "".
func (f *finder) cudaVersions(root, header string) (release, compiler string) {
	compiler = captureFirst(`"cuda_nvcc"\s*:\s*\{[^}]*"version"\s*:\s*"`+dottedNumber, f.read(f.join(root, "version.json")))
	if record := f.globFirst([]string{root}, "conda-meta/cuda-nvcc-[0-9]*", "conda-meta/cuda-nvcc-tools-[0-9]*", "../../nvidia_cuda_nvcc-*"); record != "" {
		compiler = captureFirst(dottedNumber, path.Base(record))
	}
	if number, err := strconv.Atoi(captureFirst(`#\s*define\s+CUDART_VERSION\s+(\d+)`, f.read(header))); err == nil {
		return fmt.Sprintf("%d.%d", number/1000, number%1000/10), compiler
	}
	for _, text := range []string{
		compiler,
		captureFirst(`"cuda"\s*:\s*\{[^}]*"version"\s*:\s*"`+dottedNumber, f.read(f.join(root, "version.json"))),
		f.read(f.join(root, "version.txt")),
		path.Base(root),
	} {
		if release = captureFirst(`(\d+\.\d+)`, text); release != "" {
			break
		}
	}
	return release, compiler
}

// hostCompilerLimits reads crt/host_config.h. Earlier tests of clang's version there concern other compilers.
func hostCompilerLimits(header string) (gcc, clang int) {
	gcc, _ = strconv.Atoi(captureFirst(`#if __GNUC__ > (\d+)`, header))
	if refused, err := strconv.Atoi(captureFirst(`__clang_major__ >= +(\d+).*\s+#error -- unsupported clang version`, header)); err == nil {
		clang = refused - 1
	}
	return gcc, clang
}

// askNVCC fills in what only nvcc knows: its exact version and its targets.
func (f *finder) askNVCC(ctx context.Context, sdk *SDK) {
	answer := f.ask(ctx, sdk.Compiler, "--version")
	if version := captureFirst(`release \d+\.\d+, V`+dottedNumber, answer.text); version != "" {
		headers := sdk.Version
		sdk.Version, sdk.CompilerVersion = captureFirst(`release (\d+\.\d+)`, answer.text), version
		if sdk.Defect == "" && headers != "" && releaseNumbers(headers)[0] != releaseNumbers(version)[0] {
			sdk.Defect, sdk.Lacks = fmt.Sprintf("its nvcc is from CUDA %s but its headers are from %s", sdk.Version, headers), "cuda"
		}
	}
	if !answer.ok {
		return
	}
	if targets := f.ask(ctx, sdk.Compiler, "--list-gpu-code"); targets.ok {
		for word := range strings.FieldsSeq(targets.text) {
			if arch, err := gpu.ParseArch(word); err == nil && strings.HasPrefix(word, "sm_") {
				sdk.Archs = append(sdk.Archs, arch)
			}
		}
		slices.SortStableFunc(sdk.Archs, func(a, b gpu.Arch) int { return a.Number() - b.Number() })
	}
}

// installsBehindWrapper asks a script or launcher named nvcc where the real one is. A dry run touches no file.
func (f *finder) installsBehindWrapper(ctx context.Context, wrapper string) []sdkInstall {
	here := captureFirst(`(?m)^#\$ _HERE_=(.*?)\r?$`, f.ask(ctx, wrapper, "--dryrun", "-c", "x.cu").text)
	if here == "" {
		return nil
	}
	return slices.Concat(f.installsAbove(f.program(f.join(here, "nvcc")))...)
}
