package detect

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	pciDevicesDir = "/sys/bus/pci/devices/"
	pciNVIDIA     = 0x10de
	pciAMD        = 0x1002
)

// pciCard is a GPU as the PCI bus lists it. This information is available even with no driver.
type pciCard struct {
	address        string
	vendor, device uint64
	// driver is the kernel module that the card is bound to, or "".
	driver string
}

func (h Host) pciCards() []pciCard {
	const displayClass, acceleratorClass = 0x03, 0x12
	var cards []pciCard
	for _, address := range h.entryNames(pciDevicesDir) {
		dir := pciDevicesDir + address
		vendor := hexNumber(h.fact(dir + "/vendor"))
		if vendor != pciNVIDIA && vendor != pciAMD {
			continue
		}
		if class := hexNumber(h.fact(dir+"/class")) >> 16; class != displayClass && class != acceleratorClass {
			continue
		}
		card := pciCard{address: address, vendor: vendor, device: hexNumber(h.fact(dir + "/device"))}
		if target, err := os.Readlink(filepath.Join(h.confined(dir), "driver")); err == nil {
			card.driver = filepath.Base(target)
		} else {
			// Some ways of capturing a tree lose its links, but uevent names the driver too.
			_, rest, _ := strings.Cut("\n"+h.fact(dir+"/uevent"), "\nDRIVER=")
			card.driver, _, _ = strings.Cut(rest, "\n")
		}
		cards = append(cards, card)
	}
	return cards
}

// driverObstacle returns the cause and the fix if the card is not bound to the wanted kernel module. install is the fix
// for a missing or wrong driver.
func (c pciCard) driverObstacle(wanted, install string) (cause, fix string) {
	switch c.driver {
	case wanted:
		return "", ""
	case "":
		return "no driver is loaded for it", install
	case "vfio-pci", "pci-stub":
		return c.driver + " holds it for a virtual machine",
			"build inside that machine, or bind the GPU to the " + wanted + " driver"
	}
	return fmt.Sprintf("its driver is %s, and it needs %s", c.driver, wanted), install
}

// hexNumber reads a number with or without 0x. Anything else is 0.
func hexNumber(text string) uint64 {
	number, _ := strconv.ParseUint(strings.TrimPrefix(strings.TrimSpace(text), "0x"), 16, 64)
	return number
}

// decimalCount reads a count. Anything else, such as "[N/A]", is 0.
func decimalCount(text string) int {
	number, err := strconv.ParseUint(strings.TrimSpace(text), 10, 31)
	if err != nil {
		return 0
	}
	return int(number)
}
