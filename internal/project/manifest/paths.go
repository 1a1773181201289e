package manifest

import (
	"path"
	"regexp"
	"strings"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
)

// filePath is a clean path with forward slashes. A target's name passes through unchanged.
type filePath string

func (p *filePath) UnmarshalText(text []byte) error {
	name := strings.ReplaceAll(strings.TrimSpace(string(text)), `\`, "/")
	// In double quotes, YAML turns the \v of "tools\vision" into a control character.
	if strings.ContainsFunc(strings.TrimSuffix(string(text), "\n"), unicode.IsControl) {
		return invalid("the path %q holds a control character", text).
			WithFix(`a backslash in "double quotes" starts an escape: write the path with /`)
	}
	switch {
	case name == "":
		*p = ""
	case strings.HasPrefix(name, "//"): // a Windows network path
		*p = filePath("/" + path.Clean(name))
	default:
		*p = filePath(path.Clean(name))
	}
	return nil
}

type glob string

func (g *glob) UnmarshalText(text []byte) error {
	var clean filePath
	if err := clean.UnmarshalText(text); err != nil {
		return err
	}
	*g = glob(clean)
	if clean == "" || !doublestar.ValidatePattern(string(clean)) {
		return invalid("%q is not a file pattern", text).
			WithFix("write it like docs/** or *.md, and close each [ and {")
	}
	if last := text[len(text)-1]; last == '/' || last == '\\' {
		*g = glob(path.Join(string(clean), "**"))
	}
	return nil
}

// publishGlob is a glob relative to the build folder or, if it starts with {source}/, to the source folder.
type publishGlob string

func (p *publishGlob) UnmarshalText(text []byte) error {
	rest, prefix := strings.ReplaceAll(string(text), `\`, "/"), ""
	if after, ok := strings.CutPrefix(rest, "{source}/"); ok {
		rest, prefix = after, "{source}/"
	} else {
		rest = strings.TrimPrefix(rest, "{work_dir}/")
	}
	var pattern glob
	if err := pattern.UnmarshalText([]byte(rest)); err != nil {
		return err
	}
	*p = publishGlob(prefix + string(pattern))
	used, err := placeholdersIn(rest)
	if err != nil {
		return err
	}
	if len(used) > 0 || regexp.MustCompile(`^(/|[A-Za-z]:|\.\.(/|$))`).MatchString(string(pattern)) {
		return invalid("%q is not inside the build or source directory", text).
			WithFix(`write it relative to the build directory, or start it with "{source}/"; ` +
				`no other placeholder and no .. works here`)
	}
	return nil
}

// isFolderName reports whether name can be part of a folder's name on every system.
func isFolderName(name string) bool {
	return regexp.MustCompile(`^[\pL\pN_][\pL\pM\pN_.+-]{0,63}$`).MatchString(name) && !strings.HasSuffix(name, ".") &&
		!regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)`).MatchString(name)
}
