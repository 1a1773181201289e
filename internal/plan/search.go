package plan

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gpusetup/gpusetup/internal/manifest"
	"github.com/gpusetup/gpusetup/internal/smoke"
	"github.com/gpusetup/gpusetup/internal/toolchain"
)

// Search returns the search for this build's toolchain. With onGPU, the probe is also run on the GPUs, if there are any.
func (p *Planner) Search(log io.Writer, onGPU bool) *toolchain.Search {
	target := p.Target
	search := &toolchain.Search{
		Project: p.Project.Dir, Backend: target.Backend, Archs: target.Archs,
		Software: p.Machine.Software, Profile: p.Machine.Profile.For(string(target.Backend)), HostNamed: p.Order.HostCompiler != "",
		Settings: p.settings, Driver: target.Cards.Driver(),
		Env: p.Env, Support: p.Support, Advisor: p.Advisor(), CacheDir: p.probeCache(), Log: log,
	}
	if onGPU && len(target.Cards.InUse) > 0 {
		search.Trial = &toolchain.Trial{
			Env: target.Cards.Show(p.Env).WithAll(search.Profile.Env),
			Key: fmt.Sprint(target.Cards.InUse, search.Driver),
			TooFull: func(ctx context.Context, output string) string {
				return target.Cards.TooFull(ctx, p.Env, smoke.RanOutOfMemory(strings.NewReader(output)))
			},
		}
	}
	return search
}

func (p *Planner) settings(sdkRelease string) (manifest.Settings, error) {
	situation := p.Target.Situation
	situation.SDK = sdkRelease
	settings, _, err := p.Engine.Settings(situation)
	return settings, err
}

// probeCache is the state folder's, unless the user shares one among checkouts.
func (p *Planner) probeCache() string {
	if shared := p.Env.Get("GPUSETUP_PROBE_CACHE"); filepath.IsAbs(shared) {
		return shared
	}
	return p.Project.Store.ProbeDir()
}
