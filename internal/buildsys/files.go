package buildsys

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// IsTranslationUnit reports whether, by its name, a file is compiled by itself and not included.
func IsTranslationUnit(path string) bool {
	return slices.Contains([]string{".c", ".cc", ".cpp", ".cxx", ".cu", ".hip"}, strings.ToLower(filepath.Ext(path)))
}

// IsProse reports whether, by its name, a file is for people to read.
func IsProse(path string) bool {
	return slices.Contains([]string{".md", ".rst", ".adoc"}, strings.ToLower(filepath.Ext(path)))
}

// Age makes an output older than any of its inputs.
func Age(path string) error {
	return os.Chtimes(path, time.Time{}, time.Unix(1, 0))
}
