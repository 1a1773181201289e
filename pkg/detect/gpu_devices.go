package detect

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// displayDevice is a card as Windows' Device Manager lists it. This information is available even with no driver.
type displayDevice struct {
	// id is the device's instance ID, such as PCI\VEN_1002&DEV_7550&SUBSYS_…
	id   string
	name string
	// service is the driver that runs the card, or "".
	service string
	// problem is Device Manager's error code, or 0.
	problem uint32
}

// pciIDs reads the vendor and the device from an instance ID. Both are 0 for a device that is not on the PCI bus.
func pciIDs(instance string) (vendor, device uint64) {
	_, _ = fmt.Sscanf(strings.ToUpper(instance), `PCI\VEN_%4x&DEV_%4x`, &vendor, &device)
	return vendor, device
}

func (h Host) displayDevices() []displayDevice {
	if !h.liveWindows() {
		return nil
	}
	return presentDisplayDevices()
}

// obstacle returns the cause and the fix if the vendor's driver is not running the card.
func (d displayDevice) obstacle(vendor string) (cause, fix string) {
	const disabled = 22
	switch {
	case d.problem == disabled:
		return "it is disabled", "enable it in Device Manager"
	case d.service == "" || strings.EqualFold(d.service, "BasicDisplay"):
		return "it has no driver from " + vendor, "install " + vendor + "'s driver and reboot"
	case d.problem != 0:
		return fmt.Sprintf("Windows has stopped it with code %d", d.problem),
			"reboot, or install " + vendor + "'s driver again; Device Manager gives the reason"
	}
	return "", ""
}

// amdFromDevices adds to the GPUs that an SDK's tool listed the AMD cards that only Windows lists.
func (s *gpuSurvey) amdFromDevices(listed []GPU) []GPU {
	var cards []GPU
	for _, d := range s.devices {
		if vendor, device := pciIDs(d.id); vendor == pciAMD {
			g := GPU{Name: d.name, Arch: amdArchOf(device), Unconfirmed: true}
			g.Unusable, g.Fix = d.obstacle("AMD")
			cards = append(cards, g)
		}
	}
	// Under a mask the tool leaves out cards that work.
	_, masked := hipLayerMask(s.Env)
	if len(listed) >= len(cards) || masked && len(listed) > 0 {
		return listed
	}
	// The runtime usually counts an integrated GPU first.
	slices.SortStableFunc(cards, func(a, b GPU) int {
		return cmp.Or(trueFirst(a.Unusable == "", b.Unusable == ""),
			trueFirst(onlyIntegrated(a.Arch), onlyIntegrated(b.Arch)))
	})
	gpus := listed
	for _, g := range cards {
		switch {
		case g.Unusable != "":
		case slices.ContainsFunc(listed, func(l GPU) bool { return l.Arch == g.Arch || g.Arch == "" }):
			continue
		case s.askedAMDTool && !masked:
			g.Unusable = "the installed HIP runtime does not list it"
			g.Fix = fmt.Sprintf("update AMD's driver, and install a HIP SDK that supports %s", cmp.Or(g.Arch, "it"))
		case g.Arch == "":
			g.Fix = "install AMD's HIP SDK, which can tell the GPU's architecture"
		}
		g.Index = len(gpus)
		gpus = append(gpus, g)
	}
	return gpus
}

// findIdleNVIDIA adds the NVIDIA cards that nvidia-smi cannot list, because NVIDIA's driver is not running them.
func (s *gpuSurvey) findIdleNVIDIA() {
	for _, d := range s.devices {
		vendor, device := pciIDs(d.id)
		cause, fix := d.obstacle("NVIDIA")
		if vendor != pciNVIDIA || cause == "" {
			continue
		}
		s.found.GPUs = append(s.found.GPUs, GPU{
			Vendor: "nvidia", Backend: gpu.CUDA, Index: len(s.found.GPUs), Arch: nvidiaArchOf(device),
			Name: cmp.Or(d.name, "NVIDIA GPU"), Unusable: cause, Fix: fix, Unconfirmed: true,
		})
	}
}
