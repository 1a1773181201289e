package fsutil

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
)

// Copy makes to a new, independent copy of from: a reflink where possible, never a hard link.
func Copy(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm()|0o200)
	if err != nil {
		return err
	}
	if !reflink(target, source) {
		_, err = io.Copy(target, source)
	}
	return errors.Join(err, target.Sync(), target.Close())
}

// SameContent reports whether two files can be read and hold the same bytes.
func SameContent(a, b string) bool {
	first, err := os.Open(a)
	if err != nil {
		return false
	}
	defer first.Close()
	second, err := os.Open(b)
	if err != nil {
		return false
	}
	defer second.Close()

	left, right := make([]byte, 1<<16), make([]byte, 1<<16)
	for {
		n, leftErr := io.ReadFull(first, left)
		m, rightErr := io.ReadFull(second, right)
		if !bytes.Equal(left[:n], right[:m]) {
			return false
		}
		if leftErr != nil || rightErr != nil {
			return errors.Is(leftErr, rightErr) && (errors.Is(leftErr, io.EOF) || errors.Is(leftErr, io.ErrUnexpectedEOF))
		}
	}
}

// LinkOrCopy makes to a relative link to from or, where links need a privilege, a copy.
func LinkOrCopy(from, to string) error {
	if rel, err := filepath.Rel(filepath.Dir(to), from); err == nil && Symlink(rel, to) == nil {
		return nil
	}
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return WriteFile(to, content)
}
