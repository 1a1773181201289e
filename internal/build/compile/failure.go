package compile

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/build/compilecache"
	"github.com/gpusetup/gpusetup/internal/build/missing"
	"github.com/gpusetup/gpusetup/internal/build/plan"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// diagnoseLog finds the cause of a failed phase in its log.
func diagnoseLog(ctx context.Context, p Plan, phase string, log *phaseLog, cause error) *repair.Failure {
	// Append the error, for causes that cannot be in the log, such as a tool that did not start or a full disk.
	var text io.Reader = strings.NewReader("\n" + errors.Join(cause, log.failed).Error() + "\n")
	if file, err := os.Open(log.path); err == nil {
		defer file.Close()
		text = io.MultiReader(file, text)
	}
	report, _ := p.Job.Toolchain.LogContext().Scan(text, nil)

	failure := problem.New(problem.Build, phase+"-failed", "%s failed: %v", phase, cause).
		WithFix("gpusetup knows no cause for this; start from the first error above")
	failed := &repair.Failure{Problem: failure, Phase: phase}
	others := report.Findings
	if root, known := report.Cause(); known {
		failure.Diagnosis, failed.Root, others = root.Diagnosis, root, others[1:]
		failed.Lasting = root.Blame == diagnose.Project && phase != "prepare" && !proc.Signalled(cause)
		if phase == "prepare" {
			failure.Notes = append(failure.Notes, problem.Note{Label: "ran", Text: cause.Error()})
		}
	}
	if len(report.FirstErrors) > 0 && (failure.Evidence == "" || failed.Root.Blame == diagnose.Project) {
		failure.Evidence = strings.Join(report.FirstErrors, "\n")
	}
	tail := tailOf(log.path)
	if failure.Evidence == "" {
		failure.Evidence = lastLines(tail)
	}
	for _, other := range others {
		needs := lists.Filter(other.Needs, func(need string) bool { return !missing.IsInstalled(need, p.Job) })
		if command := p.Target.Advisor().With(p.Job.Toolchain.SDK).Install(needs...); command != "" {
			other.Fix += "; to install: " + command
		}
		failure.Others = append(failure.Others, withUsersPaths(p, other.Diagnosis))
	}
	failure.Diagnosis, failure.Log = withUsersPaths(p, failure.Diagnosis), log.path
	job := p.Job
	job.Hide = p.Secrets().Hide
	missing.Explain(ctx, failed, job.Support.Real(tail), job, p.Target.PackageSite())
	return failed
}

// tailOf returns the end of a log. A build stops soon after its first error, so that is enough to hold them all.
func tailOf(path string) string {
	const most = 1 << 20
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	_, _ = file.Seek(-most, io.SeekEnd) // it fails for a shorter log, which is then read whole
	data, _ := io.ReadAll(file)
	return strings.ReplaceAll(diagnose.Plain(string(data)), "\r", "")
}

// lastLines is the evidence for a failure in whose log no line looks like an error.
func lastLines(log string) string {
	const most, longest = 10, 200
	lines := lists.Filter(strings.Split(log, "\n"), func(line string) bool { return strings.TrimSpace(line) != "" })
	return strings.Join(lists.Map(lines[max(len(lines)-most, 0):], func(line string) string {
		if len(line) > longest {
			return strings.ToValidUTF8(line[:longest], "") + "…"
		}
		return line
	}), "\n")
}

// configureAgainIfMissing makes the next build configure, if err says that something is missing. An optional search
// that failed would otherwise not be repeated once the package is there.
func (c *Compiler) configureAgainIfMissing(err error) {
	if _, lacking := errors.AsType[*plan.MissingPackages](err); lacking {
		c.area.ConfigureKey = ""
		_ = c.area.Save()
	}
}

// withUsersPaths replaces the aliases and relative paths that the tools were given with the user's own paths.
func withUsersPaths(p Plan, d problem.Diagnosis) problem.Diagnosis {
	for _, text := range []*string{&d.Cause, &d.Fix, &d.Evidence} {
		*text = p.Job.Support.Real(*text)
		if p.cache.Tool == compilecache.Ccache {
			*text = withAbsolutePaths(*text, p.Job.WorkDir)
		}
	}
	return d
}

// withAbsolutePaths resolves the paths that ccache has made relative to the build folder, such as ../../src/a.cpp.
func withAbsolutePaths(text, workDir string) string {
	return regexp.MustCompile(`(^|\s)(\.\./)+[^:\n]+`).ReplaceAllStringFunc(text, func(match string) string {
		start := strings.IndexByte(match, '.')
		if path := filepath.Join(workDir, match[start:]); fsutil.Exists(path) {
			return match[:start] + path
		}
		return match
	})
}
