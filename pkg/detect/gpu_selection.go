package detect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// SelectionEnv returns the KEY=VALUE entries to set in env, and the names to unset, so that a child sees the chosen
// GPUs and no others of their vendor. Both are empty when it already does. A GPU that env hides stays hidden,
// so a mask whose effect is unknown (see [GPU.MayBeHiddenBy]) is left as it is.
func (hw Hardware) SelectionEnv(chosen []GPU, env []string) (set, unset []string) {
	if len(chosen) == 0 {
		return nil, nil
	}
	hw = hw.Under(env)
	gpus := hw.usable(chosen[0].Backend)
	var kept []*GPU
	newSlice := false
	for _, want := range chosen {
		i := slices.IndexFunc(gpus, func(g *GPU) bool { return g.Visible && g.sameAs(want) })
		if i < 0 || slices.Contains(kept, gpus[i]) {
			continue
		}
		if gpus[i].Slice == "" && want.Slice != "" {
			gpus[i].Slice, newSlice = want.Slice, true
		}
		kept = append(kept, gpus[i])
	}
	extra := slices.ContainsFunc(gpus, func(g *GPU) bool { return g.Visible && !slices.Contains(kept, g) })
	unknown := slices.ContainsFunc(gpus, func(g *GPU) bool { return g.MayBeHiddenBy != "" })
	switch {
	case unknown || !extra && !newSlice:
		return nil, nil
	case chosen[0].Backend == gpu.CUDA:
		return cudaSelection(gpus, kept), nil
	}
	return hw.hipSelection(gpus, kept, env)
}

func cudaSelection(gpus, kept []*GPU) []string {
	if slices.ContainsFunc(kept, func(g *GPU) bool { return g.UUID == "" }) {
		byIndex := maskEntry(cudaMask, kept, func(g *GPU) string { return strconv.Itoa(slices.Index(gpus, g)) })
		return []string{byIndex, "CUDA_DEVICE_ORDER=PCI_BUS_ID"}
	}
	return []string{maskEntry(cudaMask, kept, func(g *GPU) string { return cmp.Or(g.Slice, g.UUID) })}
}

// hipSelection leaves one mask in force, since a second would count within the first.
func (hw Hardware) hipSelection(gpus, kept []*GPU, env []string) (set, unset []string) {
	position := func(g *GPU) string { return strconv.Itoa(slices.Index(gpus, g)) }
	_, cudaMasked := firstSetting(env, cudaMask)
	var entry string
	var rivals []string
	switch {
	case hw.Windows:
		entry = maskEntry(hipMask, kept, func(g *GPU) string { return strconv.Itoa(g.Index) })
	case cudaMasked && len(hw.usable(gpu.CUDA)) > 0:
		// The CUDA mask must go on hiding NVIDIA's cards, and only HIP's own makes HIP ignore it.
		entry, rivals = maskEntry(hipMask, kept, position), []string{rocrMask}
	default:
		entry, rivals = maskEntry(rocrMask, kept, func(g *GPU) string {
			// Partitions share a UUID, and ROCr refuses one that is not unique.
			if soleUUIDMatch(gpus, g.UUID) == nil {
				return position(g)
			}
			return g.UUID
		}), []string{hipMask, cudaMask}
	}
	for _, name := range rivals {
		if _, ok := firstSetting(env, name); ok {
			unset = append(unset, name)
		}
	}
	return []string{entry}, unset
}

func maskEntry(name string, gpus []*GPU, spell func(*GPU) string) string {
	words := make([]string, len(gpus))
	for i, g := range gpus {
		words[i] = spell(g)
	}
	return name + "=" + cmp.Or(strings.Join(words, ","), "-1")
}
