package cmakebuild

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
)

// readMakefiles reads the rules of every target's build.make, and the depfile beside each object.
func (s *System) readMakefiles(context.Context) ([]*step, error) {
	own := s.ownFiles()
	var steps []*step
	err := s.walkTargetFiles(func(path string) error {
		if filepath.Base(path) != "build.make" {
			return nil
		}
		text, err := os.ReadFile(path)
		prerequisites, made := parseMakeRules(string(text))
		for _, output := range made {
			inputs := prerequisites[output]
			depfile, _ := os.ReadFile(s.real(output) + ".d")
			discovered, _ := parseMakeRules(string(depfile))
			for _, headers := range discovered {
				inputs = append(inputs, headers...)
			}
			steps = append(steps, &step{outputs: []string{s.real(output)}, inputs: own(inputs)})
		}
		return err
	})
	return steps, err
}

// parseMakeRules reads the subset of Make that CMake and compilers write. made are the targets that have a recipe.
func parseMakeRules(text string) (prerequisites map[string][]string, made []string) {
	prerequisites = map[string][]string{}
	target := ""
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		if strings.HasPrefix(line, "\t") && target != "" {
			made, target = append(made, target), ""
		}
		left, right, isRule := strings.Cut(strings.TrimRight(line, "\r\n")+" ", ": ")
		if targets := makeWords(left); isRule && len(targets) == 1 && line[0] != '\t' && line[0] != '#' {
			target = targets[0]
			prerequisites[target] = append(prerequisites[target], makeWords(right)...)
		}
	}
	return prerequisites, made
}

func makeWords(text string) []string {
	words := strings.Fields(strings.ReplaceAll(text, `\ `, "\x00"))
	unescape := strings.NewReplacer("\x00", " ", `\#`, "#", "$$", "$", "$(EQUALS)", "=")
	for i, word := range words {
		words[i] = unescape.Replace(word)
	}
	return words
}

// walkTargetFiles visits the files in this build's CMakeFiles/<target>.dir folders, and not those of nested builds.
func (s *System) walkTargetFiles(visit func(path string) error) error {
	return filepath.WalkDir(s.job.WorkDir, func(path string, entry fs.DirEntry, err error) error {
		rel, _ := fsutil.Below(s.job.WorkDir, path)
		rel = filepath.ToSlash(rel)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && rel != "." && (entry.Name() == ".git" || fsutil.Exists(filepath.Join(path, "CMakeCache.txt"))):
			return filepath.SkipDir
		case !entry.IsDir() && strings.Contains(rel, "CMakeFiles/") && strings.Contains(rel, ".dir/"):
			return visit(path)
		}
		return nil
	})
}
