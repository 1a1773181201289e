package detect

import (
	"testing"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func TestFreeMemory(t *testing.T) {
	const card, query = "0000:03:00.0", "nvidia-smi --query-gpu=memory.free " + smiFormat + " --id="
	pool := pciDevicesDir + card + "/mem_info_"
	h := withSMI().with("/proc/meminfo", "MemTotal: 9999999 kB\nMemAvailable:    2097152 kB\n").
		with(pool+"vram_total", "536870912\n").with(pool+"vram_used", "268435456\n").
		with(pool+"gtt_total", "1073741824\n").with(pool+"gtt_used", "0\n").host(t)
	h.Runner = answering(map[string]string{query + "GPU-1": "0\n", query + "2": "[N/A]\n"})
	for _, c := range []struct {
		g     GPU
		free  int
		known bool
	}{
		{GPU{Backend: gpu.CUDA, UUID: "GPU-1"}, 0, true},
		{GPU{Backend: gpu.CUDA, UUID: "GPU-1", Slices: []string{"MIG-1"}}, 0, false},
		{GPU{Backend: gpu.CUDA, Index: 2}, 0, false},
		{GPU{Backend: gpu.CUDA, Integrated: true}, 2048, true},
		{GPU{Backend: gpu.HIP, PCI: card}, 256, true},
		{GPU{Backend: gpu.HIP, PCI: card, Integrated: true}, 1280, true},
		{GPU{Backend: gpu.HIP}, 0, false},
	} {
		if free, known := h.FreeMemoryMiB(t.Context(), c.g); free != c.free || known != c.known {
			t.Errorf("%+v has %d, %v", c.g, free, known)
		}
	}
}
