package compile

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// WriteForClangd writes the build's compile commands in a form that clangd can use, and returns their folder.
// It returns "" if the build did not get as far as having any.
func (c *Compiler) WriteForClangd() (string, error) {
	if !fsutil.Exists(c.CommandsFile()) {
		return "", nil
	}
	commands, err := cmake.ReadCompileCommands(filepath.Dir(c.CommandsFile()))
	if err != nil {
		return "", err
	}
	job, dir := c.plan.Job, c.area.ClangdDir()
	translator, translates := backends.Of(job.Toolchain.Backend).(backend.Translator)
	entries := make([]clangdEntry, len(commands))
	for i, command := range commands {
		// An editor opens a file by its real path, not by an alias.
		unalias := job.Support.Real
		e := clangdEntry{Directory: unalias(command.Dir), File: unalias(command.Source)}
		e.Arguments = lists.Map(command.Argv, unalias)
		if translates {
			if argv := translator.ForClangd(job.Toolchain, e.Arguments, dir); argv != nil {
				e.Arguments = append(slices.DeleteFunc(argv, isSourceArgument), e.File)
				e.forGPU = backends.ReadCommand(command.Argv).ForGPU
			}
		}
		entries[i] = e
	}
	if translates && c.sources != nil {
		entries = append(entries, headerEntries(entries, c.sources.files(), job.Project)...)
	}
	err = statefile.Write(filepath.Join(dir, "compile_commands.json"), entries)
	if translates {
		for name, content := range translator.ClangdHeaders() {
			// A newer time would make clangd parse every open file again.
			if old, readErr := fsutil.ReadFile(filepath.Join(dir, name)); readErr != nil || string(old) != content {
				err = errors.Join(err, fsutil.WriteFile(filepath.Join(dir, name), []byte(content)))
			}
		}
	}
	return dir, err
}

// clangdEntry is an entry of a compilation database.
type clangdEntry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
	// forGPU is set for a translated GPU compile. Its last argument is the file.
	forGPU bool
}

func isSourceArgument(arg string) bool {
	return !strings.HasPrefix(arg, "-") && buildsys.IsTranslationUnit(arg)
}

// headerEntries gives each of the project's headers the command of a GPU source in the nearest folder that has sources
// below it, if there is one. clangd would borrow a command too, but may drop its language, or take a host file's.
func headerEntries(sources []clangdEntry, files []string, project string) []clangdEntry {
	const most = 5000
	nearest := map[string]clangdEntry{}
	for _, source := range sources {
		for dir := filepath.Dir(source.File); fsutil.Inside(dir, project); dir = filepath.Dir(dir) {
			if old, has := nearest[dir]; old.forGPU || has && !source.forGPU {
				break
			}
			nearest[dir] = source
		}
	}
	var entries []clangdEntry
	for _, file := range lists.Filter(files, buildsys.IsHeader) {
		dir := filepath.Dir(file)
		for nearest[dir].File == "" && len(dir) > len(project) {
			dir = filepath.Dir(dir)
		}
		if e := nearest[dir]; e.forGPU && len(entries) < most {
			flags := e.Arguments[:len(e.Arguments)-1]
			e.File, e.Arguments = file, slices.Concat(flags, []string{"-Wno-pragma-once-outside-header", file})
			entries = append(entries, e)
		}
	}
	return entries
}
