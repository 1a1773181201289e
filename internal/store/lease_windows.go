package store

import (
	"errors"
	"io/fs"
	"os"
)

// Lease keeps the build from being pruned while the returned file is open.
func (b *Build) Lease() (*os.File, error) {
	return os.Open(leaseFile(b.Dir))
}

// whileUnleased relies on Windows refusing to delete an open file.
func whileUnleased(dir string, remove func()) bool {
	if err := os.Remove(leaseFile(dir)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false
	}
	remove()
	return true
}

// removeLockFile comes after the release, since an open file cannot be deleted. That also protects a waiter's.
func removeLockFile(path string) { os.Remove(path) }
