package doctor

import (
	"context"
	"io"
	"os"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/diagnose"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Explain reads the log at path, or stdin for "-". A log that breaks off is explained as far as it goes.
// profile names the packages, and is "" for that of the log's machine.
func Explain(ctx context.Context, path string, stdin io.Reader, env proc.Env, profile string) (diagnose.Report, error) {
	advisorFor, err := advisorsForLogs(ctx, env, profile)
	if err != nil {
		return diagnose.Report{}, err
	}
	unreadable := func(err error) *problem.Error {
		return problem.New(problem.Usage, "file-unreadable", "%v", err).WithFix("name a log file, or - to read stdin")
	}
	log := stdin
	if path != "-" {
		if fsutil.IsDir(path) {
			return diagnose.Report{}, problem.New(problem.Usage, "file-unreadable", "%s is a directory", path).
				WithFix("name a log file, or audit a CMake build directory with `gpusetup doctor`")
		}
		file, err := os.Open(path)
		if err != nil {
			return diagnose.Report{}, unreadable(err)
		}
		defer file.Close()
		log = file
	}
	report, err := diagnose.ScanStream(ctx, log, advisorFor)
	if err != nil && len(report.Findings)+len(report.FirstErrors) == 0 {
		return report, unreadable(err)
	}
	return report, nil
}
