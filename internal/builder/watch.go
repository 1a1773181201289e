package builder

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/inputs"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func (b *Builder) beginWatch(ctx context.Context) error {
	planner, sources := b.Planner, b.Job.Settings.Sources
	spec := fingerprint.Spec{
		Root: b.Job.Project, Include: slices.Concat(sources.Include, b.publishedPatterns()), Exclude: sources.Exclude, Skip: []string{planner.Project.Store.Dir, planner.Slot},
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
	if len(b.notes.Folders.Changed()) > 0 {
		b.notes.Recipe = ""
	}
	return nil
}

// publishedPatterns cover the project's files that are published as they are, which may be data.
func (b *Builder) publishedPatterns() []string {
	var patterns []string
	for _, pattern := range b.Job.Settings.Publish {
		glob, fromSource := strings.CutPrefix(pattern, "{source}/")
		if source, inside := fsutil.Below(b.Job.Project, b.Job.Source); fromSource && inside {
			patterns = append(patterns, path.Join("/", filepath.ToSlash(source), glob))
		}
	}
	return patterns
}

// smokeInputs are the project's small files that the smoke tests name, such as an expected output.
func (b *Builder) smokeInputs() []string {
	const largest = 16 << 20
	var files []string
	for _, test := range b.Job.Settings.Smoke {
		for _, word := range strings.FieldsFunc(strings.Join(test.Run, " "), func(r rune) bool { return strings.ContainsRune(` '"<>|;=()`, r) }) {
			file := fsutil.Abs(b.Job.Project, strings.Replace(word, "{source}", b.Job.Source, 1))
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() && info.Size() < largest && !b.Job.IsSystem(file) {
				files = append(files, file)
			}
		}
	}
	return files
}

// Folders are those outside the project from which the build took sources, after Settle.
func (b *Builder) Folders() inputs.Folders { return b.notes.Folders }

// Scripts are the files that configure read, after Settle.
func (b *Builder) Scripts() []string { return b.scripts }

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
		b.scripts, b.notes.Folders = build.Trace.Configured, inputs.FoldersOf(build.Trace, b.Job.Project, planner.Project.Store.Dir, planner.Slot)
	}
	if build.Failed {
		build.AlsoRead = append(build.AlsoRead, b.smokeInputs()...)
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
	for _, file := range b.notes.Written {
		if fsutil.Exists(file) && !slices.ContainsFunc(b.changes, func(change fingerprint.Change) bool { return change.Path == file }) {
			written = append(written, file)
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
