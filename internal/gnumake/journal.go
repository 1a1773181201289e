package gnumake

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// journalVariable names the folder in which shims record their calls, a file for each process.
const journalVariable = "GPUSETUP_MAKE_JOURNAL"

// call is a run of a compiler or the archiver that succeeded.
type call struct {
	Dir  string   `json:"dir"`
	Argv []string `json:"argv"`

	ended time.Time
}

func (s *System) journalDir() string { return filepath.Join(s.job.WorkDir, "journal") }

func (s *System) readJournal() []call {
	var calls []call
	files, _ := os.ReadDir(s.journalDir())
	for _, file := range files {
		data, _ := os.ReadFile(filepath.Join(s.journalDir(), file.Name()))
		info, err := file.Info()
		if err != nil {
			continue
		}
		// A record is the number of words, the folder, and the words of the command.
		for fields := strings.Split(s.job.Support.Real(string(data)), "\x00"); ; {
			count, err := strconv.Atoi(fields[0])
			if err != nil || count < 1 || len(fields) < count+3 {
				break
			}
			calls = append(calls, call{s.asGiven(fields[1]), fields[2 : count+2], info.ModTime()})
			fields = fields[count+2:]
		}
	}
	slices.SortStableFunc(calls, func(a, b call) int { return a.ended.Compare(b.ended) })
	return calls
}

// asGiven undoes the resolving of links in the source folder's path.
func (s *System) asGiven(dir string) string {
	if resolved, err := filepath.EvalSymlinks(s.job.Source); err == nil {
		if rel, inside := fsutil.Below(resolved, dir); inside {
			return filepath.Join(s.job.Source, rel)
		}
	}
	return dir
}

func (c call) has(flags ...string) bool {
	return slices.ContainsFunc(c.Argv[1:], func(arg string) bool { return slices.Contains(flags, arg) })
}

func (c call) archives() bool { return filepath.Base(c.Argv[0]) == "ar" }

func (c call) links() bool {
	return !c.archives() && !c.has("-c", "-dc", "--compile", "-dlink", "-r", "-E", "-S", "-M", "-MM", "-fsyntax-only",
		"-ptx", "--ptx", "-cubin", "--cubin", "-fatbin", "--fatbin", "--genco")
}

// files lists the arguments that are no option, nor the value of one of those that name an output.
func (c call) files() []string {
	var files []string
	for i, arg := range c.Argv[1:] {
		if !strings.HasPrefix(arg, "-") && !slices.Contains([]string{"-o", "--output-file", "-MF", "-MT", "-MQ"}, c.Argv[i]) {
			files = append(files, fsutil.Abs(c.Dir, arg))
		}
	}
	return files
}

func (c call) sources() []string {
	sources := slices.DeleteFunc(c.files(), func(file string) bool { return !buildsys.IsTranslationUnit(file) })
	if len(sources) == 0 && c.has("-c") {
		return slices.DeleteFunc(c.files(), func(file string) bool { return !fsutil.IsFile(file) })
	}
	return sources
}

func (c call) value(options ...string) string {
	for i, arg := range slices.Backward(c.Argv[:len(c.Argv)-1]) {
		if slices.Contains(options, arg) {
			return fsutil.Abs(c.Dir, c.Argv[i+1])
		}
	}
	return ""
}

func (c call) outputs() []string {
	switch named := c.value("-o", "--output-file"); {
	case c.archives():
		if len(c.Argv) > 2 && strings.ContainsAny(c.Argv[1], "rq") {
			return []string{fsutil.Abs(c.Dir, c.Argv[2])}
		}
	case named != "":
		return []string{named}
	case c.links():
		return []string{filepath.Join(c.Dir, "a.out")}
	case c.has("-c", "-dc", "--compile"):
		var objects []string
		for _, source := range c.sources() {
			objects = append(objects, filepath.Join(c.Dir, stem(filepath.Base(source))+".o"))
		}
		return objects
	}
	return nil
}

// commands gives the call once for each source that it compiles.
func (c call) commands() []cmake.CompileCommand {
	var commands []cmake.CompileCommand
	for _, source := range c.sources() {
		commands = append(commands, cmake.CompileCommand{Dir: c.Dir, Source: source, Argv: c.Argv})
	}
	return commands
}

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }
