package hip

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/version"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// Veto implements backend.Backend.
func (Backend) Veto(s *backend.Site, sdk detect.SDK) *backend.Rejection {
	for _, arch := range s.Archs {
		// Skip the check if the SDK lists no architectures, since newer device libraries have no file for each
		// processor. Skip it for generic targets too, which came after that change.
		if len(sdk.Archs) > 0 && arch.Number() != 0 && !slices.Contains(sdk.Archs, arch.Processor()) {
			return backend.Reject("gpu-newer-than-toolkit", "%s does not know %s", backend.SDKName(sdk), arch).
				WithFound("%s has device libraries for %s", sdk.Root, gpu.Join(sdk.Archs)).
				WithFix("install a ROCm that supports %s and name it with --sdk if it is not found, or correct --arch",
					arch.Processor())
		}
	}
	return nil
}

// Candidates implements backend.Backend.
func (Backend) Candidates(s *backend.Site, sdk detect.SDK) []backend.Candidate {
	if strings.EqualFold(filepath.Ext(sdk.Compiler), ".exe") {
		return windowsCandidates(s, sdk)
	}
	var candidates []backend.Candidate
	for _, gcc := range gccInstalls(s) {
		for _, host := range hostsFor(s, sdk, gcc) {
			for _, bitcode := range sdk.BitcodeDirs {
				next := backend.Candidate{Toolchain: assemble(s, sdk, host, gcc, bitcode)}
				if gcc.Dir != "" && !gcc.HasHeaders {
					next.Refused = lacksHeaders(gcc)
				}
				candidates = append(candidates, next)
			}
		}
	}
	return candidates
}

func assemble(
	s *backend.Site, sdk detect.SDK, host detect.Compiler, gcc detect.GCCInstall, bitcode string,
) backend.Toolchain {
	t := s.Pair(Backend{}, sdk, host)
	t.CMake.Minimum, t.ResponseFiles, t.Wrapper = "3.21", true, wrapper(s, t)
	t.GCCInstall, t.BitcodeDir = gcc, bitcode
	plain := s.Support.Plain
	llvm := regexp.MustCompile(`/llvm-\d+/`).FindString(bitcode)
	if !strings.Contains(fsutil.RealPath(sdk.Compiler), llvm) {
		t.OtherCompiler = backend.CompilerName(ownClang(sdk))
	}

	flags := []string{"--rocm-path=" + t.Root, "--rocm-device-lib-path=" + plain(bitcode)}
	// clang puts the SDK's headers last, after those of a HIP that the distro installed.
	if !t.Windows && len(sdk.IncludeDirs) > 0 && sdk.Root != "/usr" && fsutil.Exists("/usr/include/hip/hip_runtime.h") {
		flags = append(flags, "-isystem"+plain(sdk.IncludeDirs[0]))
	}
	t.Flags = slices.Concat(flags, runtimeFlags(s, t), gccFlags(s, gcc, sdk.CompilerVersion), t.Flags)
	t.DirectFlags = t.Flags
	if host.Family == "clang" {
		t.CXXFlags = append(gccFlags(s, gcc, host.Version), t.CXXFlags...)
	}

	t.Variables["HIP_PLATFORM"], t.Variables["HIP_DEVICE_LIB_PATH"] = "amd", plain(bitcode)
	// With ROCM_PATH=/usr, Debian's hipcc assumes AMD's folder layout and then finds nothing.
	if sdk.Root != "/usr" {
		t.Variables["ROCM_PATH"], t.Variables["HIP_PATH"] = t.Root, t.Root
		t.SearchPaths["CMAKE_PREFIX_PATH"] = []string{t.Root}
	}
	// hipcc and the FindHIP module would otherwise guess this folder, and may find another clang than the probed one.
	clangDir := filepath.Dir(sdk.Compiler)
	if sdk.Root == "/usr" {
		clangDir = filepath.Dir(fsutil.RealPath(sdk.Compiler)) // /usr/bin has it under a versioned name only
	}
	t.Variables["HIP_CLANG_PATH"] = plain(clangDir)
	t.CMake.Defaults = map[string]string{"HIP_CLANG_PATH": plain(clangDir)}
	t.HostRuntimeFlags = []string{"-D__HIP_PLATFORM_AMD__"}
	if sdk.Root != "/usr" && len(sdk.IncludeDirs) > 0 {
		t.HostRuntimeFlags = append(t.HostRuntimeFlags, "-isystem"+plain(sdk.IncludeDirs[0]))
	}
	cmakeRoot := t.Root
	usual := filepath.Join(sdk.Root, "lib", "cmake", "hip-lang")
	if dir := sdk.HIPLangDir; dir != "" && filepath.Clean(dir) != usual && !fsutil.Exists(usual) {
		// CMake before 3.28 looks for hip-lang under <root>/lib/cmake alone.
		config := fmt.Sprintf("include([==[%s/hip-lang-config.cmake]==])\n", plain(dir))
		cmakeRoot = s.Support.File("lib/cmake/hip-lang/hip-lang-config.cmake", config)
		t.SearchPaths["CMAKE_PREFIX_PATH"] = append(t.SearchPaths["CMAKE_PREFIX_PATH"], plain(filepath.Dir(dir)))
	}
	t.CMake.Define("CMAKE_HIP_COMPILER", t.Compiler)
	t.CMake.Define("CMAKE_HIP_COMPILER_ROCM_ROOT", cmakeRoot)
	t.CMake.Define("CMAKE_HIP_PLATFORM", "amd")
	return t
}

