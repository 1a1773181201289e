package detect

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

const amdContainerFix = "start the container with --device /dev/kfd --device /dev/dri; " +
	"outside a container, use a kernel with CONFIG_HSA_AMD"

func (s *gpuSurvey) findAMD(ctx context.Context) {
	nodes := s.kfdNodes()
	gpus := s.amdFromKFD(nodes)
	lacksArch := func(g GPU) bool { return g.Arch == "" && g.Unusable == "" }
	if len(nodes) == 0 {
		gpus = s.amdFromDevices(s.amdFromTools(ctx))
	} else if slices.ContainsFunc(gpus, lacksArch) {
		// The tools list the usable GPUs in the order of their nodes.
		for i, listed := range s.amdFromTools(ctx) {
			if i < len(gpus) && lacksArch(gpus[i]) {
				gpus[i].Arch = listed.Arch
			}
		}
	}
	known := len(gpus) > 0
	for _, card := range s.cards {
		listed := slices.ContainsFunc(gpus, func(g GPU) bool { return g.PCI == card.address })
		// If KFD lists some GPUs but omits a card that is bound to amdgpu, that card belongs to another job.
		if card.vendor == pciAMD && !listed && (card.driver != "amdgpu" || !known) {
			gpus = append(gpus, s.amdOnBusAlone(card, len(gpus)))
		}
	}
	for _, g := range gpus {
		g.Vendor, g.Backend, g.Integrated = "amd", gpu.HIP, g.Integrated || onlyIntegrated(g.Arch)
		g.Name = cmp.Or(g.Name, "AMD "+cmp.Or(string(g.Arch), "GPU"))
		s.found.GPUs = append(s.found.GPUs, g)
	}
	if version := s.amdgpuVersion(); len(nodes) > 0 && version != "" {
		s.found.Drivers = append(s.found.Drivers, Driver{Backend: gpu.HIP, Version: version})
	}
}

// amdOnBusAlone describes a card that is on the PCI bus but that the compute driver, KFD, does not list.
func (h Host) amdOnBusAlone(card pciCard, index int) GPU {
	g := GPU{Index: index, Arch: amdArchOf(card.device), PCI: card.address}
	byID := fmt.Sprintf("AMD GPU %04x:%04x", card.vendor, card.device)
	g.Name = cmp.Or(h.amdProductName(card.address, card.device), byID)
	g.Unusable, g.Fix = card.driverObstacle("amdgpu",
		"sudo modprobe amdgpu; a new GPU can need a newer kernel and firmware")
	if g.Unusable == "" {
		h.checkAMDDevices(&g, kfdDevice)
	}
	if g.Unusable == "" {
		g.Unusable = "the compute driver, KFD, does not offer it to this process"
		g.Fix = "in a container or batch job, ask for the GPU; otherwise sudo dmesg | grep -i kfd gives the reason"
	}
	return g
}

// amdgpuVersion returns the version of AMD's separately installed module. The kernel's own amdgpu module has no
// version, so for that one it returns the kernel's release.
func (h Host) amdgpuVersion() string {
	return cmp.Or(h.fact("/sys/module/amdgpu/version"), h.fact("/proc/sys/kernel/osrelease"))
}

// amdProductName looks a card up in libdrm's list, whose lines read "740F, 02, AMD Instinct MI210".
func (h Host) amdProductName(address string, device uint64) string {
	revision := h.fact(pciDevicesDir + address + "/revision")
	if revision == "" {
		return ""
	}
	for line := range strings.Lines(h.fact("/usr/share/libdrm/amdgpu.ids")) {
		cells := strings.SplitN(line, ",", 3)
		if len(cells) == 3 && hexNumber(cells[0]) == device && hexNumber(cells[1]) == hexNumber(revision) {
			return strings.TrimSpace(cells[2])
		}
	}
	return ""
}

// checkAMDDevices marks a GPU as unusable if one of its device files is missing or may not be opened.
func (h Host) checkAMDDevices(g *GPU, devices ...string) {
	for _, device := range devices {
		g.Unusable, g.Fix = h.deviceObstacle(amdContainerFix, device)
		if h.accessTo(device) == deviceDenied {
			g.UnusableID = "kfd-permission"
		}
		if g.Unusable != "" {
			return
		}
	}
}
