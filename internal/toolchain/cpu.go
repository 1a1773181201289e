package toolchain

import (
	"github.com/gpusetup/gpusetup/pkg/cmake"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// cpu is the vendor of a build with a host compiler alone.
type cpu struct{}

func (cpu) veto(*Search, detect.SDK) *Rejection { return nil }

func (cpu) candidates(s *Search, sdk detect.SDK) []candidate {
	hosts, _ := s.hosts()
	candidates := make([]candidate, len(hosts))
	for i, host := range hosts {
		candidates[i].Toolchain = s.pair(sdk, host)
	}
	return candidates
}

func (cpu) defines(Toolchain) []cmake.Define      { return nil }
func (cpu) suitsCMake(Toolchain, string) bool     { return true }
func (cpu) archFlags(gpu.Arch) []string           { return nil }
func (cpu) compileKernel(Toolchain, int) []string { return nil }
func (cpu) link(t Toolchain) []string             { return append([]string{t.CXX}, t.CXXFlags...) }
