package store

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// Lease keeps the build from being pruned while the returned file is open, in this process or in one that it becomes.
func (b *Build) Lease() (*os.File, error) {
	file, err := os.Open(leaseFile(b.Dir))
	if err != nil {
		return nil, err
	}
	// A file system without locks is no reason to refuse a start.
	if err := unix.Flock(int(file.Fd()), unix.LOCK_SH|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
		file.Close()
		return nil, err
	}
	return file, nil
}

func whileUnleased(dir string, remove func()) bool {
	if file, err := os.Open(leaseFile(dir)); err == nil {
		defer file.Close()
		if errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK) {
			return false
		}
	}
	remove()
	return true
}

// removeLockFile has nothing to do: the file went while it was locked, and any that is there now is another's.
func removeLockFile(string) {}
