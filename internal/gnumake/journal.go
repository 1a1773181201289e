package gnumake

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// journalVariable names the folder in which shims record their calls, a file for each process.
const journalVariable = "GPUSETUP_MAKE_JOURNAL"

func (s *System) journalDir() string { return filepath.Join(s.job.WorkDir, "journal") }

func (s *System) readJournal() []call {
	var calls []call
	files, _ := os.ReadDir(s.journalDir())
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(s.journalDir(), file.Name()))
		info, err := file.Info()
		if err != nil {
			continue
		}
		// A record is the number of words, the folder, and the words of the command.
		for fields := strings.Split(s.job.Support.Real(string(data)), "\x00"); ; {
			count, err := strconv.Atoi(fields[0])
			if err != nil || count < 1 || len(fields) < count+3 {
				break
			}
			calls = append(calls, call{s.asGiven(fields[1]), fields[2 : count+2], info.ModTime()})
			fields = fields[count+2:]
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return a.ended.Compare(b.ended) })
	return calls
}

// asGiven undoes the resolving of links in the source folder's path.
func (s *System) asGiven(dir string) string {
	if resolved, err := filepath.EvalSymlinks(s.job.Source); err == nil {
		if rel, inside := fsutil.Below(resolved, dir); inside {
			return filepath.Join(s.job.Source, rel)
		}
	}
	return dir
}
