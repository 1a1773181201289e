package fsutil

import (
	"io/fs"
	"os"
	"time"
)

// ChangeTime is when a file was last written.
func ChangeTime(info fs.FileInfo) time.Time { return info.ModTime() }

// Mine reports whether this user owns the file. Windows keeps each user's folders apart by itself.
func Mine(fs.FileInfo) bool { return true }

func reflink(_, _ *os.File) bool { return false }
