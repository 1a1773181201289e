// Package statefile reads and writes the versioned JSON files in a state folder.
package statefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Version is the format of the files in the state folder.
const Version = 1

// Read fills value from a versioned JSON file. A missing or damaged file leaves value unchanged and is not an error,
// since all state can be recreated. It is an error if permission is denied, if another program holds the file, or if a
// newer gpusetup wrote it.
func Read[T any](path string, value *T) error {
	data, err := fsutil.ReadFile(path)
	if denied := errors.Is(err, fs.ErrPermission); denied || fsutil.IsHeld(err) {
		fix := "close the program that has the file open, or exclude the directory from virus scans"
		if denied {
			fix = "correct the permissions, or pass --state-dir DIR"
		}
		return problem.New(problem.Usage, "state-dir-unreadable", "cannot read the state: %v", err).WithFix("%s", fix)
	}
	// The version comes first in files that Write wrote, so a prefix check avoids decoding twice on every start.
	if !bytes.HasPrefix(data, fmt.Appendf(nil, "{\n  \"version\": %d,", Version)) {
		var header struct{ Version int }
		err = json.Unmarshal(data, &header)
		if err != nil || header.Version < 1 {
			return nil
		}
		if header.Version > Version {
			return TooNew(path)
		}
	}
	var read T
	err = json.Unmarshal(data, &read)
	if err == nil {
		*value = read
	}
	return nil
}

// TooNew returns the error for a file in a newer format.
func TooNew(path string) error {
	return problem.New(problem.Usage, "state-too-new", "%s was written by a newer gpusetup", path).
		WithFix("upgrade gpusetup, or start afresh with --state-dir DIR")
}

// Write replaces a JSON file atomically.
func Write[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return fsutil.WriteFile(path, append(data, '\n'))
}
