package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/buildsys"
)

// Run is a command that the driver has run.
type Run struct {
	Dir string `json:"dir"`
	// Argv is the command as it really ran, without any launcher.
	Argv []string `json:"argv,omitempty"`
	// Fallback is the other command that was tried, if both failed.
	Fallback []string `json:"fallback,omitempty"`
	// Source and Output are absolute, or "".
	Source  string        `json:"source,omitempty"`
	Output  string        `json:"output,omitempty"`
	Changes []Change      `json:"changes,omitempty"`
	Failed  bool          `json:"failed,omitempty"`
	Start   time.Time     `json:"start"`
	Took    time.Duration `json:"ns"`
	// Peak is the memory of its largest process, in bytes.
	Peak int64 `json:"peak,omitempty"`

	// entry is the journal's file. It holds a line of JSON, and then what the command printed.
	entry      string
	hasPrinted bool
}

// Printed returns the warnings and reports of a command that succeeded. It needs the journal to be there still.
// They are read only on request, since those of a whole build can be too large to hold.
func (r Run) Printed() string {
	if !r.hasPrinted {
		return ""
	}
	data, _ := os.ReadFile(r.entry)
	_, printed, _ := bytes.Cut(data, []byte("\n"))
	return string(printed)
}

// End is when the command was over.
func (r Run) End() time.Time { return r.Start.Add(r.Took) }

// IsCheck reports whether the command was one of CMake's tests of a compiler.
func (r Run) IsCheck() bool { return command{dir: r.Dir}.isCheck() }

// JournalDir is the folder in which a build folder's commands are recorded, a file for each.
func JournalDir(workDir string) string { return filepath.Join(workDir, "gpusetup-journal") }

func record(journal string, run Run, printed []byte) error {
	data, err := json.Marshal(run)
	if err == nil {
		err = os.MkdirAll(journal, 0o777)
	}
	if err != nil {
		return err
	}
	entry := filepath.Join(journal, fmt.Sprint(os.Getpid(), "-", run.Start.UnixNano()))
	return os.WriteFile(entry, slices.Concat(data, []byte("\n"), printed), 0o600)
}

// ReadJournal lists the commands in a job's journal, in the order in which they ended. Their paths are the real ones.
func ReadJournal(job buildsys.Job) []Run {
	var runs []Run
	files, _ := os.ReadDir(JournalDir(job.WorkDir))
	for _, file := range files {
		run := Run{entry: filepath.Join(JournalDir(job.WorkDir), file.Name())}
		data, _ := os.ReadFile(run.entry)
		data, printed, _ := bytes.Cut(data, []byte("\n"))
		run.hasPrinted = len(printed) > 0
		// A kill can leave a file half written.
		if err := json.Unmarshal(data, &run); err != nil || len(run.Argv) == 0 {
			continue
		}
		run.Source, run.Output = job.Support.Real(run.Source), job.Support.Real(run.Output)
		run.Argv = lists.Map(run.Argv, job.Support.Real)
		runs = append(runs, run)
	}
	slices.SortStableFunc(runs, func(a, b Run) int { return a.End().Compare(b.End()) })
	return runs
}
