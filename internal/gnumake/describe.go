package gnumake

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/store"
)

func (s *System) commandsFile() string { return filepath.Join(s.job.WorkDir, "compile_commands.json") }

// Describe implements buildsys.System. The commands are those that ran, so there are none before the first Compile.
func (s *System) Describe(context.Context) (buildsys.Description, error) {
	o, l := s.outline(), s.ledger()
	description := buildsys.Description{CommandsFile: s.commandsFile()}
	add := func(product buildsys.Product) {
		if !slices.ContainsFunc(description.Products, func(p buildsys.Product) bool { return p.Name == product.Name }) {
			description.Products = append(description.Products, product)
		}
	}
	var linked []string
	for _, output := range l.calls(s.setting()) {
		c := l.Outputs[output].Call
		if !s.began.IsZero() {
			description.Commands = append(description.Commands, c.commands()...)
		}
		if kind := c.kind(); kind != buildsys.Other && fsutil.IsFile(output) {
			name := fsutil.Shorten(s.job.Source, output)
			add(buildsys.Product{Name: name, Kind: kind, Path: output})
			linked = append(linked, name)
		}
	}
	for _, name := range s.job.Named() {
		add(buildsys.Product{Name: name, Kind: buildsys.Executable, Path: s.path(name)})
	}
	for _, name := range s.job.Settings.Targets {
		if r, _ := o.rule(s.path(name)); !r.Phony && fsutil.IsFile(s.path(name)) {
			add(buildsys.Product{Name: name, Path: s.path(name)})
		} else {
			add(buildsys.Product{Name: name, Needs: linked})
		}
	}
	return description, o.checkTargets()
}

// writeCommands writes the compilation database that editors read.
func (c compilation) writeCommands() error {
	type command struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Arguments []string `json:"arguments"`
	}
	commands := []command{}
	for _, output := range c.ledger.calls(c.setting) {
		for _, compile := range c.ledger.Outputs[output].Call.commands() {
			commands = append(commands, command{compile.Dir, compile.Source, compile.Argv})
		}
	}
	return store.Write(c.commandsFile(), commands)
}
