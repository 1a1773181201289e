package cmakebuild

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// appendCompilerChecks copies CMake's record of a compiler that it could not identify into log.
// The console shows only a symptom of that failure, and the record is about to be reset.
func (s *System) appendCompilerChecks(log io.Writer) {
	identities, _ := os.ReadDir(filepath.Join(s.job.WorkDir, "CMakeFiles", s.cmake.Version))
	unidentified := false
	for _, entry := range identities {
		name := entry.Name()
		if language, ok := strings.CutPrefix(name, "CompilerId"); ok {
			text, _ := os.ReadFile(filepath.Join(s.job.WorkDir, "CMakeFiles", s.cmake.Version, "CMake"+language+"Compiler.cmake"))
			unidentified = unidentified || len(text) == 0 || strings.Contains(string(text), "set(CMAKE_"+language+`_COMPILER_ID "")`)
		}
	}
	if !unidentified {
		return
	}
	for _, name := range []string{"CMakeConfigureLog.yaml", "CMakeError.log"} {
		if file, err := os.Open(filepath.Join(s.job.WorkDir, "CMakeFiles", name)); err == nil {
			fmt.Fprintf(log, "\n==> %s <==\n", name)
			_, _ = io.Copy(log, file)
			file.Close()
		}
	}
}
