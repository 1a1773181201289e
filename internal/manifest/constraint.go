package manifest

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"
)

// Constraint limits a version, as ">=12.0" does. The zero value allows all.
type Constraint struct {
	// Origin is the file and line that set it.
	Origin string
	limit  versionRange
}

// Allows reports whether version meets c. Whatever follows its first three numbers is ignored,
// and a version that has no number meets only the zero Constraint.
func (c Constraint) Allows(version string) bool { return c.limit.allows(version) }

func (c Constraint) String() string { return c.limit.text }

// Constraints must all hold. The zero value allows all.
type Constraints []Constraint

// Allows reports whether version meets every constraint.
func (cs Constraints) Allows(version string) bool {
	return !slices.ContainsFunc(cs, func(c Constraint) bool { return !c.Allows(version) })
}

func (cs Constraints) String() string {
	parts := make([]string, len(cs))
	for i, c := range cs {
		if parts[i] = c.String(); len(cs) > 1 && strings.Contains(parts[i], "||") {
			parts[i] = "(" + parts[i] + ")"
		}
	}
	return strings.Join(parts, ", ")
}

type versionRange struct {
	text   string
	parsed *semver.Constraints
}

func (r *versionRange) UnmarshalText(text []byte) error {
	r.text = strings.TrimSpace(string(text))
	var err error
	r.parsed, err = semver.NewConstraint(strings.ReplaceAll(r.text, "==", "="))
	// To the library, 12.0-12.4 is one pre-release and 12,4 is two versions; neither would ever match.
	if err != nil || r.text == "" || regexp.MustCompile(`\d[-+]|\d,\d`).MatchString(r.text) {
		return invalid("%q is not a version range", text).WithFix(`write it in quotes, like ">=12.0", ">=6.1, <7", "!=12.8" or "12"`)
	}
	return nil
}

// Vendors add suffixes (19.0.0git, 5.2.21153-0) that semver would refuse or rank as pre-releases.
var leadingNumbers = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d+(\.\d+){0,2}`) })

func (r versionRange) allows(version string) bool {
	if r.parsed == nil {
		return true
	}
	parsed, err := semver.NewVersion(leadingNumbers().FindString(version))
	return err == nil && r.parsed.Check(parsed)
}

// minimumVersion is a range in which a bare number is a lower bound, as it is in cmake_minimum_required.
type minimumVersion versionRange

func (m *minimumVersion) UnmarshalText(text []byte) error {
	if len(text) > 0 && leadingNumbers().FindString(string(text)) == string(text) {
		text = append([]byte(">="), text...)
	}
	return (*versionRange)(m).UnmarshalText(text)
}
