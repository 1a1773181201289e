// Package prebuilt adopts an engine that was compiled elsewhere. It reads a signed index, chooses an entry that suits
// the sources, the request and the machine, and stages it for the same checks that a compiled engine gets.
//
// It also defines the formats that `gpusetup pack` writes. docs/prebuilt.md describes them.
package prebuilt

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"aead.dev/minisign"

	"github.com/gpusetup/gpusetup/internal/artifact/needs"
	"github.com/gpusetup/gpusetup/pkg/record"
)

// The files at a folder's top. The index names all others.
const (
	IndexName     = "gpusetup-index.json"
	SignatureName = IndexName + ".minisig"
)

// The limits of what is read.
const (
	LargestIndex     = 16 << 20
	largestSignature = 4 << 10
	largestListing   = 64 << 20
	largestUnpacked  = 64 << 30
)

// Version is the format of the index and of the files that it names.
const Version = 1

// Index lists the engines in a folder.
type Index struct {
	Version int     `json:"version"`
	Entries []Entry `json:"entries"`
}

// Entry is one engine.
type Entry struct {
	// Name is for people.
	Name    string    `json:"name"`
	Packed  time.Time `json:"packed"`
	Request Request   `json:"request"`
	// SDK and HostCompiler have no paths. SDK is zero for a CPU build.
	SDK          record.SDK      `json:"sdk"`
	HostCompiler record.Compiler `json:"host_compiler"`
	Needs        needs.Needs     `json:"needs"`
	// Sources is a Listing, and Archive holds the engine as package portable writes it.
	Sources Blob      `json:"sources"`
	Archive Blob      `json:"archive"`
	Runtime []Library `json:"runtime,omitempty"`
}

// Library is one of the SDK's libraries that an engine loads.
type Library struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	// Content is the ContentOf its files. Archive is zero if the machine has to have the library itself.
	Content string `json:"content,omitempty"`
	Archive Blob   `json:"archive,omitzero"`
}

// Blob is a file beside the index.
type Blob struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
	// Unpacked is the size of all the files in an archive.
	Unpacked int64 `json:"unpacked,omitempty"`
}

// Blobs lists the files that an entry names.
func (e Entry) Blobs() []Blob {
	blobs := []Blob{e.Sources, e.Archive}
	for _, library := range e.Runtime {
		if library.Archive != (Blob{}) {
			blobs = append(blobs, library.Archive)
		}
	}
	return blobs
}

// ErrUnsigned is the error for an index that none of the keys has signed.
var ErrUnsigned = errors.New("it has been altered, or signed with a key that the manifest does not list")

// ReadIndex checks an index's signature, and only then reads it.
func ReadIndex(data, signature []byte, keys []minisign.PublicKey) (Index, error) {
	if !slices.ContainsFunc(keys, func(key minisign.PublicKey) bool { return minisign.Verify(key, data, signature) }) {
		return Index{}, ErrUnsigned
	}
	return parseIndex(data)
}

// Sign returns the text of an index and its signature, in the form that minisign itself writes.
func (index Index) Sign(key minisign.PrivateKey) (data, signature []byte, err error) {
	index.Version = Version
	data, err = json.MarshalIndent(index, "", "  ")
	data = append(data, '\n')
	if len(data) > LargestIndex {
		return nil, nil, errors.New("the index would be over 16 MiB; pack into a new directory")
	}
	hashed := minisign.NewReader(bytes.NewReader(data))
	_, _ = io.Copy(io.Discard, hashed)
	return data, hashed.Sign(key), err
}

func parseIndex(data []byte) (Index, error) {
	var index Index
	if err := decode(data, &index); err != nil {
		return Index{}, err
	}
	for _, entry := range index.Entries {
		for _, blob := range entry.Blobs() {
			if !blob.isSound() {
				return Index{}, fmt.Errorf("it has a bad name, size or hash for the file %.80q", blob.Name)
			}
		}
		if slices.ContainsFunc(entry.Runtime, func(library Library) bool { return !isPlainName(library.Name) }) {
			return Index{}, fmt.Errorf("it has a bad name for a library of %.80q", entry.Name)
		}
	}
	return index, nil
}

// decode reads the version first, since a later format may give a field another type.
func decode[T any](data []byte, into *T) error {
	var header struct{ Version int }
	err := json.Unmarshal(data, &header)
	switch {
	case err != nil || header.Version < 1:
		return errors.New("it is not a file of gpusetup's")
	case header.Version > Version:
		return errors.New("a newer gpusetup wrote it; upgrade gpusetup")
	}
	return json.Unmarshal(data, into)
}

func (b Blob) isSound() bool {
	isHash := len(b.SHA256) == 2*sha256.Size && strings.Trim(b.SHA256, "0123456789abcdef") == ""
	return isHash && isPlainName(b.Name) && b.Size > 0 && b.Unpacked >= 0 && max(b.Size, b.Unpacked) <= largestUnpacked
}

// isPlainName reports whether name is that of a file in a folder, and means the same in a URL and on every system.
func isPlainName(name string) bool {
	return filepath.IsLocal(name) && name[0] != '.' && PlainName(name) == name
}

// PlainName replaces the characters that a blob's name cannot have.
func PlainName(name string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-+", r)) {
			return r
		}
		return '_'
	}, name)
}
