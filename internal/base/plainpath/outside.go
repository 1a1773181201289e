package plainpath

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/base/userdir"
)

// Outside returns the folder for links to awkward paths. It is in the user's cache, or in /tmp if there is no cache
// folder with a plain path.
func Outside(env proc.Env) string {
	if cache := userdir.PlainCache(env); cache != "" {
		return filepath.Join(cache, "links")
	}
	return fmt.Sprintf("/tmp/gpusetup-links-%d", os.Getuid())
}

// Claim creates dir as a private folder, and checks that this user owns it. Anyone who can change the links in it can
// choose which compiler runs.
func Claim(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || !fsutil.Mine(info) {
		return fmt.Errorf("%s belongs to another user: "+
			"remove it, or set XDG_CACHE_HOME to a directory with a plain name", dir)
	}
	return nil
}
