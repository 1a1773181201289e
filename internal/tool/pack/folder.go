package pack

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"aead.dev/minisign"

	"github.com/gpusetup/gpusetup/internal/base/fetch"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/build/prebuilt"
	"github.com/gpusetup/gpusetup/internal/project"
	"github.com/gpusetup/gpusetup/internal/project/manifest"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// nextSignatureName holds the new signature while the index is being replaced, so that a kill between the two renames
// leaves an index that the next pack can still check.
const nextSignatureName = prebuilt.SignatureName + fsutil.TempSuffix

// Folder is a folder of prebuilt engines, and the key to sign its index with.
type Folder struct {
	Dir      string
	Key      minisign.PrivateKey
	Progress progress.Func
}

func (f Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func (f Folder) publicKey() minisign.PublicKey {
	public, _ := f.Key.Public().(minisign.PublicKey)
	return public
}

func (f Folder) isAmong(keys []minisign.PublicKey) bool {
	return slices.ContainsFunc(keys, func(key minisign.PublicKey) bool { return key.Equal(f.publicKey()) })
}

// Check refuses a folder whose index could not be added to, before anything is compiled for it.
func (f Folder) Check(p project.Project) error {
	keys, err := listedKeys(p)
	if err == nil {
		_, err = f.readIndex(keys)
	}
	return err
}

func listedKeys(p project.Project) ([]minisign.PublicKey, error) {
	if p.ManifestPath == "" {
		return nil, nil
	}
	m, err := manifest.Load(p.ManifestPath)
	if err != nil {
		return nil, err
	}
	return m.Prebuilt(p.Dir, p.Env).Keys, nil
}

// readIndex returns the folder's index, which is empty for a new folder. Signing vouches for every entry, so the old
// ones must have been signed with this key or with one of listed. Only a listed key may take another's place, since
// users would otherwise lose them all.
func (f Folder) readIndex(listed []minisign.PublicKey) (prebuilt.Index, error) {
	file := f.path(prebuilt.IndexName)
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return prebuilt.Index{}, nil
	} else if err != nil {
		return prebuilt.Index{}, unwritable(err)
	}
	trusted := []minisign.PublicKey{f.publicKey()}
	if f.isAmong(listed) {
		trusted = listed
	}
	var index prebuilt.Index
	for _, name := range []string{prebuilt.SignatureName, nextSignatureName} {
		signature, _ := os.ReadFile(f.path(name))
		index, err = prebuilt.ReadIndex(data, signature, trusted)
		if !errors.Is(err, prebuilt.ErrUnsigned) {
			break
		}
	}
	if err != nil {
		if errors.Is(err, prebuilt.ErrUnsigned) {
			err = errors.New("it has been altered, or signed with another key")
		}
		return index, problem.New(problem.Usage, "prebuilt-untrusted", "cannot add to %s: %v", file, err).
			WithFix("use the key that signed it, or list both keys in the manifest, or pack into a new directory")
	}
	return index, nil
}

func unwritable(err error) error {
	return problem.New(problem.Usage, "pack-folder-unwritable", "cannot write the directory: %v", err).
		WithFix("name a directory that you can write")
}

func (f Folder) writeIndex(index prebuilt.Index) error {
	data, signature, err := index.Sign(f.Key)
	if err == nil {
		err = fsutil.WriteFile(f.path(nextSignatureName), signature)
	}
	if err == nil {
		err = fsutil.WriteFile(f.path(prebuilt.IndexName), data)
	}
	if err != nil {
		return err
	}
	return fsutil.Rename(f.path(nextSignatureName), f.path(prebuilt.SignatureName))
}

// addBlob stores what write writes, under a name that has its hash between stem and suffix.
func (f Folder) addBlob(stem, suffix string, write func(io.Writer) (unpacked int64, _ error)) (prebuilt.Blob, error) {
	temporary := f.path("blob" + fsutil.TempSuffix)
	defer fsutil.Discard(temporary)
	file, err := os.Create(temporary)
	if err != nil {
		return prebuilt.Blob{}, unwritable(err)
	}
	var blob prebuilt.Blob
	blob.Unpacked, err = write(file)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return blob, err
	}
	blob.SHA256, blob.Size, err = fetch.SumFile(temporary)
	if err != nil {
		return blob, err
	}
	blob.Name = prebuilt.PlainName(stem) + "-" + blob.SHA256[:16] + suffix
	return blob, fsutil.Rename(temporary, f.path(blob.Name))
}

// has reports whether the folder has a blob, unaltered.
func (f Folder) has(blob prebuilt.Blob) bool {
	sum, _, err := fetch.SumFile(f.path(blob.Name))
	return err == nil && sum == blob.SHA256
}

// removeUnused deletes the files of replaced entries that the index no longer names.
func (f Folder) removeUnused(replaced []prebuilt.Entry, index prebuilt.Index) {
	used := map[string]bool{}
	for _, entry := range index.Entries {
		for _, blob := range entry.Blobs() {
			used[blob.Name] = true
		}
	}
	for _, entry := range replaced {
		for _, blob := range entry.Blobs() {
			if !used[blob.Name] && f.has(blob) {
				_ = fsutil.Remove(f.Dir, f.path(blob.Name))
			}
		}
	}
}

// mark keeps a folder within the project from counting as its source.
func (f Folder) mark(entry prebuilt.Entry, project string) {
	if !fsutil.Inside(f.Dir, project) {
		return
	}
	for _, name := range []string{prebuilt.IndexName, prebuilt.SignatureName, entry.Sources.Name} {
		_ = fsutil.Mark(project, f.path(name))
	}
}
