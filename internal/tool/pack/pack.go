// Package pack adds builds to a folder of prebuilt engines, in the formats of package prebuilt.
package pack

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/base/version"
	"github.com/gpusetup/gpusetup/internal/build/prebuilt"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/internal/pipeline"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/internal/state/portable"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// Add packs a build, and signs the folder's index again. The SDK's libraries go with it if withRuntime is set.
func (f Folder) Add(ctx context.Context, s pipeline.Shipment, withRuntime bool) (prebuilt.Entry, error) {
	f.Progress.Say(progress.Started, "pack")
	keys, err := listedKeys(s.Project.Project)
	if err != nil {
		return prebuilt.Entry{}, err
	}
	if err := os.MkdirAll(f.Dir, 0o777); err != nil {
		return prebuilt.Entry{}, unwritable(err)
	}
	defer fsutil.RemoveEmpty(f.Dir)
	unlock, err := fsutil.Lock(ctx, f.Dir, func() { f.Progress.Say(progress.Note, "waiting for another pack") })
	if err != nil {
		return prebuilt.Entry{}, err
	}
	defer unlock()
	index, err := f.readIndex(keys)
	if err != nil {
		return prebuilt.Entry{}, err
	}
	entry, err := packer{f, s, index, withRuntime}.entry(ctx)
	if err != nil {
		return entry, err
	}

	isReplaced := func(old prebuilt.Entry) bool {
		return purposeOf(old) == purposeOf(entry)
	}
	replaced := lists.Filter(index.Entries, isReplaced)
	index.Entries = append(slices.DeleteFunc(index.Entries, isReplaced), entry)
	if err := f.writeIndex(index); err != nil {
		return entry, err
	}
	f.removeUnused(replaced, index)
	f.mark(entry, s.Project.Dir)
	if !f.isAmong(keys) {
		f.Progress.Say(progress.Warning, "no build will use it until the manifest lists the key: "+
			"prebuilt: {url: URL, keys: [%s]}", f.publicKey())
	}
	return entry, nil
}

// purposeOf is the same for two entries of which the later makes the earlier useless.
func purposeOf(e prebuilt.Entry) string {
	e.Request.CPU = nil // CI's machines differ from one run to the next
	return fmt.Sprint(e.Sources, e.SDK, e.HostCompiler, e.Request, e.Needs.OS, e.Needs.CPU)
}

// packer writes the files of one entry.
type packer struct {
	Folder
	pipeline.Shipment
	index       prebuilt.Index
	withRuntime bool
}

func (p packer) entry(ctx context.Context) (prebuilt.Entry, error) {
	listing, err := p.listSources(ctx)
	if err != nil {
		return prebuilt.Entry{}, err
	}
	staging := p.path("engine" + fsutil.TempSuffix)
	fsutil.Discard(staging)
	defer fsutil.Discard(staging)
	runtime := portable.RuntimeOf(p.Build, p.Site.Env)
	written, err := portable.Write(p.Build, staging,
		portable.Options{Runtime: runtime, BuiltAt: p.BuiltAt, AskedAt: p.AskedAt})
	if err != nil {
		return prebuilt.Entry{}, err
	}
	if len(written.Tests) == 0 && len(written.LeftOut) > 0 {
		return prebuilt.Entry{}, problem.New(problem.Check, "smoke-not-portable",
			"every smoke test needs the build directory or the SDK, so none could run for the engine's user").
			WithNote("found", "%s", prose.Some(written.LeftOut)).
			WithFix("add a `smoke` test that runs a published program, as in run: [\"{engine}\", --self-test]")
	}

	r := written.Build
	entry := prebuilt.Entry{
		Name: nameOf(p.Build.Record, p.Project.Variant, written.Needs), Packed: time.Now().UTC(),
		Request:      prebuilt.RequestOf(r, p.Project.Variant, p.Build.Provenance.Request),
		HostCompiler: r.HostCompiler, Needs: written.Needs,
	}
	entry.Request.OS = manifest.NamesOf(machine.Host(p.Site.Env).OS())
	entry.Request.CPU = p.Build.Provenance.CPU.Features
	if r.SDK != nil {
		entry.SDK = *r.SDK
	}
	p.warn(written, entry)
	entry.Archive, err = p.addBlob(entry.Name, ".tar.zst", func(to io.Writer) (int64, error) {
		return prebuilt.WriteArchive(ctx, to, prebuilt.FilesIn(staging), true)
	})
	if err == nil {
		entry.Sources, err = p.addBlob("sources", ".json", func(to io.Writer) (int64, error) {
			return 0, json.NewEncoder(to).Encode(listing)
		})
	}
	for _, library := range runtime {
		var packed prebuilt.Library
		if err == nil {
			packed, err = p.addLibrary(ctx, library)
		}
		entry.Runtime = append(entry.Runtime, packed)
	}
	return entry, err
}

func (p packer) listSources(ctx context.Context) (prebuilt.Listing, error) {
	compile := prebuilt.Compile{Inputs: p.Inputs, Project: p.Project, Tools: p.Build.Provenance.Tools}
	listing, err := prebuilt.ListSources(ctx, compile, p.Progress)
	if err != nil && ctx.Err() == nil {
		err = problem.New(problem.Usage, "sources-changed", "the build is not of the sources as they are: %v", err).
			WithFix("gpusetup build")
	}
	return listing, err
}

// addLibrary packs one of the SDK's libraries, unless the folder has it already.
func (p packer) addLibrary(ctx context.Context, library portable.Library) (prebuilt.Library, error) {
	packed := prebuilt.Library{Name: library.Name, Version: library.Version}
	if !p.withRuntime {
		return packed, nil
	}
	packed.Content = prebuilt.ContentOf(library.Files)
	for _, entry := range p.index.Entries {
		for _, known := range entry.Runtime {
			if known.Content == packed.Content && p.has(known.Archive) {
				return known, nil
			}
		}
	}
	var err error
	packed.Archive, err = p.addBlob("runtime-"+library.Name, ".tar.zst", func(to io.Writer) (int64, error) {
		return prebuilt.WriteArchive(ctx, to, library.Files, false)
	})
	return packed, err
}

func (p packer) warn(written portable.Written, entry prebuilt.Entry) {
	warnings := written.Warnings
	if len(written.Tests) == 0 {
		warnings = append(warnings, "the build has no smoke test, so its user's machine can only check that it loads")
	}
	if settings := slices.Sorted(maps.Keys(entry.Request.Settings)); len(settings) > 0 {
		warnings = append(warnings, "only a build with the same "+prose.Some(settings)+" will use it; "+
			"settings in the manifest hold for everyone")
	}
	for _, warning := range warnings {
		p.Progress.Say(progress.Warning, "%s", warning)
	}
}

// nameOf returns a name such as "cuda13.0-sm_80_sm_90-linux-x86_64".
func nameOf(r record.Record, variant string, n needs.Needs) string {
	const mostArchs = 6
	archs := lists.Distinct(lists.Map(r.Archs, func(arch gpu.Arch) string { return string(arch.Processor()) }))
	if len(archs) > mostArchs {
		archs = []string{prose.Count(len(archs), "arch")}
	}
	parts := []string{variant, string(r.Backend) + version.Release(n.SDK), strings.Join(archs, "_"), n.OS, n.CPU.Arch}
	if r.BuildType != "Release" {
		parts = append(parts, strings.ToLower(r.BuildType))
	}
	return prebuilt.PlainName(strings.Join(lists.Filter(parts, func(part string) bool { return part != "" }), "-"))
}