// runtimeFlags lead clang to a distro's HIP runtime. From release 23, clang links <root>/lib/libamdhip64.so by its full
// path, so it gets a folder of links that has this layout.
func runtimeFlags(s *backend.Site, t backend.Toolchain) []string {
	hasRuntime := func(dir string) bool { return fsutil.Exists(filepath.Join(dir, "libamdhip64.so")) }
	i := slices.IndexFunc(t.SDK.LibraryDirs, hasRuntime)
	if i < 0 || version.Major(t.SDK.CompilerVersion) < 23 || hasRuntime(filepath.Join(t.SDK.Root, "lib")) {
		return nil
	}
	return []string{"--hip-path=" + s.Support.Links(map[string]string{
		"lib/libamdhip64.so": filepath.Join(t.SDK.LibraryDirs[i], "libamdhip64.so"),
		"include":            filepath.Join(t.SDK.Root, "include"),
		"share/hip":          filepath.Join(t.SDK.Root, "share", "hip"),
	})}
}

// hostsFor lists the compilers whose objects can link against gcc's C++ library.
func hostsFor(s *backend.Site, sdk detect.SDK, gcc detect.GCCInstall) []detect.Compiler {
	hosts, fixed := s.Hosts()
	if fixed {
		return hosts
	}
	own := ownClang(sdk)
	if s.Profile.SDKCompilerAsHost {
		return []detect.Compiler{own}
	}
	hosts = lists.Filter(hosts, func(host detect.Compiler) bool {
		return host.Path != own.Path && !hasOwnSysroot(host) &&
			(sameRelease(host, gcc) || host.Default && (host.Family != "gcc" || gcc.Dir == ""))
	})
	return append(hosts, own)
}

// hasOwnSysroot reports whether host is one of conda's compilers. CMake passes their C library to clang's link step,
// which cannot use it.
func hasOwnSysroot(host detect.Compiler) bool {
	resolved, _ := filepath.EvalSymlinks(host.Path)
	return strings.Contains(filepath.Base(resolved), "-conda-")
}

// ownClang returns the SDK's clang as a host compiler.
func ownClang(sdk detect.SDK) detect.Compiler {
	dir, name := filepath.Split(sdk.Compiler)
	own := detect.Compiler{Family: "clang", Version: sdk.CompilerVersion, Path: sdk.Compiler}
	if c := dir + strings.Replace(name, "clang++", "clang", 1); fsutil.Exists(c) {
		own.C = c
	}
	return own
}

// ProbeCommands implements backend.Backend.
func (Backend) ProbeCommands(t backend.Toolchain, std int) (compileKernel, link []string) {
	clang := append([]string{t.Compiler}, t.Flags...)
	compileKernel = slices.Concat(clang, t.ArchFlags(), []string{backend.StandardFlag(std), "-x", "hip"})
	for _, dir := range t.PlainLibraryDirs {
		clang = append(clang, "-L"+dir)
	}
	// Link as CMake and hipcc do: clang looks for the HIP runtime by itself, and takes its own builtins.
	link = slices.Concat(clang, t.ArchFlags(), []string{"--hip-link", "-lamdhip64"})
	if !t.Windows && !version.Less(t.SDK.Version, "5.7") {
		link = append(link, "--rtlib=compiler-rt", "-unwindlib=libgcc")
	}
	return compileKernel, link
}

// ExplainProbe implements backend.Backend.
func (Backend) ExplainProbe(t backend.Toolchain, rejection *backend.Rejection) {
	if slices.ContainsFunc(t.Archs, isSPIRV) && strings.Contains(rejection.Evidence, "unable to execute command") {
		rejection.ID, rejection.Brief = "sdk-incomplete", "no llvm-spirv"
		rejection.Cause = fmt.Sprintf("%s cannot make SPIR-V: its clang finds no llvm-spirv", backend.SDKName(t.SDK))
		rejection.Fix = fmt.Sprintf("install llvm-spirv for LLVM %d, or give --arch the GPU's own architecture",
			version.Major(t.SDK.CompilerVersion))
		return
	}
	// The probe's source is known to be correct, so an error inside libstdc++ means that clang cannot compile it.
	first, _, _ := strings.Cut(rejection.Evidence, "\n")
	libstdcxx := regexp.MustCompile(`/include/(?:c\+\+/|g\+\+-v)(\d+)|/(\d+)[\d.]*/include/c\+\+/`)
	header := libstdcxx.FindStringSubmatch(first)
	if header == nil {
		return
	}
	gcc, clang := version.Major(header[1]+header[2]), version.Major(t.SDK.CompilerVersion)
	rejection.ID, rejection.Fix = "libstdcxx-too-new", ""
	rejection.Cause = fmt.Sprintf("clang %d of %s cannot compile the C++ library of GCC %d",
		clang, backend.SDKName(t.SDK), gcc)
	// clang N is about as old as GCC N-3: clang 15 goes with GCC 12, and clang 17 with GCC 14.
	rejection.Needs = []string{fmt.Sprintf("g++-%d", min(gcc-1, max(clang-3, 9)))}
	rejection.Brief = "fails in libstdc++"
}

// ArchFlags implements backend.Backend.
func (Backend) ArchFlags(arch gpu.Arch) []string { return []string{"--offload-arch=" + string(arch)} }
