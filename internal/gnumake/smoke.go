package gnumake

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/manifest"
	"github.com/gpusetup/gpusetup/internal/shell"
	"github.com/gpusetup/gpusetup/internal/smoke"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// testScript forces Make to make all that a test needs, but for the build's outputs that nobody has written since.
// It decides when the test runs, since another backend may have been built in the tree by then.
const testScript = `#!/bin/sh
make=$1
shift
for file in %s; do
  [ ! -e "$file" ] || [ "$file" -nt %s ] || set -- "--assume-old=$file" "$@"
done
exec "$make" --always-make %s "$@"
`

// builtFile is written when a compile ends.
func (s *System) builtFile() string { return filepath.Join(s.job.WorkDir, "built") }

// Test implements buildsys.System.
func (s *System) Test(spec manifest.Smoke) (smoke.Test, error) {
	if spec.Make == nil {
		return smoke.Test{}, problem.New(problem.Usage, "bad-manifest", "%s: a `ctest` smoke test needs a CMake project", spec.Origin).
			WithFix("use `run` or `make` in a Make project")
	}
	o := s.outline()
	var built []string
	for _, r := range o.Rules {
		if r.Name != "" && !r.Phony && !slices.Contains(spec.Make, r.Name) {
			built = append(built, r.Name)
		}
	}
	line := shell.Join
	text := fmt.Sprintf(testScript, line(built), shell.POSIX.Quote(s.builtFile()), line(append(assumeOld(s.settled(o)), s.routing(o)...)))
	script, err := s.writeScript("test-"+fsutil.Digest(spec.Make...), text)
	set, unset := s.env().Since(s.job.Env)
	test := smoke.Test{Argv: append([]string{script}, s.command(spec.Make)...), Dir: s.job.Source, SetEnv: set, UnsetEnv: unset}
	return test, err
}
