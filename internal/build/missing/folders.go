package missing

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/machine/packages"
	"github.com/gpusetup/gpusetup/internal/machine/packages/table"
)

// repairFor returns the repair that points the build at a lack which is in fact installed. It is zero for any other.
// Projects often assume the vendor's own layout, or another distro's.
func (e *examination) repairFor(lack table.Lack, entry table.Entry) diagnose.Repair {
	sdk := e.site.SDK
	includeDirs := e.includeDirsFor(entry)
	switch {
	case lack.Kind == table.Header:
		// The compiler has already looked in /usr/include, and naming it would break the C++ library's #include_next.
		if dir := holder(includeDirs, lack.Name); dir != "" && dir != "/usr/include" {
			flags := []string{"-isystem", dir}
			return diagnose.Repair{GPUFlags: flags, CXXFlags: flags, Summary: "added the include directory " + dir}
		}
	case entry.SDK == "", sdk.Root == "/usr":
	case lack.Kind == table.Library:
		return e.libraryRepair(lack)
	case len(entry.Headers) > 0 && holder(includeDirs, entry.Headers[0]) != "" && lack.Kind != table.Module:
		roots := lists.AppendNew([]string{sdk.Root}, lists.Map(sdk.IncludeDirs, filepath.Dir)...)
		return diagnose.Repair{
			Defines: map[string]string{"CMAKE_PREFIX_PATH": strings.Join(roots, ";")},
			Summary: "added the SDK's directories to CMAKE_PREFIX_PATH",
		}
	}
	return diagnose.Repair{}
}

// includeDirsFor lists the folders in which an entry's headers are if it is installed.
func (e *examination) includeDirsFor(entry table.Entry) []string {
	var dirs []string
	if sdk := e.site.SDK; entry.SDK != "" {
		return withFolders(append(slices.Clip(sdk.IncludeDirs), filepath.Join(sdk.Root, "include")), entry.Folders)
	}
	if prefix := packages.ProjectPrefix(e.site.Env, e.site.Project); prefix != "" {
		dirs = append(dirs, filepath.Join(prefix, "include"))
	}
	if !e.site.HostIsCondas() {
		dirs = append(dirs, "/usr/include")
	}
	return withFolders(dirs, entry.Folders)
}

// isInstalled reports whether a library's first header is there.
func (e *examination) isInstalled(entry table.Entry) bool {
	if entry.SDK != "" || len(entry.Headers) == 0 {
		return false
	}
	return slices.ContainsFunc(e.includeDirsFor(entry), func(dir string) bool {
		return fsutil.Exists(filepath.Join(dir, entry.Headers[0]))
	})
}

func (e *examination) libraryRepair(lack table.Lack) diagnose.Repair {
	sdk := e.site.SDK
	dirs := slices.Concat(sdk.LibraryDirs, []string{sdk.StubDir, filepath.Join(sdk.Root, "lib")})
	dir := holder(dirs, e.job.LibraryFiles(lack.Name)...)
	if dir == "" {
		return diagnose.Repair{}
	}
	flags := []string{"-L" + dir}
	switch {
	case e.job.Toolchain.Windows:
		flags = nil // only find_library reports a lack there, and MSVC's linker knows neither flag
	case dir != sdk.StubDir: // a stub must never be loaded
		flags = append(flags, "-Wl,-rpath,"+dir)
	}
	return diagnose.Repair{
		LinkFlags: flags, Defines: map[string]string{"CMAKE_LIBRARY_PATH": dir},
		Summary: "added the library directory " + dir,
	}
}

// withFolders adds to dirs their subfolders that match the globs.
func withFolders(dirs, globs []string) []string {
	all := slices.Clone(dirs)
	for _, dir := range dirs {
		for _, glob := range globs {
			matches, _ := fs.Glob(os.DirFS(dir), glob)
			all = append(all, lists.Map(matches, func(match string) string { return filepath.Join(dir, match) })...)
		}
	}
	return all
}

// holder returns the first folder that has one of the files, or "".
func holder(dirs []string, files ...string) string {
	for _, dir := range dirs {
		has := func(file string) bool { return fsutil.IsFile(filepath.Join(dir, file)) }
		if dir != "" && slices.ContainsFunc(files, has) {
			return dir
		}
	}
	return ""
}
