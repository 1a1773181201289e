package compile

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

// WriteForClangd writes the build's compile commands in a form that clangd can use, and returns their folder. It returns
// "" if the build did not get as far as having any.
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
	type entry struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Arguments []string `json:"arguments"`
	}
	entries := make([]entry, len(commands))
	for i, command := range commands {
		// An editor opens a file by its real path, not by an alias.
		e := entry{job.Support.Real(command.Dir), job.Support.Real(command.Source), lists.Map(command.Argv, job.Support.Real)}
		if translates {
			if argv := translator.ForClangd(job.Toolchain, e.Arguments, dir); argv != nil {
				isSource := func(arg string) bool { return arg != "" && arg[0] != '-' && buildsys.IsTranslationUnit(arg) }
				e.Arguments = append(slices.DeleteFunc(argv, isSource), e.File)
			}
		}
		entries[i] = e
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
