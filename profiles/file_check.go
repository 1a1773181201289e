package profiles

import (
	"path"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/shell"
	"github.com/gpusetup/gpusetup/internal/base/yamlfile"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// flagList is a list of arguments. One string is split as a shell would split it.
type flagList []string

func (l *flagList) UnmarshalText(text []byte) error {
	*l = shell.Split(string(text))
	return nil
}

func (f *file) errorf(line int, format string, args ...any) *problem.Error {
	return yamlfile.Errorf(f.path, line, "profile-invalid", format, args...)
}

// check rejects values that could never match, or that would be misread when passed to a build.
func (f *file) check() error {
	if m := f.Match.Value; f.Match.Given() {
		if len(m.OS) == 0 && m.Platform == "" {
			return f.errorf(f.Match.Line, "match names neither an os nor a platform").
				WithFix(`write os: "*" to match every machine`)
		}
		if !slices.Contains([]string{"", "wsl", "jetson"}, m.Platform) {
			return f.errorf(f.Match.Line, "unknown platform %q", m.Platform).WithFix("write wsl or jetson")
		}
		if err := f.checkGlobs(f.Match.Line, &m.OS, &m.Version); err != nil {
			return err
		}
	}
	for _, r := range f.Releases {
		if len(r.Value.OS) == 0 {
			return f.errorf(r.Line, "this release has no os").
				WithFix("name it by os-release's ID and VERSION_ID, such as os: debian-12")
		}
		if err := f.checkGlobs(r.Line, &r.Value.OS); err != nil {
			return err
		}
		if err := f.checkValues(r.Value.values); err != nil {
			return err
		}
	}
	return f.checkValues(f.values)
}

func (f *file) checkValues(v values) error {
	for _, entry := range slices.Concat(v.CUDA.Env, v.HIP.Env, v.CUDA.Defines, v.HIP.Defines) {
		if entry.Key == "" || strings.ContainsAny(entry.Key, "=\x00\n") || strings.Contains(entry.Value.Value, "\x00") {
			return f.errorf(entry.Line, "%q cannot be set as a variable", entry.Key).WithFix("write NAME: value")
		}
	}
	if err := f.checkGlobs(v.Search.Line, v.Search.Value.lists()...); err != nil {
		return err
	}
	seen := map[string]bool{}
	for _, layout := range v.Layouts {
		l := layout.Value
		switch {
		case l.Name == "" || seen[l.Name]:
			return f.errorf(layout.Line, "this layout has no name of its own").
				WithFix("give each layout a different name")
		case !slices.Contains([]string{"", "cuda", "hip"}, l.Backend):
			return f.errorf(layout.Line, "layout %s has the unknown backend %q", l.Name, l.Backend).
				WithFix("write cuda or hip")
		}
		seen[l.Name] = true
		if err := f.checkGlobs(layout.Line, l.lists()...); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) checkGlobs(line int, lists ...*[]string) error {
	for _, list := range lists {
		for _, glob := range *list {
			if _, err := path.Match(glob, ""); err != nil || glob == "" {
				return f.errorf(line, "%q is not a valid pattern", glob).
					WithFix(`close each [, and separate directories with /`)
			}
		}
	}
	return nil
}

// checkLayouts rejects a new layout that lacks a backend or compilers, and one that changes an inherited layout's
// backend.
func (f *file) checkLayouts(v values, inherited []Layout) error {
	var names []string
	for _, layout := range inherited {
		names = append(names, layout.Name)
	}
	for _, layout := range v.Layouts {
		l := layout.Value
		i := slices.Index(names, l.Name)
		switch {
		case i < 0 && (l.Backend == "" || len(l.Compilers) == 0):
			return f.errorf(layout.Line, "the new layout %s needs a backend and compilers", l.Name).
				WithFix("add them, or name the layout to add to: %s", strings.Join(names, ", "))
		case i >= 0 && l.Backend != "" && l.Backend != inherited[i].Backend:
			return f.errorf(layout.Line, "%s is already a %s layout", l.Name, inherited[i].Backend).
				WithFix("give yours another name")
		}
	}
	return nil
}
