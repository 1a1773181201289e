package cmakebuild

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// readScript is "" for an input of configure that is not CMake code.
func readScript(file string) string {
	if filepath.Base(file) != "CMakeLists.txt" && filepath.Ext(file) != ".cmake" {
		return ""
	}
	text, _ := os.ReadFile(file)
	return string(text)
}

// filesReadBy finds what file(READ), include(OPTIONAL) and their kin name plainly, since CMake keeps no record of those.
// It lists a missing file too, whose appearance is a change.
func filesReadBy(scripts []string, source string) []string {
	reads := regexp.MustCompile(`(?i)\b(file\s*\(\s*(?:READ|STRINGS|MD5|SHA\w+|SIZE|COPY_FILE)\s|include\s*\(|EXISTS\s)\s*(?:"([^"]+)"|([^\s)]+))`)
	folder := regexp.MustCompile(`^\$\{\w+_(?:SOURCE|LIST)_DIR\}/`)
	var files []string
	for _, script := range scripts {
		for _, call := range reads.FindAllStringSubmatch(readScript(script), -1) {
			name := folder.ReplaceAllString(call[2]+call[3], "")
			// That a model exists is no reason to hash it.
			if strings.Contains(name, "$") || !strings.HasPrefix(strings.ToLower(call[1]), "file") && !fingerprint.IsSource(name) {
				continue
			}
			for _, dir := range []string{filepath.Dir(script), source} {
				if info, err := os.Stat(fsutil.Abs(dir, name)); err != nil || info.Mode().IsRegular() {
					files = append(files, fsutil.Abs(dir, name))
				}
			}
		}
	}
	return files
}

// mayReadAtConfigure covers a compiled file that configure reads as well, such as a version header.
// CMake keeps no record of file(READ) or of what a check compiles, and a variable may hide the name.
func mayReadAtConfigure(configured []string, changed changeSet) bool {
	reads := regexp.MustCompile(`(?i)\bfile\s*\(\s*(?:READ|STRINGS|MD5|SHA\w+|COPY\w*)\s[^)]*|\bexecute_process\s*\([^)]*`)
	checks := regexp.MustCompile(`(?i)\bcheck_\w+\s*\(`)
	for _, file := range configured {
		script := readScript(file)
		for path := range changed.paths {
			named := strings.Contains(script, filepath.Base(path))
			if named && (strings.Contains(script, "try_") || !buildsys.IsTranslationUnit(path) && checks.MatchString(script)) {
				return true
			}
		}
		for _, call := range reads.FindAllString(script, -1) {
			for path := range changed.paths {
				if strings.Contains(call, filepath.Base(path)) || !buildsys.IsTranslationUnit(path) && strings.Contains(call, "${") {
					return true
				}
			}
		}
	}
	return false
}
