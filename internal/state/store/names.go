package store

import (
	"regexp"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// LogsName is the folder of logs in every work area.
const LogsName = "logs"

// areaNames lists all that gpusetup makes in a work area. Clean removes these and nothing else. A folder is removed
// with its contents.
func areaNames() []string {
	return []string{
		"build", "cache", "sources", "inputs", "history.json", ClangdName,
		"logs/prepare.log", "logs/configure.log", "logs/compile.log", "logs/smoke.log", "logs/load.log",
		"logs/warnings.log", "logs/trace.json",
		// These two show that the folder is a work area, so they go last.
		probeLogName, notesName,
	}
}

const (
	probeLogName = LogsName + "/probe.log"
	notesName    = "notes.json"
)

// areaPattern matches the name of the work area of a build, a listing or a matrix cell, without the
// "+variant" suffix.
func areaPattern() *regexp.Regexp {
	names := lists.Map(backends.Names(), func(name gpu.Backend) string { return string(name) })
	const kinds = `release|relwithdebinfo|minsizerel|debug|targets|matrix-[0-9a-f]{10}`
	return regexp.MustCompile(`^(` + strings.Join(names, "|") + `)-(` + kinds + `)$`)
}

// cachedPattern matches the files in the probes and support folders that gpusetup names by a hash.
func cachedPattern() *regexp.Regexp {
	return regexp.MustCompile(`^(make-)?[0-9a-f]{16}(\.json|\.answer|-\w+(\.o|\.obj|\.exe)?)$`)
}

// isTemporary reports whether name is a temporary file, which a killed gpusetup may have left half written.
func isTemporary(name string) bool { return strings.HasSuffix(name, fsutil.TempSuffix) }

// isTemporaryOf is like isTemporary, but also matches the temporary file of a snapshot that is saved under the name
// final.
func isTemporaryOf(final, name string) bool {
	rest, ours := strings.CutPrefix(name, final+".")
	number, temporary := strings.CutSuffix(rest, ".tmp")
	return isTemporary(name) || ours && temporary && strings.Trim(number, "0123456789") == ""
}
