package gnumake

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/proc"
)

// settingName is the file in the journal that says which setting its calls belong to.
const settingName = "setting"

// compilation is one Compile.
type compilation struct {
	*System
	outline outline
	ledger  ledger
	setting string
	jobs    int
	log     *stepCounter
}

// Compile implements buildsys.System. It makes stale outputs look so to Make, and then checks that Make agreed.
func (s *System) Compile(ctx context.Context, jobs int, log io.Writer) error {
	s.began = time.Now()
	c := compilation{System: s, outline: s.outline(), ledger: s.ledger(), setting: s.setting(), jobs: jobs}
	due, err := c.evict()
	if err != nil {
		return err
	}
	c.log = &stepCounter{out: log, journal: s.journalDir(), total: len(due)}
	// With nothing to go by, what the dry run did not show may be stale too.
	force := c.outline.Partial && len(c.ledger.calls(c.setting)) == 0
	before := map[string]string{}
	for _, path := range due {
		before[path] = stampOf(path)
	}
	if err := c.make(ctx, force); err != nil {
		return err
	}
	if missed := c.missed(before); missed != "" && !force {
		fmt.Fprintf(c.log, "gpusetup: make left %s stale, so all is made again\n", fsutil.Shorten(s.job.Source, missed))
		if err := c.make(ctx, true); err != nil {
			return err
		}
	}
	return errors.Join(c.writeCommands(), os.WriteFile(s.builtFile(), []byte(c.setting), 0o666))
}

func (c compilation) make(ctx context.Context, force bool) error {
	options := append([]string{"-j", strconv.Itoa(c.jobs)}, c.routing(c.outline)...)
	if force {
		options = slices.Concat(options, []string{"--always-make"}, assumeOld(c.settled(c.outline)))
	}
	// existed holds the stamps of the targets that are there and not ours.
	existed := map[string]string{}
	for _, r := range c.outline.Rules {
		if fsutil.Exists(r.Target) && !c.ledger.ours(r.Target) {
			existed[r.Target] = stampOf(r.Target)
		}
	}
	if err := fsutil.WriteFile(filepath.Join(c.journalDir(), settingName), []byte(c.setting)); err != nil {
		return err
	}
	env := c.env().With(journalVariable, c.journalDir())
	err := c.run(ctx, c.command(c.job.Settings.Targets, options...), env, c.log)
	if err == nil && len(c.outline.MoreGoals) > 0 {
		err = c.run(ctx, c.command(c.outline.MoreGoals, options...), env, c.log)
	}
	c.log.endRun()

	made, absorbErr := c.absorb(c.ledger, c.outline, c.setting)
	if absorbErr == nil {
		c.record(ctx, existed, made, err == nil)
		absorbErr = c.saveLedger(c.ledger)
	}
	if err == nil {
		return absorbErr
	}
	return err
}

// record enters the targets as Make left them. After a failure, one that it wrote may be half a file.
func (c compilation) record(ctx context.Context, existed map[string]string, made map[string]bool, succeeded bool) {
	for path, recipe := range c.outline.recipes() {
		e, stamp := c.ledger.Outputs[path], stampOf(path)
		if e == nil {
			e = &entry{}
		} else if e.Stamp == stamp && !succeeded && !made[path] {
			continue
		}
		whole := made[path] && e.Stamp == stamp
		before, wasThere := existed[path]
		e.Rewritten = wasThere && (before != stamp || e.Rewritten && e.Stamp == stamp)
		e.Setting, e.Recipe, e.Stamp = "", recipe, stamp
		e.Ours = !wasThere || made[path] && c.wroteAll(ctx, path, *e.Call)
		if r, _ := c.outline.rule(path); e.Call == nil && succeeded {
			e.Sources = contentOf(r.Prerequisites)
		}
		if succeeded || whole {
			e.Setting = c.setting
		}
		c.ledger.Outputs[path] = e
	}
	// A recipe may go on to change what the compiler wrote, as strip does.
	for path := range made {
		if succeeded {
			c.ledger.Outputs[path].Stamp = stampOf(path)
		}
	}
}

// wroteAll is false for an archive that had members before, which the archiver keeps and no rule may make again.
func (c compilation) wroteAll(ctx context.Context, path string, by call) bool {
	if !by.archives() {
		return true
	}
	listing, err := proc.Command{Argv: []string{by.Argv[0], "t", path}, Env: c.job.Env}.Output(ctx)
	for member := range strings.Lines(listing) {
		if !slices.ContainsFunc(by.files(), func(file string) bool { return filepath.Base(file) == filepath.Base(strings.TrimSpace(member)) }) {
			return false
		}
	}
	return err == nil
}

// missed names an output that Make should have made and did not, as happens when a Makefile leaves out a prerequisite.
func (c compilation) missed(before map[string]string) string {
	for path, stamp := range before {
		if stamp != "" && stamp == stampOf(path) {
			return path
		}
	}
	g := c.graph(c.outline, c.ledger)
	for _, output := range c.ledger.calls(c.setting) {
		made, err := os.Stat(output)
		if err != nil {
			continue
		}
		for _, input := range g.inputs[output] {
			if info, err := os.Stat(input); err == nil && c.ledger.ours(input) && info.ModTime().After(made.ModTime()) {
				return output
			}
		}
	}
	return ""
}
