package hip

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// checkRocBLAS checks that rocBLAS has kernels for each GPU, going by its file names. Without them an engine builds,
// but crashes at its first matrix multiplication.
func checkRocBLAS(c *backend.Checkup) {
	wanted := c.Archs(gpu.HIP)
	severity := backend.Problem
	for _, sdk := range c.SDKs(gpu.HIP) {
		covered, installed := rocBLASArchs(c, sdk)
		if !installed {
			continue
		}
		for _, arch := range slices.DeleteFunc(slices.Clone(wanted), isSPIRV) {
			covers := func(own gpu.Arch) bool { return gpu.Covers(own.Code(), arch.Processor()) }
			if slices.ContainsFunc(covered, covers) {
				c.Pass("the rocBLAS of %s has kernels for %s", backend.Located(sdk), arch)
				continue
			}
			evidence := backend.Located(sdk) + " has no rocblas/library directory"
			if len(covered) > 0 {
				evidence = backend.Located(sdk) + " has them for " + gpu.Join(covered)
			}
			values := map[string]string{"gfx": string(arch.Processor())}
			c.Report(gpu.HIP, severity, c.Known("rocblas-no-kernels", evidence, values))
		}
		severity = backend.Warning // a build uses the first SDK, so the others matter less
	}
}

func rocBLASArchs(c *backend.Checkup, sdk detect.SDK) (archs []gpu.Arch, installed bool) {
	var names []string
	for _, dir := range append(slices.Clone(sdk.LibraryDirs), filepath.Join(sdk.Root, "bin")) {
		installed = installed || len(c.StartingWith(dir, "librocblas.so")) > 0 || c.Exists(dir, "rocblas.dll")
		// Debian adds a folder for the version: rocblas/VERSION/library.
		for _, holder := range append(c.StartingWith(dir, "rocblas/"), "rocblas") {
			names = append(names, c.StartingWith(filepath.Join(dir, holder, "library"), "")...)
		}
	}
	for _, pack := range c.StartingWith(sdk.Root, ".kpack/") {
		if strings.Contains(pack, "blas") {
			names = append(names, pack)
		}
	}
	installed = installed || len(names) > 0
	if dir := c.Env.Get("ROCBLAS_TENSILE_LIBPATH"); dir != "" {
		names = c.StartingWith(dir, "")
	}
	pattern := regexp.MustCompile(`gfx\d+(?:-\d)?-generic|gfx[0-9a-f]+(?:-strict)?`)
	for _, name := range names {
		if arch, err := gpu.ParseArch(pattern.FindString(name)); err == nil && !slices.Contains(archs, arch) {
			archs = append(archs, arch)
		}
	}
	slices.Sort(archs)
	return archs, installed
}
