package main

import (
	"io/fs"
	"slices"
)

// withoutState hides gpusetup's state from a copy of a project.
type withoutState struct{ fs.FS }

func (w withoutState) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(w.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".gpusetup" }), err
}

func (w withoutState) ReadLink(name string) (string, error)   { return fs.ReadLink(w.FS, name) }
func (w withoutState) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.FS, name) }
