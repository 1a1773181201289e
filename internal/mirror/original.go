package mirror

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// original is a file to copy, or to stand for by a link.
type original struct {
	path string
	info fs.FileInfo
	// link is what the copy points to, or "" for a real copy.
	link string
}

// copyTo keeps the time of a first copy, since Make compares those of files that come with the project.
// A later one is as new as it is, whatever the original claims.
func (o original) copyTo(target string, keepTime bool) error {
	if info, err := os.Lstat(target); err == nil {
		if o.link == "" && info.Mode() == o.info.Mode()|0o200 && fsutil.SameContent(o.path, target) {
			return nil
		}
		if err := os.Remove(target); err != nil {
			return err
		}
	}
	if o.link != "" {
		// Where links need a privilege, a file is copied after all, and a folder left out.
		if info, err := os.Stat(o.path); os.Symlink(o.link, target) == nil || err != nil || info.IsDir() {
			return nil
		}
	}
	err := fsutil.Copy(o.path, target)
	if err == nil && keepTime {
		return os.Chtimes(target, time.Time{}, o.info.ModTime())
	}
	// What cannot be read here, the build could not have read either.
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
