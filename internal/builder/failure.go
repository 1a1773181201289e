package builder

import (
	"errors"
	"io"
	"os"
	"strings"

	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Failure is a failed phase, with what its log says.
type Failure struct {
	Problem *problem.Error
	// Lasting is set for a failure that will come again until an input changes.
	Lasting bool
	// Needs are the logical packages that would fix it.
	Needs []string

	phase    string
	findings []diagnose.Finding
}

func (f *Failure) Error() string { return f.Problem.Error() }
func (f *Failure) Unwrap() error { return f.Problem }

// lasting marks a verdict on the project itself.
func lasting(err error) error {
	if known, ok := errors.AsType[*problem.Error](err); ok {
		return &Failure{Problem: known, Lasting: true, findings: []diagnose.Finding{{Blame: diagnose.Project}}}
	}
	return err
}

func (b *Builder) diagnose(phase string, log *phaseLog, cause error) error {
	// The error comes last, for what the log could not take: a tool that did not start, a disk with no room.
	sources := []io.Reader{strings.NewReader("\n" + errors.Join(cause, log.failed).Error() + "\n")}
	if file, err := os.Open(log.path); err == nil {
		defer file.Close()
		sources = []io.Reader{file, sources[0]}
	}
	report, _ := diagnose.Scan(io.MultiReader(sources...), b.Planner.Advisor())
	firstErrors := strings.Join(report.FirstErrors, "\n")

	failed := &Failure{phase: phase, findings: report.Findings}
	failed.Problem = problem.New(problem.Build, phase+"-failed", "%s failed: %v", phase, cause).
		WithFix("read the log; this failure is not one that gpusetup knows")
	failed.Problem.Evidence = firstErrors
	for i, finding := range report.Findings {
		if i > 0 {
			failed.Problem.Others = append(failed.Problem.Others, b.withRealPaths(finding.Diagnosis))
			continue
		}
		failed.Problem.Diagnosis, failed.Needs = finding.Diagnosis, finding.Needs
		if finding.Blame == diagnose.Project && firstErrors != "" {
			failed.Problem.Evidence = firstErrors
		}
		failed.Lasting = finding.Blame == diagnose.Project && phase != "prepare" && !proc.Signalled(cause)
		if phase == "prepare" {
			failed.Problem.Notes = append(failed.Problem.Notes, problem.Note{Label: "ran", Text: cause.Error()})
		}
	}
	failed.Problem.Diagnosis, failed.Problem.Log = b.withRealPaths(failed.Problem.Diagnosis), log.path
	return failed
}

func (b *Builder) withRealPaths(d problem.Diagnosis) problem.Diagnosis {
	unalias := b.Planner.Support.Real
	d.Cause, d.Fix, d.Evidence = unalias(d.Cause), unalias(d.Fix), unalias(d.Evidence)
	return d
}

// Explain gives a cause and a fix to an error of gpusetup's own file operations, such as on a full disk.
func Explain(err error) error {
	if _, known := errors.AsType[*problem.Error](err); known {
		return err
	}
	failure := problem.From(err, problem.Build).WithFix("correct the cause, and build again")
	if report, _ := diagnose.Scan(strings.NewReader("error: "+err.Error()), nil); len(report.Findings) > 0 {
		failure.Diagnosis = report.Findings[0].Diagnosis
	}
	return failure
}
