package devicecode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func (m match) reason(card gpu.Arch) string {
	runs := fmt.Sprintf("%s runs on %s", Name(m.code), card)
	switch {
	case m.fit == afterDeviceLink:
		return runs + " after a device link"
	case m.fit == compiledAtLoad && m.code.Kind == gpu.PTX:
		return runs + " once the driver has compiled it"
	case m.fit == compiledAtLoad:
		return runs + " once the HIP runtime has compiled it"
	}
	return runs
}

// Name returns the usual name for code, such as "sm_90 SASS" or "compute_75 PTX".
func Name(code gpu.Code) string {
	switch code.Kind {
	case gpu.SASS:
		return string(code.Arch) + " SASS"
	case gpu.PTX:
		return "compute_" + code.Arch.Bare() + " PTX"
	case gpu.LTO:
		return string(code.Arch) + " intermediate code"
	case gpu.Kpack:
		return string(code.Arch) + " code from a .kpack file"
	}
	return string(code.Arch) + " code"
}

func otherVendor(units []Unit, card gpu.Arch) string {
	code := distinctCode(units)
	vendor := "AMD"
	if slices.ContainsFunc(code, func(c gpu.Code) bool { return c.Backend == gpu.CUDA }) {
		vendor = "NVIDIA"
	}
	return fmt.Sprintf("it holds code for %s GPUs only (%s), not for %s", vendor, archList(code), card)
}

// whyNot explains why the failing units do not run on the card, using the code that comes closest to running.
func (m machine) whyNot(failing []Unit) string {
	for _, unit := range failing {
		if unit.missingKpack != "" {
			return fmt.Sprintf("its kernels belong in %q, and no such file holds them", unit.missingKpack)
		}
		for _, part := range append([]Unit{unit}, unit.linkedFrom...) {
			for _, code := range part.Code {
				if code.Kind == gpu.PTX && code.RunsOn(m.card) && m.driverTooOld(part) {
					return fmt.Sprintf("%s is newer than the driver: it needs CUDA %s, and the driver supports %s",
						Name(code), part.ptxNeeds, m.driver)
				}
			}
		}
	}
	code := distinctCode(failing)
	for _, c := range code {
		if reason := m.sameProcessorMiss(c); reason != "" {
			return reason
		}
	}
	if !slices.ContainsFunc(code, func(c gpu.Code) bool { return c.Kind != gpu.Kpack }) {
		return fmt.Sprintf("the installed .kpack files hold code for %s, not for %s", archList(code), m.card)
	}
	if m.card.Backend() == gpu.CUDA {
		return m.nearestCUDAMiss(code)
	}
	return fmt.Sprintf("the code is for %s, not for %s", archList(code), m.card)
}

func (m machine) sameProcessorMiss(code gpu.Code) string {
	switch {
	case code.Kind == gpu.LTO && onceLinked(code).RunsOn(m.card):
		return Name(code) + " still needs a device link"
	case code.Backend != gpu.HIP || !onceLinked(code).RunsOn(m.card.Processor()):
		return ""
	}
	for _, feature := range strings.Split(string(m.card), ":")[1:] {
		if !onceLinked(code).RunsOn(m.card.Processor() + gpu.Arch(":"+feature)) {
			name := strings.TrimRight(feature, "+-")
			needs, has := "on", "off"
			if strings.HasSuffix(feature, "+") {
				needs, has = has, needs
			}
			return fmt.Sprintf("%s needs %s %s, and the GPU has it %s", Name(code), name, needs, has)
		}
	}
	return ""
}

// nearestCUDAMiss explains why the newest code that is not newer than the card does not run on it. code must be sorted.
func (m machine) nearestCUDAMiss(code []gpu.Code) string {
	built := fmt.Sprintf("the code is for %s", archList(code))
	for _, c := range slices.Backward(code) {
		switch {
		case c.Backend != gpu.CUDA || c.Arch.Number() > m.card.Number():
			continue
		case strings.HasSuffix(string(c.Arch), "a"):
			return fmt.Sprintf("%s, and %s runs only on %s", built, c.Arch, c.Arch.Processor())
		case c.Arch.Number()/10 == m.card.Number()/10:
			return fmt.Sprintf("%s, and a Jetson shares no machine code with other GPUs, so it does not run on %s",
				built, m.card)
		case strings.HasSuffix(string(c.Arch), "f"):
			return fmt.Sprintf("%s, and %s runs only on GPUs of compute capability %d.x",
				built, c.Arch, c.Arch.Number()/10)
		}
		return fmt.Sprintf("%s, and %s runs only on GPUs of compute capability %d.x, with no PTX for %s",
			built, Name(c), c.Arch.Number()/10, m.card)
	}
	return fmt.Sprintf("%s, and %s is an older GPU", built, m.card)
}

// archList names the architectures of code, which must be sorted.
func archList(code []gpu.Code) string {
	archs := make([]gpu.Arch, len(code))
	for i, c := range code {
		archs[i] = c.Arch
	}
	return gpu.Join(slices.Compact(archs))
}
