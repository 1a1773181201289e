package detect

import (
	"context"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func (h Host) Hardware(ctx context.Context, sdks []SDK) Hardware {
	return Hardware{GPUs: []GPU{}, Drivers: []Driver{}}
}
func (hw Hardware) Under(env []string) Hardware                                   { return hw }
func (h Host) HardwareStamp() string                                              { return "" }
func (hw Hardware) Choose(backend gpu.Backend, picks []string) ([]GPU, error)     { return nil, nil }
func (hw Hardware) Best(backends []gpu.Backend) (GPU, bool)                       { return GPU{}, false }
func (hw Hardware) SelectionEnv(chosen []GPU, env []string) (set, unset []string) { return nil, nil }
func (h Host) FreeMemoryMiB(ctx context.Context, g GPU) (int, bool)               { return 0, false }
