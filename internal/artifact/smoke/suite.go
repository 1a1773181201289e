package smoke

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/base/secrets"
	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Suite is a build's tests, and where they run.
type Suite struct {
	Tests []Test
	// Dropped names the tests that --target left out.
	Dropped []string
	Env     proc.Env
	// GPUs counts the cards that are visible with Env. Absence says why the tests that need a GPU cannot run, or is "".
	GPUs    int
	Absence string
	// TooFull returns an explanation if a test failed because the GPU's memory is full, and otherwise "".
	TooFull func(ctx context.Context, outOfMemory bool) string
	Advisor diagnose.Advisor
	// LogFile and Echo both receive the tests' output.
	LogFile string
	Echo    io.Writer
	// Secrets are hidden in LogFile and Echo.
	Secrets secrets.List
}

// Outcome is a suite's result, with a note that completes "smoke test passed …".
type Outcome struct {
	Result record.Smoke
	Note   string
}

// NotAsked is the outcome of a build that was told not to run its tests. They run before it is next used.
func NotAsked() Outcome { return Outcome{record.Skipped, "left for later"} }

// String describes the outcome for the user.
func (o Outcome) String() string {
	if o.Result == record.Passed {
		return "smoke test passed " + o.Note
	}
	return fmt.Sprintf("smoke test %s: %s", o.Result, o.Note)
}

// IDRequired is the id of the error for smoke tests that were required but did not run.
const IDRequired = "smoke-required"

// Require returns an IDRequired error unless the tests passed.
func (o Outcome) Require() error {
	if o.Result == record.Passed {
		return nil
	}
	return problem.New(problem.Check, IDRequired, "the smoke test is required, but did not run: %s", o.Note).
		WithFix("run this where a GPU is free and the manifest has a `smoke` test, or leave out --require-smoke")
}

// OutcomeOf returns the outcome that is stored in a build's record.
func OutcomeOf(r record.Record) Outcome { return Outcome{r.Smoke, r.SmokeNote} }

// Run runs the tests one at a time, since processes that share a GPU can fault. If a test fails, Run returns both a
// Failed outcome and an error.
func (s Suite) Run(ctx context.Context) (Outcome, error) {
	if len(s.Tests) == 0 && len(s.Dropped) > 0 {
		return Outcome{record.Skipped, "--target may leave out what it needs"}, nil
	}
	if len(s.Tests) == 0 {
		return Outcome{record.Skipped, "the project defines none"}, nil
	}
	if err := os.MkdirAll(filepath.Dir(s.LogFile), 0o777); err != nil {
		return Outcome{}, err
	}
	log, err := os.Create(s.LogFile)
	if err != nil {
		return Outcome{}, err
	}
	defer log.Close()

	outcome := Outcome{record.Passed, s.where()}
	for _, test := range s.Tests {
		if test.NeedsGPU && s.Absence != "" {
			outcome = Outcome{record.Skipped, s.Absence}
			continue
		}
		fmt.Fprintf(log, "$ %s\n", s.Secrets.Hide(shell.Join(test.Argv)))
		start, _ := log.Seek(0, io.SeekCurrent)
		output := s.Secrets.Writer(io.MultiWriter(log, s.Echo))
		err := test.Run(ctx, s.Env, output)
		output.Flush()
		s.Secrets.HideInProblem(err)
		failure, failed := errors.AsType[*problem.Error](err)
		if !failed {
			if err != nil {
				return Outcome{}, err
			}
			continue
		}
		report, _ := diagnose.Context{Env: s.Env}.Scan(io.NewSectionReader(log, start, 1<<62), s.Advisor)
		if why := s.TooFull(ctx, isOutOfMemory(report)); why != "" && test.NeedsGPU {
			outcome = Outcome{record.Pending, why}
			continue
		}
		failure.Log = s.LogFile
		return Outcome{record.Failed, failure.Cause}, explain(failure, report)
	}
	return outcome, nil
}

func (s Suite) where() string {
	if s.GPUs == 0 {
		return "on the CPU"
	}
	return "on " + prose.Count(s.GPUs, "GPU")
}

// explain adds the report's findings to failure. If the first is a cause outside the engine, such as the driver, it
// becomes the main diagnosis, ahead of the failed test.
func explain(failure *problem.Error, report diagnose.Report) error {
	for i, finding := range report.Findings {
		if i > 0 || finding.Blame == diagnose.Project || finding.Warning {
			failure.Others = append(failure.Others, finding.Diagnosis)
			continue
		}
		failure.Notes = append([]problem.Note{{Label: "failed", Text: failure.Cause}}, failure.Notes...)
		failure.Diagnosis, failure.Others = finding.Diagnosis, []problem.Diagnosis{failure.Diagnosis}
	}
	return failure
}

// RanOutOfMemory reports whether a program's output says that the GPU had no memory for it.
func RanOutOfMemory(output io.Reader) bool {
	report, _ := diagnose.Scan(output, nil)
	return isOutOfMemory(report)
}

func isOutOfMemory(report diagnose.Report) bool {
	return slices.ContainsFunc(report.Findings, func(finding diagnose.Finding) bool {
		return finding.ID == "gpu-out-of-memory"
	})
}
