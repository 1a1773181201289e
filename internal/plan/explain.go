package plan

import (
	"errors"
	"strings"

	"github.com/gpusetup/gpusetup/internal/toolchain"
)

// Explain adds to a failure to choose the tools what the search could not know: that a pin left it no other choice.
func (p *Planner) Explain(err error) error {
	if lost, ok := errors.AsType[*toolchain.Failure](err); ok && p.Pin != nil {
		lost.Problem = lost.Problem.WithNote("pinned", "%s, in gpusetup.lock", p.Pin.Toolchain())
		lost.Problem.Fix = strings.TrimPrefix(lost.Problem.Fix+"; to choose afresh: "+p.pinCommand(), "; ")
	}
	return err
}
