package matrix

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// Output is a file that the user wants the results in, or "" for none.
type Output string

// Check refuses, before the long build, a file that cannot be written or that holds something other than results.
func (o Output) Check() error {
	if o == "" {
		return nil
	}
	path := string(o)
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		trial := path + fsutil.TempSuffix
		defer fsutil.Discard(trial)
		return o.unwritable(fsutil.WriteFile(trial, nil))
	case err != nil:
		return o.unwritable(err)
	case !info.Mode().IsRegular() && !info.IsDir():
		return nil // such as /dev/stdout, or a pipe
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return o.unwritable(err)
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 512))
	isResults := bytes.Contains(head, []byte("<testsuite")) || bytes.HasPrefix(head, []byte("{\n  \"schema\": "))
	if len(head) > 0 && !isResults {
		return problem.New(problem.Usage, "report-unwritable", "%s holds something other than earlier results", path).
			WithFix("name another file, or remove this one")
	}
	return nil
}

// Write writes the file in place, so that a symlink or a device is not replaced by a regular file.
func (o Output) Write(content []byte) error {
	if o == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(string(o)), 0o777); err != nil {
		return o.unwritable(err)
	}
	return o.unwritable(os.WriteFile(string(o), content, 0o666))
}

func (o Output) unwritable(err error) error {
	if err == nil {
		return nil
	}
	return problem.New(problem.Usage, "report-unwritable", "cannot write the results to %s: %v", o, err).
		WithFix("name a file in a directory that you can write")
}
