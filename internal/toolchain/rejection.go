package toolchain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Advisor words the installation of logical packages, such as "g++-13" or "hipblas", for this machine.
type Advisor interface {
	// Install is the command alone, or "" if there is none.
	Install(needs ...string) string
	// Fix is a whole piece of advice.
	Fix(needs ...string) string
}

// Rejection says why a candidate lost.
type Rejection struct {
	problem.Diagnosis
	// Candidate names it for people, and Brief is the cause in a word or two, or "".
	Candidate, Brief string
	Found            string
	// Needs are the logical packages that would mend it.
	Needs []string
	// progress is how far the candidate got. The one that got furthest tells best what is wrong.
	progress int
	// wholeSDK rules out the SDK's other candidates, and wholeMachine those of every SDK.
	wholeSDK, wholeMachine bool
}

// How far a candidate got.
const (
	vetoed = iota
	paired
	probed
	ran
)

func reject(id, format string, args ...any) *Rejection {
	return &Rejection{Diagnosis: problem.Diagnosis{ID: id, Cause: fmt.Sprintf(format, args...)}}
}

func (r *Rejection) fix(format string, args ...any) *Rejection {
	r.Fix = fmt.Sprintf(format, args...)
	return r
}

func (r *Rejection) found(format string, args ...any) *Rejection {
	r.Found = fmt.Sprintf(format, args...)
	return r
}

func (r Rejection) String() string { return r.Candidate + ": " + r.Cause }

// Failure is the error of a search in which every candidate lost.
type Failure struct {
	Problem *problem.Error
	// Needs are the logical packages whose installation would let the best candidate through.
	Needs []string
}

func (f *Failure) Error() string { return f.Problem.Error() }
func (f *Failure) Unwrap() error { return f.Problem }

// failure words the rejection of the best candidate that got furthest, and lists the others.
func (s *Search) failure(rejections []Rejection) *Failure {
	const mostTried = 8
	chief := slices.MaxFunc(rejections, func(a, b Rejection) int { return cmp.Compare(a.progress, b.progress) })
	failure := &problem.Error{Kind: problem.Toolchain, Diagnosis: chief.Diagnosis}
	if chief.Found != "" {
		failure = failure.WithNote("found", "%s", chief.Found)
	}
	if len(rejections) > 1 || chief.progress >= probed {
		var tried []string
		for _, other := range rejections {
			if other.Cause == chief.Cause {
				other.Brief = cmp.Or(other.Brief, "as above")
			}
			// A clang that is left to choose comes to a GCC that was tried by name.
			if line := other.Candidate + ": " + cmp.Or(other.Brief, other.Cause); len(tried) < mostTried && !slices.Contains(tried, line) {
				tried, failure = append(tried, line), failure.WithNote("tried", "%s", line)
			}
		}
	}
	if failure.Fix == "" && len(chief.Needs) > 0 {
		failure.Fix = s.Advisor.Fix(chief.Needs...)
	}
	if s.HostNamed && chief.progress > vetoed {
		failure.Fix = strings.TrimPrefix(failure.Fix+"; or name another --host-compiler, or none", "; or ")
	}
	return &Failure{failure, chief.Needs}
}
