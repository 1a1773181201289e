package messages

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// How much is shown. The log has the rest.
const (
	mostWarnings    = 10
	mostReportLines = 200
	longestWarning  = 300
)

// Compile is one command that has printed something. Its paths are absolute.
type Compile struct {
	Dir string
	// Source is "" for a link.
	Source, Output string
	Printed        string
}

// Summary collects the messages of one build.
type Summary struct {
	project string
	// generated holds the files that builds write or download.
	generated []string
	reader    reader

	seen map[warning]bool
	own  []warning
	// others counts the warnings about files that are not the project's own.
	others int
	// reports has a text for each compile. reportLines counts their lines, with those that were left out.
	reports     []string
	reportLines int
}

// NewSummary returns an empty summary. Files in the generated folders do not count as the project's own.
func NewSummary(project string, generated ...string) *Summary {
	return &Summary{project: project, generated: generated, reader: newReader(), seen: map[warning]bool{}}
}

// Add takes in what a command printed. A warning that an earlier command gave, as for a shared header, is ignored.
func (s *Summary) Add(c Compile) {
	warnings, report := s.reader.read(c.Printed)
	for _, traced := range warnings {
		w := s.locate(traced, c.Dir)
		if s.seen[w] {
			continue
		}
		s.seen[w] = true
		w.file = cmp.Or(w.file, c.Source)
		// An SDK's CMake package puts compile flags on link lines, and clang warns of each.
		isFlagUnused := strings.HasSuffix(w.text, "[-Wunused-command-line-argument]")
		if w.file == "" && !isFlagUnused || s.isOwn(w.file) {
			s.own = append(s.own, w)
		} else {
			s.others++
		}
	}
	if shown := report[:min(len(report), max(0, mostReportLines-s.reportLines))]; len(shown) > 0 {
		text := strings.ReplaceAll(strings.Join(shown, "\n  "), s.project+string(filepath.Separator), "")
		if len(shown) < len(report) {
			text += "\n  …"
		}
		name := cmp.Or(s.shorten(c.Source), filepath.Base(c.Output))
		s.reports = append(s.reports, "compiler output for "+name+":\n  "+text)
	}
	s.reportLines += len(report)
}

// locate makes a warning's path absolute. If the project's own code has led to a warning in a library's template, it
// moves the warning to that code.
func (s *Summary) locate(traced tracedWarning, dir string) warning {
	w := traced.warning
	if w.file == "" {
		return w
	}
	w.file = fsutil.Abs(dir, w.file)
	for _, caller := range traced.callers {
		if file := fsutil.Abs(dir, caller.file); !s.isOwn(w.file) && s.isOwn(file) {
			return warning{place{file, caller.line}, "in " + filepath.Base(w.file) + ":" + w.line + ": " + w.text}
		}
	}
	return w
}

// isOwn reports whether a file is the project's, and not a library's that the project keeps a copy of.
func (s *Summary) isOwn(file string) bool {
	if !fsutil.Inside(file, s.project) || fsutil.Inside(file, s.generated...) {
		return false
	}
	vendored := []string{"thirdparty", "3rdparty", "extern", "external", "externals", "vendor", "vendored", "deps"}
	plain := strings.NewReplacer("_", "", "-", "")
	for dir := filepath.Dir(file); len(dir) > len(s.project); dir = filepath.Dir(dir) {
		name := plain.Replace(strings.ToLower(filepath.Base(dir)))
		if slices.Contains(vendored, name) || fsutil.Exists(filepath.Join(dir, ".git")) {
			return false
		}
	}
	return true
}

func (s *Summary) shorten(path string) string {
	if path == "" {
		return ""
	}
	return fsutil.Shorten(s.project, path)
}

// Show reports the summary. log is the file that has every message in full.
func (s *Summary) Show(report progress.Func, log string) {
	for _, text := range s.reports {
		report.Say(progress.Note, "%s", text)
	}
	// Unused names are the commonest warnings and the least harmful, and must not crowd out the others.
	isMinor := func(w warning) bool {
		return strings.Contains(w.text, "[-Wunused") || strings.Contains(w.text, " but never ")
	}
	ranked := append(slices.DeleteFunc(slices.Clone(s.own), isMinor), lists.Filter(s.own, isMinor)...)
	shown := ranked[:min(len(ranked), mostWarnings)]
	for _, w := range shown {
		where := strings.TrimSuffix(s.shorten(w.file)+":"+w.line, ":")
		report.Say(progress.Warning, "%s", strings.TrimPrefix(where+": "+cut(w.text), ": "))
	}
	var rest []string
	if more := len(s.own) - len(shown); more > 0 {
		rest = append(rest, prose.Count(more, "more warning"))
	}
	if s.others > 0 {
		rest = append(rest, prose.Count(s.others, "warning")+" in dependencies or generated files")
	}
	if more := s.reportLines - mostReportLines; more > 0 {
		rest = append(rest, prose.Count(more, "more line")+" of compiler output")
	}
	switch {
	case len(rest) > 0:
		report.Say(progress.Note, "%s: see %s", prose.List(rest), s.shorten(log))
	case len(shown) > 0:
		report.Say(progress.Note, "the warnings in full: %s", s.shorten(log))
	}
}

// cut shortens a warning that names a long template type.
func cut(text string) string {
	if short := fmt.Sprintf("%.*s", longestWarning, text); short != text {
		return short + "…"
	}
	return text
}
