package inputs

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/fingerprint"
)

// without takes the snapshot again with outputs left out, so that neither `make clean` nor another variant's build is a change.
func without(ctx context.Context, snapshot *fingerprint.Snapshot, trace buildsys.Trace) (*fingerprint.Snapshot, error) {
	spec := snapshot.Spec()
	spec.Exclude = slices.Clone(spec.Exclude)
	for _, file := range snapshot.Changes(nil) {
		if rel, inside := fsutil.Below(spec.Root, file.Path); inside && trace.Written[file.Path] && !trace.Editable[file.Path] {
			spec.Exclude = append(spec.Exclude, "/"+escape(filepath.ToSlash(rel)))
		}
	}
	return fingerprint.Take(ctx, spec, snapshot)
}

// escape makes a name a glob that matches only itself.
func escape(name string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(name)
}
