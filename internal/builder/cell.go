package builder

import "context"

// Prepare runs the manifest's prepare steps alone, after Choose, for a build that is then made in a copy of the sources.
func (b *Builder) Prepare(ctx context.Context) error {
	if err := b.beginWatch(ctx); err != nil {
		return err
	}
	return b.prepare(ctx)
}

// Wrote tells Settle that it was the build, and no person, that changed these files.
func (b *Builder) Wrote(files []string) { b.notes.Written = append(b.notes.Written, files...) }

// Steps is how many steps Make ran.
func (b *Builder) Steps() int { return b.steps }

// Written lists the files outside the build folder that the builds in a slot seem to write.
func Written(slotDir string) []string {
	n, _ := slot{slotDir}.notes()
	return n.Written
}
