package profiles

import (
	"cmp"
	"slices"
	"strings"
)

// lineage lists the files that make up a profile, the most basic first.
func (s *Set) lineage(name string, on System) ([]*file, error) {
	var files []*file
	var chain []string
	for name != "" {
		chain = append(chain, name)
		files = slices.Concat(s.files[name], files)
		var err error
		if name, err = s.base(chain, on); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// base names the profile beneath the last of a chain, or is "" at the bottom.
func (s *Set) base(chain []string, on System) (string, error) {
	name := chain[len(chain)-1]
	for i, f := range slices.Backward(s.files[name]) {
		base := strings.ToLower(f.Extends.Value)
		switch {
		case base == "", base == name && i > 0: // an override may say that it extends its namesake
			continue
		case s.files[base] == nil:
			return "", f.errorf(f.Extends.Line, "it extends %q, which is not a profile", f.Extends.Value).WithFix("%s", s.suggest(base))
		case slices.Contains(chain, base):
			return "", f.errorf(f.Extends.Line, "profiles extend each other in a circle: %s", strings.Join(append(chain, base), ", ")).
				WithFix("remove one of their extends keys")
		}
		return base, nil
	}
	if slices.Contains(chain, generic) {
		return "", nil
	}
	for _, fit := range s.fits(on) {
		if !s.restsOn(fit.name, chain) {
			return fit.name, nil
		}
	}
	return generic, nil
}

// restsOn reports whether a profile is one of the chain, or extends one of them.
func (s *Set) restsOn(name string, chain []string) bool {
	for range len(s.files) {
		if slices.Contains(chain, name) {
			return true
		}
		base := ""
		for _, f := range s.files[name] {
			if extends := strings.ToLower(f.Extends.Value); extends != name {
				base = cmp.Or(extends, base)
			}
		}
		name = base
	}
	return false
}
