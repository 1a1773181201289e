// Package inputs follows a project's files through a build, and tells what the build wrote from what someone edited meanwhile.
package inputs

import (
	"context"
	"slices"
	"time"

	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// Watch is the files of one build.
type Watch struct {
	// spec covers all but the files that builds were seen to read.
	spec           fingerprint.Spec
	before, latest *fingerprint.Snapshot
	began          time.Time
	// configureBegan and configureEnded are the same moment when there was no need to configure.
	configureBegan, configureEnded time.Time
}

// Begin takes the fingerprint, before anything is read. earlier is the last snapshot of this build folder, or nil.
func Begin(ctx context.Context, spec fingerprint.Spec, earlier *fingerprint.Snapshot) (*Watch, error) {
	w := &Watch{spec: spec, began: time.Now()}
	if earlier != nil {
		spec.Files = slices.Concat(spec.Files, earlier.Spec().Files)
	}
	var err error
	w.before, err = fingerprint.Take(ctx, spec, earlier)
	w.latest, w.configureBegan, w.configureEnded = w.before, w.began, w.began
	return w, err
}

// Latest is the files as they were when last looked at.
func (w *Watch) Latest() *fingerprint.Snapshot { return w.latest }

// Refresh looks again, after a step that may have written sources.
func (w *Watch) Refresh(ctx context.Context) error {
	latest, err := fingerprint.Take(ctx, w.latest.Spec(), w.latest)
	if err == nil {
		w.latest = latest
	}
	return err
}

// Configured notes that configure ran from began until now.
func (w *Watch) Configured(began time.Time) {
	w.configureBegan, w.configureEnded = began, time.Now()
}
