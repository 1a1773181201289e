// Package mirror keeps a private copy of a source tree up to date, for a build that writes among its sources.
package mirror

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/store"
)

// Mirror is one copy. What a build adds to it or changes in it stays from one Update to the next.
type Mirror struct {
	// tree stands for the folder base, which lies above all the roots.
	tree, base string
	roots      []string
	skip       string
	ledgerFile string
	// files and neighbours are those of the last Update.
	files      map[string]pair
	neighbours []string
}

// ledger holds, by the original's path, how each file and its copy looked when they were last the same.
type ledger struct {
	Version int             `json:"version"`
	Base    string          `json:"base"`
	Files   map[string]pair `json:"files"`
}

type pair struct {
	Original string `json:"original"`
	Copy     string `json:"copy"`
}

// stampOf is "" for a missing file.
func stampOf(path string) string {
	info, err := os.Lstat(path)
	if err != nil {
		return ""
	}
	return fsutil.Stamp(info)
}

// New describes a copy, kept in dir, of the folders in roots less the folder skip. It writes nothing.
func New(dir string, roots []string, skip string) *Mirror {
	m := &Mirror{tree: filepath.Join(dir, "tree"), ledgerFile: filepath.Join(dir, "ledger.json"), skip: skip}
	for _, root := range slices.Sorted(slices.Values(roots)) {
		if !fsutil.Inside(root, m.roots...) {
			m.roots = append(m.roots, root)
		}
	}
	m.base = baseOf(m.roots)
	return m
}

// Path is where an original's copy lies.
func (m *Mirror) Path(original string) string {
	if rel, ok := fsutil.Below(m.base, original); ok {
		return filepath.Join(m.tree, rel)
	}
	return original
}

// Original undoes Path wherever its results stand in text, whole or relative to the folder from.
func (m *Mirror) Original(text, from string) string {
	const separator = string(filepath.Separator)
	base := strings.TrimSuffix(m.base, separator) + separator
	if rel, err := filepath.Rel(from, m.tree); err == nil && strings.HasPrefix(rel, "..") {
		text = strings.ReplaceAll(text, rel+separator, base)
	}
	return strings.ReplaceAll(text, m.tree+separator, base)
}

// errConflict is a file that both the user and the build have changed, so that neither version can be trusted.
var errConflict = errors.New("conflict")

// Update copies what has changed. If it must begin again from nothing, it first calls restarting,
// which discards whatever was built from the old copy.
func (m *Mirror) Update(ctx context.Context, restarting func() error) error {
	originals, err := m.list(ctx)
	if err != nil {
		return err
	}
	var book ledger
	if err := store.Read(m.ledgerFile, &book); err != nil {
		return err
	}
	// With no ledger, an update that is cut short leads to a restart.
	os.Remove(m.ledgerFile)
	err = errConflict
	if book.Base == m.base && book.Files != nil {
		err = m.apply(ctx, originals, book.Files, false)
	}
	if errors.Is(err, errConflict) {
		book = ledger{store.Version, m.base, map[string]pair{}}
		if err = errors.Join(restarting(), os.RemoveAll(m.tree)); err == nil {
			err = m.apply(ctx, originals, book.Files, true)
		}
	}
	if err != nil {
		return err
	}
	m.files = book.Files
	m.linkNeighbours()
	return store.Write(m.ledgerFile, book)
}

// Overwritten lists the copies that a build has changed.
func (m *Mirror) Overwritten() []string {
	var copies []string
	for path, known := range m.files {
		if stampOf(m.Path(path)) != known.Copy {
			copies = append(copies, m.Path(path))
		}
	}
	return copies
}

func (m *Mirror) apply(ctx context.Context, originals listing, files map[string]pair, first bool) error {
	for path, known := range files {
		if _, exists := originals.files[path]; exists {
			continue
		}
		if now := stampOf(m.Path(path)); now != known.Copy && now != "" {
			return errConflict
		}
		os.Remove(m.Path(path))
		delete(files, path)
		// A folder that is gone must not linger: builds ask whether one exists.
		for dir := filepath.Dir(path); !fsutil.Exists(dir); dir = filepath.Dir(dir) {
			os.Remove(m.Path(dir))
		}
	}
	for _, dir := range originals.dirs {
		if info, err := os.Lstat(m.Path(dir)); err == nil && !info.IsDir() {
			return errConflict
		}
		if err := os.MkdirAll(m.Path(dir), 0o777); err != nil {
			return err
		}
	}
	for path, file := range originals.files {
		if err := ctx.Err(); err != nil {
			return err
		}
		known, target := files[path], m.Path(path)
		original, copied := stampOf(path), stampOf(target)
		switch {
		case original == known.Original && copied != "":
			continue
		case copied != known.Copy && copied != "":
			return errConflict
		}
		if err := file.copyTo(target, first); err != nil {
			return err
		}
		files[path] = pair{original, stampOf(target)}
	}
	return nil
}
