package detect

import (
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/blake3"
)

// HardwareStamp returns a text that changes when a card, a driver or the access to a card does,
// so that an earlier answer of Hardware can be kept until then. It starts no process and wakes no GPU.
// For that reason it misses an NVIDIA card that is replaced by the same model in the same slot.
func (h Host) HardwareStamp() string {
	var facts strings.Builder
	stampFile(&facts, "nvidia-smi", h.nvidiaSMI())
	if h.liveWindows() {
		h.stampWindows(&facts)
	} else {
		h.stampBus(&facts)
		h.stampNVIDIA(&facts)
		h.stampAMD(&facts)
	}
	sum := blake3.Sum256([]byte(facts.String()))
	return hex.EncodeToString(sum[:16])
}

// stampFile leaves out the inode and the change time, which differ with each start of a container.
func stampFile(w io.Writer, label, path string) {
	if info, err := os.Stat(path); err == nil {
		fmt.Fprintln(w, label, info.Size(), info.ModTime().UnixNano())
	}
}

func (h Host) stampWindows(w io.Writer) {
	fmt.Fprintln(w, windowsDisplayDrivers())
	stampFile(w, "nvcuda", filepath.Join(h.system32Dir(), "nvcuda.dll"))
	amd := false
	for _, name := range []string{"amdhip64.dll", "amdhip64_6.dll", "amdhip64_7.dll"} {
		library := filepath.Join(h.system32Dir(), name)
		stampFile(w, name, library)
		amd = amd || h.hasEntry(library)
	}
	// Here AMD's tools cannot look past the mask, so another mask can reveal a card.
	if mask, ok := hipLayerMask(h.Env); ok && amd {
		fmt.Fprintln(w, mask)
	}
}

// stampBus reads only the devices that a GPU driver holds, because a server has hundreds of others.
func (h Host) stampBus(w io.Writer) {
	// A cluster's nodes are alike but for their UUIDs, and share the folder where a stamp is kept.
	fmt.Fprintln(w, h.fact("/etc/machine-id"), h.fact(deviceTreeModels))
	fmt.Fprintln(w, h.entryNames(pciDevicesDir))
	for _, driver := range []string{"nvidia", "amdgpu", "nouveau", "vfio-pci"} {
		for _, name := range h.entryNames("/sys/bus/pci/drivers/" + driver) {
			if strings.Contains(name, ":") {
				fmt.Fprintln(w, driver, name, h.fact(pciDevicesDir+name+"/device"), h.fact(pciDevicesDir+name+"/subsystem_device"))
			}
		}
	}
	if access := h.accessTo(wslDevice); access != deviceMissing {
		fmt.Fprintln(w, "wsl", access)
		stampFile(w, "wsl drivers", h.confined("/usr/lib/wsl/drivers"))
	}
}

// stampNVIDIA stays out of each card's "information" file: reading that wakes the card.
func (h Host) stampNVIDIA(w io.Writer) {
	cards := h.entryNames(nvidiaProcDir + "gpus")
	fmt.Fprintln(w, "nvidia", h.nvidiaModuleVersion(), cards)
	if len(cards) > 0 {
		for _, card := range h.entryNames(nvidiaProcDir + "capabilities") {
			if instances := h.entryNames(nvidiaProcDir + "capabilities/" + card + "/mig"); len(instances) > 0 {
				fmt.Fprintln(w, card, instances)
			}
		}
	}
	var usable []string
	if h.nvidiaDevicesComeOnDemand() && len(cards) > 0 {
		usable = []string{nvidiaControl}
		for minor := range cards {
			usable = append(usable, "/dev/nvidia"+strconv.Itoa(minor))
		}
	} else if h.hasEntry(nvidiaControl) {
		usable = slices.DeleteFunc(append(h.nvidiaDeviceFiles(), nvidiaControl), func(device string) bool {
			return h.accessTo(device) != deviceUsable
		})
	}
	slices.Sort(usable)
	fmt.Fprintln(w, usable)
	// In a sandbox the driver's library can be the only sign of its version.
	for _, dir := range []string{
		"/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu", "/usr/lib/aarch64-linux-gnu/tegra", "/usr/lib64", "/usr/lib",
		"/usr/local/nvidia/lib64", "/run/opengl-driver/lib", wslDriverDir,
	} {
		stampFile(w, dir, h.confined(dir+"/libcuda.so.1"))
	}
}

// stampAMD picks from each node's properties, since some of them differ from boot to boot.
func (h Host) stampAMD(w io.Writer) {
	fmt.Fprintln(w, "amd", h.accessTo(kfdDevice))
	nodes := h.kfdNodes()
	if len(nodes) > 0 {
		fmt.Fprintln(w, h.amdgpuVersion())
	}
	for _, node := range nodes {
		fmt.Fprintln(w, node.dir)
		if !node.isGPU() {
			continue
		}
		for _, key := range []string{"gfx_target_version", "device_id", "unique_id", "domain", "location_id", "simd_count"} {
			fmt.Fprintln(w, node.properties[key])
		}
		for _, device := range node.devices() {
			fmt.Fprintln(w, h.accessTo(device))
		}
	}
}
