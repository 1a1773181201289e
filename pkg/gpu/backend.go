// Package gpu holds backend and architecture values: how people spell them, and which code runs on which card.
package gpu

import (
	"fmt"
	"strings"
)

// Backend is the programming platform that an engine is built for.
type Backend string

// The backends.
const (
	CUDA Backend = "cuda"
	HIP  Backend = "hip"
	CPU  Backend = "cpu"
)

// ParseBackend reads a backend's name in any case, or the name of its vendor or SDK.
func ParseBackend(text string) (Backend, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "cuda", "nvidia":
		return CUDA, nil
	case "hip", "rocm", "amd":
		return HIP, nil
	case "cpu":
		return CPU, nil
	}
	return "", fmt.Errorf("unknown backend %q: the backends are cuda, hip and cpu", text)
}

// SDKName is what the vendor calls the backend's SDK.
func (b Backend) SDKName() string {
	switch b {
	case CUDA:
		return "CUDA"
	case HIP:
		return "ROCm"
	}
	return "CPU"
}
