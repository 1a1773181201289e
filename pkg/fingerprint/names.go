package fingerprint

import (
	"path"
	"path/filepath"
	"strings"
)

// namesVersion must be increased whenever this file classifies a name differently, because saved
// listings cache the results.
const namesVersion = 4

// IsSource reports whether, by its name, a compiler or a build system is likely to read the file.
func IsSource(file string) bool {
	name := filepath.Base(file)
	if isLitter(name) {
		return false
	}
	name = strings.ToLower(name)
	switch name {
	case "cmakelists.txt", "cmakepresets.json", "makefile", "gnumakefile", "kbuild",
		"configure", "meson.build", "meson_options.txt":
		return true
	}
	switch strings.TrimPrefix(path.Ext(name), ".") {
	case "c", "cc", "cp", "cpp", "cxx", "c++", "cppm", "ixx", "m", "mm", "s", "asm",
		"h", "hh", "hp", "hpp", "hxx", "h++", "inc", "inl", "ipp", "tcc", "tpp", "txx", "def",
		"cu", "cuh", "hip", "ptx", "ll", "mlir", "td", "cl", "ispc",
		"f", "for", "f90", "f95", "f03", "f08", "cuf", "rs", "go", "zig",
		"glsl", "hlsl", "wgsl", "slang", "metal", "comp", "vert", "frag", "geom", "tesc", "tese",
		"cmake", "mk", "mak", "make", "in", "am", "ac", "m4", "ld", "lds", "rc",
		"sh", "bash", "bat", "cmd", "ps1", "py", "pyx", "pxd", "pl", "awk",
		"proto", "fbs", "l", "y", "j2", "jinja", "patch":
		return true
	}
	return strings.HasPrefix(name, "makefile.") && !isData(name)
}

// treatmentOf classifies a file by its slash-separated path.
func treatmentOf(key string) treatment {
	folder, name := path.Split(key)
	switch {
	case IsSource(name):
		return track
	case isLitter(name), isData(strings.ToLower(name)), path.Base(folder) == "logs":
		return leaveOut
	}
	return sniff
}

// isLitter reports whether name is a temporary, backup or metadata file of an editor or file manager. Such a name is
// often derived from that of a real file.
func isLitter(name string) bool {
	for _, prefix := range [...]string{".#", "._", ".nfs0", ".fuse_hidden", ".goutputstream-"} {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	switch path.Ext(name) {
	case ".swp", ".swo", ".swn", ".swx", ".kate-swp":
		return true
	}
	return strings.HasSuffix(name, "~") || strings.HasPrefix(name, "#") && strings.HasSuffix(name, "#") ||
		strings.HasSuffix(name, "___jb_tmp___") || strings.HasSuffix(name, "___jb_old___") ||
		name == ".DS_Store" || name == "4913" // Vim's test of whether it may write
}

// isData reports whether a lower-case name is that of plain data. A bare "core" is left to the content check, because
// headers have that name too.
func isData(name string) bool {
	// Rotated logs, library versions, core dumps and split archives end in numbers or a date.
	stem := strings.TrimRight(name, "0123456789.-_")
	if stem == "core" && strings.HasPrefix(name, "core.") {
		return true
	}
	switch stem {
	case "log", "log.txt", "cmakecache.txt", "compile_commands.json", "cmakeuserpresets.json", ".ninja_log":
		return true
	}
	if strings.HasSuffix(name, ".xml") && (strings.Contains(name, "junit") || strings.HasPrefix(name, "test-")) {
		return true // a test report
	}
	extension := path.Ext(stem)
	for _, journal := range [...]string{"-journal", "-wal", "-shm"} {
		extension = strings.TrimSuffix(extension, journal)
	}
	if strings.HasSuffix(strings.TrimSuffix(stem, extension), ".log") {
		return true
	}
	switch strings.TrimPrefix(strings.TrimRight(extension, "0123456789"), ".") {
	case "log", "out", "err", "pid", "sock", "tmp", "bak",
		"gguf", "ggml", "safetensors", "pt", "pth", "ckpt", "onnx", "bin",
		"npy", "npz", "pkl", "tflite", "hdf", "parquet", "arrow",
		"part", "partial", "incomplete", "crdownload", "download", "aria",
		"db", "sqlite", "duckdb", "mdb", "wal", "journal",
		"zip", "tar", "gz", "tgz", "bz", "xz", "zst", "lz", "7z", "rar", "whl", "deb", "rpm", "iso",
		"core", "dmp", "nsys-rep", "ncu-rep",
		"o", "obj", "d", "a", "lib", "so", "dll", "dylib", "exe", "pdb", "pch", "gch", "gcda", "gcno", "pyc",
		"cubin", "fatbin", "hsaco":
		return true
	}
	return false
}

// neverEntered reports whether name is that of a folder that only tools write to.
func neverEntered(name string) bool {
	switch name {
	case ".git", ".hg", ".svn", ".jj", ".gpusetup", "CMakeFiles",
		"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".idea", ".vscode":
		return true
	}
	return false
}
