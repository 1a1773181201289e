package store

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
)

// ClangdName is a work area's folder of files for clangd, and the link to it in the state folder.
const ClangdName = "clangd"

func (s Store) clangdLink() string { return filepath.Join(s.Dir, s.named(ClangdName)) }

// LinkClangd points the stable link for clangd at a work area's folder.
func (s Store) LinkClangd(dir string) error {
	if lexists(s.clangdLink()) && !s.hasOwnClangdLink() {
		return fmt.Errorf("gpusetup did not make %s; move it away", s.clangdLink())
	}
	return fsutil.LinkFolder(fsutil.Shorten(s.Dir, dir), s.clangdLink())
}

func (s Store) hasOwnClangdLink() bool {
	target, _ := os.Readlink(s.clangdLink())
	kind, _, _ := strings.Cut(filepath.Base(filepath.Dir(target)), "+")
	return filepath.Base(target) == ClangdName && areaPattern().MatchString(kind)
}
