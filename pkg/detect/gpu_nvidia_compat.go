package detect

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/json"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/ldcache"
	"github.com/gpusetup/gpusetup/internal/base/version"
)

// withCompatLibrary returns driver as programs see it. NVIDIA's forward-compatibility package lets an old kernel module
// serve a newer CUDA, and its container toolkit turns the package on without being asked.
func (h Host) withCompatLibrary(driver Driver) Driver {
	library, pathDir := h.loadedLibcuda()
	// Under WSL the driver is Windows', and no Linux library can stand in for it.
	if library == "" || driver.MaxSDK == "" || h.underWSL() {
		return driver
	}
	number := strings.TrimPrefix(path.Base(library), "libcuda.so.")
	// The package has no NVML. A library with its own is a whole driver, such as an update that awaits a reboot.
	if h.hasEntry(path.Join(path.Dir(library), "libnvidia-ml.so."+number)) {
		return driver
	}
	note := readCompatNote(h.confined(library))
	release := cmp.Or(note.Release, cudaOfDriver(number))
	accepted := len(note.Branches) == 0 || slices.Contains(note.Branches, version.Major(driver.Version))
	// On Jetson the number in the name, such as 1.1, is not a driver's version.
	isOthers := version.Major(number) >= 100 && number != driver.Version
	switch {
	case accepted && version.Less(driver.MaxSDK, release):
		driver.MaxSDK, driver.CompatLibrary = release, library
	case isOthers && (!accepted || version.Less(number, driver.Version)):
		driver.StaleLibrary = library
	default:
		return driver
	}
	driver.LibraryFix = "take " + pathDir + " out of LD_LIBRARY_PATH"
	if pathDir == "" {
		driver.LibraryFix = "remove that library, or its directory's entry in /etc/ld.so.conf.d, and run sudo ldconfig"
	}
	return driver
}

// loadedLibcuda returns the file that the loader takes for libcuda.so.1, with links resolved, or "". pathDir is the
// entry of LD_LIBRARY_PATH that leads to it, or "" if the loader's cache does.
func (h Host) loadedLibcuda() (library, pathDir string) {
	const name = "libcuda.so.1"
	searchPath, _ := h.lookupEnv("LD_LIBRARY_PATH")
	for dir := range strings.SplitSeq(searchPath, ":") {
		if library := h.regularFile(path.Join(dir, name)); library != "" {
			return library, dir
		}
	}
	if cache := h.regularFile(ldcache.File); cache != "" {
		if listed := ldcache.Find(h.path(cache), name); listed != "" {
			return h.regularFile(listed), ""
		}
	}
	return "", ""
}

// regularFile resolves the links in an absolute path. It returns "" unless they lead to a regular file.
func (h Host) regularFile(name string) string {
	if info, err := os.Stat(h.confined(name)); err != nil || !info.Mode().IsRegular() || !path.IsAbs(name) {
		return ""
	}
	file, _ := h.resolveInRoot(name)
	return file
}

// compatNote is what libcuda says of itself. Older libraries say nothing, and Jetson's name no branches.
type compatNote struct {
	Release string `json:"CUDA version"`
	// Branches are those of the kernel modules that it works with.
	Branches []int `json:"driver"`
}

func readCompatNote(library string) compatNote {
	var note compatNote
	file, err := elf.Open(library)
	if err != nil {
		return note
	}
	defer file.Close()
	if section := file.Section(".note.cuda.fwd_compatibility"); section != nil {
		data, _ := io.ReadAll(io.LimitReader(section.Open(), maxFactBytes))
		// The JSON comes after the note's header and its owner's name, and padding follows it.
		if start := bytes.Index(data, []byte(`{"`)); start >= 0 {
			_ = json.NewDecoder(bytes.NewReader(data[start:])).Decode(&note)
		}
	}
	return note
}
