// Package wheel reads and replaces the native files in a Python wheel.
package wheel

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/devicecode"
	"github.com/gpusetup/gpusetup/internal/base/prose"
)

// maxUnpacked stops a small archive from filling the disk. The largest real wheels unpack to about 4 GiB.
const maxUnpacked = 16 << 30

// Unpack writes the native files of a wheel or any zip under dir, keeping their relative paths, and returns their
// paths, which start with dir. Those are the files that [devicecode.IsNative] accepts. It skips links, overwrites
// nothing, and refuses an archive whose native files come to more than 16 GiB. After an error dir may hold some files.
func Unpack(wheel, dir string) ([]string, error) {
	archive, err := open(wheel)
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	members, err := nativeMembers(archive.File)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", wheel, err)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	// A Root does not follow a link that leads out of dir.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var paths []string
	for _, member := range members {
		if err := extract(member, root); err != nil {
			return nil, fmt.Errorf("%s: %w", wheel, memberError(member, err))
		}
		paths = append(paths, filepath.Join(dir, member.Name))
	}
	return paths, nil
}

func open(wheel string) (*zip.ReadCloser, error) {
	archive, err := zip.OpenReader(wheel)
	if _, ofSystem := errors.AsType[*fs.PathError](err); ofSystem {
		return nil, err
	}
	// With ErrInsecurePath the archive is open, and Unpack has a message of its own for such a name.
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("%s is damaged, cut short or not a zip archive: %w", wheel, err)
	}
	return archive, nil
}

// nativeMembers checks every name and the total size before anything is written. The declared sizes can be trusted,
// because archive/zip fails on a member that is longer.
func nativeMembers(all []*zip.File) ([]*zip.File, error) {
	var members []*zip.File
	room := uint64(maxUnpacked)
	for _, member := range all {
		// Some tools take a backslash for a separator on any system.
		if !filepath.IsLocal(strings.ReplaceAll(member.Name, `\`, "/")) {
			return nil, fmt.Errorf("member %q would be written outside the directory", member.Name)
		}
		native, err := isNative(member)
		if err != nil {
			return nil, memberError(member, err)
		}
		if !native {
			continue
		}
		if member.UncompressedSize64 > room {
			return nil, fmt.Errorf("its native files unpack to more than the limit of %s", prose.Bytes(maxUnpacked))
		}
		room -= member.UncompressedSize64
		members = append(members, member)
	}
	return members, nil
}

func isNative(member *zip.File) (bool, error) {
	if !member.Mode().IsRegular() {
		return false, nil
	}
	content, err := member.Open()
	if err != nil {
		return false, err
	}
	defer content.Close()
	return devicecode.StartsNative(member.Name, content)
}

func extract(member *zip.File, root *os.Root) error {
	content, err := member.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	name := filepath.Clean(member.Name)
	if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, member.Mode().Perm()|0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// memberError tells a fault of the archive from one of the disk.
func memberError(member *zip.File, err error) error {
	if _, ofSystem := errors.AsType[*fs.PathError](err); ofSystem || errors.Is(err, zip.ErrAlgorithm) {
		return fmt.Errorf("member %q: %w", member.Name, err)
	}
	return fmt.Errorf("member %q is damaged: %w", member.Name, err)
}
