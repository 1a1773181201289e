package proc

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/lists"
)

// Env is a process environment of KEY=VALUE entries. Its methods return copies.
type Env []string

func sameName(a, b string) bool {
	return a == b || runtime.GOOS == "windows" && strings.EqualFold(a, b)
}

// Lookup tells an empty variable from an unset one.
func (e Env) Lookup(name string) (string, bool) {
	for _, entry := range slices.Backward(e) {
		if key, value, _ := strings.Cut(entry, "="); sameName(key, name) {
			return value, true
		}
	}
	return "", false
}

// Get returns a variable's value, or "".
func (e Env) Get(name string) string {
	value, _ := e.Lookup(name)
	return value
}

// Without removes variables.
func (e Env) Without(names ...string) Env {
	return slices.DeleteFunc(append(Env{}, e...), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(name string) bool { return sameName(key, name) })
	})
}

// With sets one variable.
func (e Env) With(name, value string) Env {
	return append(e.Without(name), name+"="+value)
}

// WithAll sets several variables.
func (e Env) WithAll(values map[string]string) Env {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		e = e.With(name, values[name])
	}
	return e
}

// WithFirst puts folders at the front of a search path such as PATH.
func (e Env) WithFirst(name string, dirs ...string) Env {
	if len(dirs) == 0 {
		return e
	}
	list := lists.AppendNew(nil, slices.Concat(dirs, filepath.SplitList(e.Get(name)))...)
	return e.With(name, strings.Join(list, string(os.PathListSeparator)))
}

// Since lists what must be set and unset to turn base into e.
func (e Env) Since(base Env) (set Env, unset []string) {
	for _, entry := range e {
		name, _, _ := strings.Cut(entry, "=")
		if old, ok := base.Lookup(name); !ok || old != e.Get(name) {
			set = append(set, entry)
		}
	}
	for _, entry := range base {
		name, _, _ := strings.Cut(entry, "=")
		if _, ok := e.Lookup(name); !ok {
			unset = append(unset, name)
		}
	}
	slices.Sort(set)
	slices.Sort(unset)
	return set, unset
}

// LibraryPath names the variable through which this OS finds shared libraries.
func LibraryPath() string {
	if runtime.GOOS == "windows" {
		return "PATH"
	}
	return "LD_LIBRARY_PATH"
}
