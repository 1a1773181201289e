package cmakebuild

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// redo makes the build tool write these outputs again. One in the user's tree is not deleted for that.
func (s *System) redo(outputs []string) error {
	var shared []string
	for _, output := range outputs {
		if !fsutil.Inside(output, s.job.WorkDir) {
			shared = append(shared, output)
		} else if info, err := os.Lstat(output); err == nil && !info.IsDir() {
			if err := os.Remove(output); err != nil {
				return err
			}
		}
	}
	if s.ninja && len(shared) > 0 {
		return s.dropFromNinjaLog(shared)
	}
	for _, output := range shared {
		_ = buildsys.Age(output)
	}
	return nil
}

// dropFromNinjaLog is needed because for a custom command Ninja believes its log, and not the output's time.
func (s *System) dropFromNinjaLog(outputs []string) error {
	path := s.ninjaLogFile()
	log, _ := os.ReadFile(path)
	var kept strings.Builder
	for line := range strings.Lines(string(log)) {
		if entry, ok := parseLogEntry(line); !ok || !slices.Contains(outputs, s.real(entry.output)) {
			kept.WriteString(line)
		}
	}
	if kept.Len() == len(log) {
		return nil
	}
	return fsutil.WriteFile(path, []byte(kept.String()))
}

func (s *System) sharedOutputsFile() string {
	return filepath.Join(s.job.WorkDir, "gpusetup-outputs.json")
}

// noteSharedOutputs records the outputs that lie outside the build folder, where another build can overwrite them.
func (s *System) noteSharedOutputs(outputs map[string]bool) {
	stamps := s.sharedOutputs()
	for output := range outputs {
		if !fsutil.Inside(output, s.job.WorkDir) {
			stamps[output] = stampOf(output)
		}
	}
	if data, err := json.Marshal(stamps); err == nil && len(stamps) > 0 {
		_ = fsutil.WriteFile(s.sharedOutputsFile(), data)
	}
}

func (s *System) sharedOutputs() map[string]string {
	stamps := map[string]string{}
	data, _ := os.ReadFile(s.sharedOutputsFile())
	_ = json.Unmarshal(data, &stamps)
	return stamps
}

// overwrittenOutputs lists the outputs that are no longer as this build folder left them. By their time they would pass for new.
func (s *System) overwrittenOutputs() []string {
	var overwritten []string
	for output, stamp := range s.sharedOutputs() {
		if stampOf(output) != stamp {
			overwritten = append(overwritten, output)
		}
	}
	return overwritten
}

func stampOf(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fsutil.Stamp(info)
}
