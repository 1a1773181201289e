package matrix

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/gpusetup/gpusetup/internal/prose"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Outcome is what a cell came to.
type Outcome string

// The outcomes.
const (
	Passed      Outcome = "passed"
	Failed      Outcome = "failed"
	Interrupted Outcome = "interrupted"
)

// Report is the results of a run, in the order of its cells.
type Report struct {
	Cells   []Result
	Seconds float64
}

// Result is what became of one cell.
type Result struct {
	Cell
	Outcome Outcome `json:"outcome"`
	// Used is nil if no toolchain was found.
	Used  *Used `json:"used"`
	Steps int   `json:"steps"`
	// Verified is set once the cell has been built, and its program holds the code that was asked for.
	Verified  bool         `json:"verified"`
	Smoke     record.Smoke `json:"smoke"`
	SmokeNote string       `json:"smoke_note"`
	// Engine is the copy that was tested. It stays until the cell is built again.
	Engine  string `json:"engine"`
	WorkDir string `json:"work_dir"`
	// Seconds includes SmokeSeconds, and the time spent waiting for other cells.
	Seconds      float64        `json:"seconds"`
	SmokeSeconds float64        `json:"smoke_seconds"`
	Failure      *problem.Error `json:"-"`
}

// Used is what a cell was built with and for.
type Used struct {
	Toolchain    string          `json:"toolchain"`
	Archs        []gpu.Arch      `json:"archs"`
	BuildType    string          `json:"build_type"`
	SDK          *record.SDK     `json:"sdk"`
	HostCompiler record.Compiler `json:"host_compiler"`
}

func secondsSince(began time.Time) float64 {
	return float64(time.Since(began).Milliseconds()) / 1000
}

// Err sums up the cells that did not pass. Its kind is that of the one that failed earliest in the flow.
func (r Report) Err() error {
	failed := slices.DeleteFunc(slices.Clone(r.Cells), func(cell Result) bool { return cell.Outcome == Passed })
	if len(failed) == 0 {
		return nil
	}
	sum := problem.New(problem.Check, "matrix-failed", "%d of %s did not pass", len(failed), prose.Count(len(r.Cells), "cell")).
		WithFix("see each cell's own error, and build it again by adding: --cell %s", failed[0].Name)
	for _, cell := range failed {
		if cell.Failure != nil {
			sum.Kind = min(sum.Kind, cell.Failure.Kind)
		}
	}
	return sum
}

// Summary is a line on how a cell ended.
func (r Result) Summary() string {
	switch {
	case r.Failure != nil:
		return oneLine(r.Failure.Cause)
	case r.Outcome != Passed:
		return ""
	case r.Smoke == record.Passed:
		return "smoke test passed " + r.SmokeNote
	}
	return oneLine(fmt.Sprintf("smoke test %s: %s", r.Smoke, r.SmokeNote))
}

// WriteTable writes a row for each cell.
func (r Report) WriteTable(out io.Writer) {
	rows := [][]string{{"CELL", "RESULT", "TOOLCHAIN", "STEPS", "TIME", "DETAIL"}}
	for _, cell := range r.Cells {
		toolchain, steps := "", ""
		if cell.Used != nil {
			toolchain, steps = cell.Used.Toolchain, fmt.Sprint(cell.Steps)
		}
		took := time.Duration(cell.Seconds * float64(time.Second)).Round(100 * time.Millisecond)
		rows = append(rows, []string{cell.Name, string(cell.Outcome), toolchain, steps, took.String(), cell.Summary()})
	}
	writeRows(out, rows)
}

// WriteList writes a row for each cell, with a dash for what is left to the manifest and to detection.
func WriteList(out io.Writer, cells []Cell) {
	rows := [][]string{{"CELL", "BACKEND", "ARCH", "BUILD TYPE", "SDK", "HOST COMPILER"}}
	for _, cell := range cells {
		rows = append(rows, []string{cell.Name, string(cell.Backend), cell.Arch, cell.BuildType, cell.SDK, cell.HostCompiler})
	}
	writeRows(out, rows)
}

func writeRows(out io.Writer, rows [][]string) {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, text := range row {
			row[i] = cmp.Or(oneLine(text), "-")
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	table.Flush()
}

func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
