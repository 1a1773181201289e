package driver

import (
	"regexp"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/diagnose"
)

// compileError is an error in a compiler's output.
type compileError struct {
	file, message string
	// excerpt holds the lines that follow: the source, and the notes.
	excerpt string
}

func (e compileError) sameAs(other compileError) bool {
	return e.file == other.file && e.message == other.message
}

// readErrors finds the errors in the output of GCC, clang, MSVC or a compiler with EDG's front end.
func readErrors(output, dir string) []compileError {
	const mostErrors, mostExcerpt = 200, 4096
	heading := regexp.MustCompile(`^(\S.*?)(?::\d+(?::\d+)?|\(\d+(?:,\d+)?\)) ?: (?:fatal |catastrophic )?` +
		`(error|warning)[^:]{0,12}: (.*)`)
	quotes := strings.NewReplacer("‘", "'", "’", "'", `"`, "'")
	var errs []compileError
	inError := false
	for line := range strings.Lines(diagnose.Plain(output)) {
		match := heading.FindStringSubmatch(strings.TrimRight(line, "\r\n"))
		switch {
		case len(errs) == mostErrors:
			return errs
		case match != nil && match[2] == "error":
			inError = true
			errs = append(errs, compileError{file: fsutil.Abs(dir, match[1]), message: quotes.Replace(match[3])})
		case match != nil:
			inError = false
		case inError && len(errs[len(errs)-1].excerpt) < mostExcerpt:
			errs[len(errs)-1].excerpt += line
		}
	}
	return errs
}
