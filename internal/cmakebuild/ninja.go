package cmakebuild

import (
	"bufio"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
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
		statement, ok := strings.CutPrefix(line, "build ")
		if !ok {
			continue
		}
		outputs, rule, inputs := parseBuildStatement(statement)
		if len(outputs) == 0 || slices.Contains([]string{"phony", "RERUN_CMAKE", "VERIFY_GLOBS", "CLEAN", "HELP"}, rule) {
			continue
		}
		made := &step{inputs: own(inputs)}
		makers[outputs[0]] = made
		made.outputs = s.makeReal(outputs)
		steps = append(steps, made)
	}

	log, _ := os.ReadFile(filepath.Join(s.job.WorkDir, ".ninja_log"))
	for line := range strings.Lines(string(log)) {
		if fields := strings.Split(line, "\t"); len(fields) == 5 && makers[fields[3]] != nil {
			start, _ := strconv.Atoi(fields[0])
			end, _ := strconv.Atoi(fields[1])
			makers[fields[3]].took = time.Duration(end-start) * time.Millisecond
		}
	}
	return steps, s.readNinjaDeps(ctx, makers, own)
}

// readNinjaDeps streams the listing, which runs to a thousand lines an object.
func (s *System) readNinjaDeps(ctx context.Context, makers map[string]*step, own func([]string) []string) error {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(s.run(ctx, []string{s.builder.Path, "-t", "deps"}, writer)) }()

	var current *step
	lines := bufio.NewScanner(reader)
	for lines.Scan() {
		if header, indented := strings.CutPrefix(lines.Text(), "    "); !indented {
			object, _, _ := strings.Cut(lines.Text(), ": #deps ")
			current = makers[object]
		} else if current != nil {
			current.inputs = append(current.inputs, own([]string{strings.TrimSuffix(header, "\r")})...)
		}
	}
	return lines.Err()
}

// parseBuildStatement reads "outputs | more: rule inputs | more || order-only", and leaves out the order-only inputs.
func parseBuildStatement(statement string) (outputs []string, rule string, inputs []string) {
	// The only variable in CMake's paths stands for the build folder.
	statement = strings.ReplaceAll(strings.TrimRight(statement, "\r\n"), "${cmake_ninja_workdir}", "") + " "
	var word []byte
	list := &outputs
	for i := 0; i < len(statement); i++ {
		switch c := statement[i]; {
		case c == '$' && i+1 < len(statement):
			i++
			word = append(word, statement[i])
		case c != ' ' && c != ':':
			word = append(word, c)
		case string(word) == "||":
			i = len(statement)
		default:
			if len(word) > 0 && string(word) != "|" {
				*list = append(*list, string(word))
			}
			if word = word[:0]; c == ':' {
				list = &inputs
			}
		}
	}
	if len(inputs) == 0 {
		return nil, "", nil
	}
	return outputs, inputs[0], inputs[1:]
}
