package builder

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/inputs"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func (b *Builder) beginWatch(ctx context.Context) error {
	planner, sources := b.Planner, b.Job.Settings.Sources
	spec := fingerprint.Spec{
		Root: b.Job.Project, Include: sources.Include, Exclude: sources.Exclude, Skip: []string{planner.Project.Store.Dir, planner.Slot},
		Files: slices.Concat(planner.Project.SettingsFiles(planner.Order.Profile), b.Found.Toolchain.Files()),
	}
	if b.Narrow != nil {
		spec = b.Narrow(spec)
	}
	earlier := b.slot.inputs()
	b.reused = fsutil.Exists(b.Job.WorkDir)
	watch, err := inputs.Begin(ctx, spec, earlier)
	if err != nil && ctx.Err() == nil {
		return problem.New(problem.Usage, "unreadable-project", "cannot read the project's files: %v", err).WithFix("correct the permissions, or `sources` in the manifest")
	}
	if b.watch = watch; err != nil || earlier == nil {
		return err
	}

	// Another build folder may have written its own version of such a file, which only a configure puts right.
	written := b.written()
	b.changes = watch.Latest().Changes(earlier)
	if slices.ContainsFunc(b.changes, func(change fingerprint.Change) bool { return slices.Contains(written, change.Path) }) {
		b.notes.Recipe = ""
	}
	return nil
}

// written lists the files in the project that builds seem to write, in this build folder or any other.
func (b *Builder) written() []string {
	files, state := slices.Clone(b.notes.Written), b.Planner.Project.Store.Dir
	entries, _ := os.ReadDir(state)
	for _, entry := range entries {
		if entry.IsDir() {
			files = append(files, Written(filepath.Join(state, entry.Name()))...)
		}
	}
	return files
}

// Settle returns the snapshot that the build stands for, or nil if the build never began. It comes after the smoke
// tests, which may write into the project too. published is the id of the build's copy, or "" after a failure.
func (b *Builder) Settle(ctx context.Context, published string) (*fingerprint.Snapshot, error) {
	if b.watch == nil {
		return nil, nil
	}
	planner := b.Planner
	build := inputs.Build{AlsoRead: slices.Concat(b.published, b.Found.Toolchain.Files()), Written: b.written(), Failed: published == ""}
	// What is known of the build folder may advance only over changes that have been forced on it.
	if b.invalidated {
		build.Trace = b.System.Trace(ctx)
	}
	// The settings were read before the probe, and so before the first snapshot.
	for file, digest := range project.Contents(planner.Project.SettingsFiles(planner.Order.Profile)) {
		if planner.SettingsRead[file] != digest {
			build.Edited = append(build.Edited, file)
		}
	}
	settled, written, err := b.watch.Settle(ctx, build)
	if err != nil {
		return nil, err
	}

	// A file that changed between two builds, and that this one left alone, is someone's own.
	for _, path := range b.notes.Written {
		if fsutil.Exists(path) && !slices.ContainsFunc(b.changes, func(change fingerprint.Change) bool { return change.Path == path }) {
			written = append(written, path)
		}
	}
	slices.Sort(written)
	b.notes.Written, b.notes.Published = slices.Compact(written), published
	if b.invalidated {
		if err := settled.Save(b.slot.inputsFile()); err != nil {
			return settled, err
		}
	}
	return settled, b.slot.save(b.notes)
}
