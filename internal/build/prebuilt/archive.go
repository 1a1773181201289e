package prebuilt

import (
	"archive/tar"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/state/store"
)

const (
	// mostMembers limits an archive's files, which may all be empty.
	mostMembers = 100_000
	// window is how far back the compression looks. It is also the memory that a reader needs.
	window = 32 << 20
)

// WriteArchive writes files, a map of names with slashes to paths, as a tar file compressed with zstd. The same files
// give the same bytes. With keepLinks, a link is stored as one. It returns the size of all the files.
func WriteArchive(ctx context.Context, to io.Writer, files map[string]string, keepLinks bool) (int64, error) {
	compressor, err := zstd.NewWriter(to, zstd.WithEncoderLevel(zstd.SpeedBetterCompression),
		zstd.WithWindowSize(window))
	if err != nil {
		return 0, err
	}
	archive, total := tar.NewWriter(compressor), int64(0)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		size, err := addMember(archive, name, files[name], keepLinks)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			compressor.Close()
			return 0, err
		}
		total += size
	}
	return total, errors.Join(archive.Close(), compressor.Close())
}

func addMember(archive *tar.Writer, name, path string, keepLinks bool) (int64, error) {
	header := &tar.Header{Typeflag: tar.TypeReg, Name: name, Mode: 0o644}
	if target, err := os.Readlink(path); err == nil && keepLinks {
		header.Typeflag, header.Linkname = tar.TypeSymlink, target
		return 0, cmp.Or(checkMember(header), archive.WriteHeader(header))
	}
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	header.Size = info.Size()
	if info.Mode()&0o100 != 0 {
		header.Mode = 0o755
	}
	if err := cmp.Or(checkMember(header), archive.WriteHeader(header)); err != nil {
		return 0, err
	}
	return io.Copy(archive, file)
}

// checkMember accepts a plain file that stays in the folder, or a link to a file beside it.
func checkMember(header *tar.Header) error {
	name, target := header.Name, header.Linkname
	staysBeside := filepath.IsLocal(target) && target != "." && !strings.ContainsAny(target, `/\`)
	switch {
	case !fs.ValidPath(name) || name == "." || !filepath.IsLocal(name) || strings.Contains(name, `\`):
		return fmt.Errorf("the path %.200q leaves the directory", name)
	case store.IsReserved(name):
		return fmt.Errorf("the path %.200q is gpusetup's own", name)
	case header.Typeflag == tar.TypeSymlink && !staysBeside:
		return fmt.Errorf("the link %.200q leaves its directory", name)
	case header.Typeflag != tar.TypeSymlink && header.Typeflag != tar.TypeReg:
		return fmt.Errorf("%.200q is neither a file nor a link", name)
	}
	return nil
}

// unpack writes an archive's files into dir, up to limit bytes in all. It replaces nothing.
func unpack(ctx context.Context, from io.Reader, dir string, limit int64) error {
	decompressor, err := zstd.NewReader(from, zstd.WithDecoderMaxWindow(window))
	if err != nil {
		return err
	}
	defer decompressor.Close()
	archive := tar.NewReader(decompressor)
	var links []*tar.Header
	for count := 0; ; count++ {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return makeLinks(dir, links)
		} else if err != nil {
			return err
		}
		if err := cmp.Or(ctx.Err(), checkMember(header)); err != nil {
			return err
		}
		if header.Size > limit || count == mostMembers {
			return errors.New("it holds more than the index says")
		}
		// Links come last, so that no file is written through one.
		path := filepath.Join(dir, header.Name)
		err = os.MkdirAll(filepath.Dir(path), 0o777)
		if header.Typeflag == tar.TypeSymlink {
			links = append(links, header)
		} else if err == nil {
			limit, err = limit-header.Size, writeMember(path, archive, header.Mode&0o100 != 0)
		}
		if err != nil {
			return err
		}
	}
}

func writeMember(path string, content io.Reader, executable bool) error {
	mode := fs.FileMode(0o666)
	if executable {
		mode = 0o777
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Sync(), file.Close())
}

func makeLinks(dir string, links []*tar.Header) error {
	for _, link := range links {
		if err := os.Symlink(link.Linkname, filepath.Join(dir, link.Name)); err != nil {
			return err
		}
	}
	return nil
}

// ContentOf returns a hash of the names and the content of files, which maps names with slashes to paths.
func ContentOf(files map[string]string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		fmt.Fprintf(hash, "%s\x00%s\x00", name, fsutil.Sum(files[name]))
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// FilesIn maps the names of the files and links under dir, with slashes, to their paths.
func FilesIn(dir string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[filepath.ToSlash(fsutil.Shorten(dir, path))] = path
		}
		return nil
	})
	return files
}
