package gnumake

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/artifact/stage"
	"github.com/gpusetup/gpusetup/internal/base/fsutil"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/base/statefile"
	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/pkg/cmake"
)

func (s *System) commandsFile() string { return filepath.Join(s.job.WorkDir, "compile_commands.json") }

// Describe implements buildsys.System. The commands are those that ran, so there are none before Compile.
func (s *System) Describe(context.Context) (buildsys.Description, error) {
	description := buildsys.Description{CommandsFile: s.commandsFile(), Copy: privateCopy{s.copy, s}}
	if s.compiled {
		description.Commands = s.commands()
	}
	if s.record.Serial {
		description.Changes = []string{serialChange}
	}
	listed := map[string]bool{}
	add := func(product stage.Product) {
		if !listed[product.Name] {
			listed[product.Name], description.Products = true, append(description.Products, product)
		}
	}
	var linked []string
	for _, output := range s.record.outputs() {
		if kind := s.record.Calls[output].kind(); kind != stage.Other && fsutil.IsFile(output) {
			name := fsutil.Shorten(s.job.Source, s.copy.Original(output))
			add(stage.Product{Name: name, Kind: kind, Path: output})
			linked = append(linked, name)
		}
	}
	for _, name := range s.job.Named() {
		add(stage.Product{Name: name, Kind: stage.Executable, Path: s.path(name)})
	}
	description.Made = lists.Filter(slices.Sorted(maps.Keys(s.record.Results)), s.isProduct)
	o := s.record.Outline
	for _, name := range s.job.Settings.Targets {
		isPhony := func(r rule) bool { return r.Phony && r.Target == s.path(name) }
		if fsutil.IsFile(s.path(name)) && !slices.ContainsFunc(o.Rules, isPhony) {
			add(stage.Product{Name: name, Path: s.path(name)})
		} else {
			add(stage.Product{Name: name, Needs: linked})
		}
	}
	return description, o.checkTargets()
}

// commands returns the compile commands, with their paths rewritten to the user's tree.
func (s *System) commands() []cmake.CompileCommand {
	return s.commandsOf(lists.Map(s.record.outputs(), func(output string) call { return s.record.Calls[output] }))
}

func (s *System) commandsOf(calls []call) []cmake.CompileCommand {
	isOurs := func(arg string) bool { return strings.Contains(arg, "-ffile-prefix-map="+s.copy.Tree()+"/=") }
	var commands []cmake.CompileCommand
	for _, c := range calls {
		for _, command := range c.commands() {
			command.Dir, command.Source = s.copy.Original(command.Dir), s.copy.Original(command.Source)
			command.Argv = lists.Map(slices.DeleteFunc(slices.Clone(command.Argv), isOurs), s.copy.Original)
			commands = append(commands, command)
		}
	}
	return commands
}

// writeCommands writes the compilation database that editors read. After a failure it also has the commands that
// failed, and those that only the dry run has shown.
func (s *System) writeCommands() error {
	type entry struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Arguments []string `json:"arguments"`
	}
	commands, listed := s.commands(), map[string]bool{}
	for _, command := range commands {
		listed[command.Source] = true
	}
	others := lists.Filter(slices.Collect(maps.Values(s.record.Calls)), func(c call) bool { return c.Failed })
	for _, r := range s.record.Outline.Rules {
		for _, c := range r.calls {
			c.Argv = lists.Map(c.Argv, s.withoutSecrets)
			others = append(others, c)
		}
	}
	for _, command := range s.commandsOf(others) {
		if !listed[command.Source] {
			listed[command.Source], commands = true, append(commands, command)
		}
	}
	return statefile.Write(s.commandsFile(), lists.Map(commands, func(c cmake.CompileCommand) entry {
		return entry{c.Dir, c.Source, c.Argv}
	}))
}

// UnusedDefines implements buildsys.System. Make does not report them.
func (s *System) UnusedDefines(io.Reader) []string { return nil }
