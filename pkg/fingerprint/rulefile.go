package fingerprint

import (
	"io"
	"slices"
	"strings"
)

// ruleFile is an ignore file, or a file of git's that leads to one.
// Its text is kept so that it costs a stat like any other file.
type ruleFile struct {
	path  string
	stamp stamp
	text  string
}

// maxRuleFileSize bounds an ignore file. A larger one is not applied, which only tracks more.
const maxRuleFileSize = 1 << 20

// ruleText returns the text of a rule file, or "" if there is none to read.
func (s *scan) ruleText(path string) string {
	now := statPath(path)
	if now.kind != kindFile || now.stamp.size > maxRuleFileSize {
		return ""
	}
	var f ruleFile
	i, known := slices.BinarySearchFunc(s.cache.ruleFiles, path, func(f ruleFile, path string) int { return strings.Compare(f.path, path) })
	if known && s.cache.ruleFiles[i].stamp == now.stamp {
		f = s.cache.ruleFiles[i]
	} else {
		file, err := openPath(path)
		if err != nil {
			return ""
		}
		defer file.Close()
		text, err := io.ReadAll(io.LimitReader(file, now.stamp.size))
		if err != nil {
			return ""
		}
		if f = (ruleFile{path, now.stamp, string(text)}); !s.trust(now.stamp) {
			return f.text
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ruleFiles = append(s.ruleFiles, f)
	return f.text
}
