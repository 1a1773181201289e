package cmakebuild

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// readNinja joins build.ninja's steps with the headers and times in Ninja's logs.
func (s *System) readNinja(ctx context.Context) ([]*step, error) {
	text, err := os.ReadFile(filepath.Join(s.job.WorkDir, "build.ninja"))
	if err != nil {
		return nil, err
	}
	own := s.ownFiles()
	var steps []*step
	makers := map[string]*step{}
	for line := range strings.Lines(string(text)) {
		build := parseStatement(line)
		if len(build.outputs) == 0 || slices.Contains([]string{"phony", "RERUN_CMAKE", "VERIFY_GLOBS", "CLEAN", "HELP"}, build.rule) {
			continue
		}
		made := &step{inputs: own(build.inputs)}
		makers[filepath.ToSlash(build.outputs[0])] = made
		made.outputs = s.makeReal(build.outputs)
		steps = append(steps, made)
	}
	for _, entry := range s.readNinjaLog() {
		if made := makers[entry.output]; made != nil {
			made.took = entry.end - entry.start
		}
	}
	return steps, s.readNinjaDeps(ctx, makers, own)
}

// statement is a line of build.ninja: "build outputs | more: rule inputs | more || after".
type statement struct {
	outputs []string
	rule    string
	// after are the order-only inputs, which must exist first but are not read.
	inputs, after []string
}

// parseStatement returns the zero value for any other line.
func parseStatement(line string) statement {
	line, ok := strings.CutPrefix(line, "build ")
	if !ok {
		return statement{}
	}
	// The only variable in CMake's paths stands for the build folder.
	line = strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "${cmake_ninja_workdir}", "") + " "
	var parsed statement
	var word []byte
	list := &parsed.outputs
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '$' && i+1 < len(line):
			i++
			word = append(word, line[i])
		case c != ' ' && c != ':':
			word = append(word, c)
		case string(word) == "||":
			word, list = word[:0], &parsed.after
		default:
			if len(word) > 0 && string(word) != "|" {
				*list = append(*list, string(word))
			}
			if word = word[:0]; c == ':' {
				list = &parsed.inputs
			}
		}
	}
	if len(parsed.outputs) == 0 || len(parsed.inputs) == 0 {
		return statement{}
	}
	parsed.rule, parsed.inputs = parsed.inputs[0], parsed.inputs[1:]
	return parsed
}
