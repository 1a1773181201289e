//go:build unix

package detect

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// openFolder makes an open fail on a pipe, where it would block.
const openFolder = unix.O_RDONLY | unix.O_DIRECTORY

func windowsRelease() string { return "" }

func windowsDisplayDrivers() []string { return nil }

// deniedReadWrite asks the kernel without opening the file, since opening a GPU's device wakes it.
func deniedReadWrite(path string) bool {
	return errors.Is(unix.Access(path, unix.R_OK|unix.W_OK), fs.ErrPermission)
}

func owningGroupID(path string) (int, bool) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, false
	}
	return int(info.Sys().(*syscall.Stat_t).Gid), true
}
