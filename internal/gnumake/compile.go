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
	"time"

	"github.com/gpusetup/gpusetup/internal/buildsys"
	"github.com/gpusetup/gpusetup/internal/fsutil"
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

// evict deletes the stale outputs that are ours and ages the others. It returns those that a compiler must make again.
func (c compilation) evict() (due []string, err error) {
	recipes, stale := c.outline.recipes(), map[string]bool{}
	for _, r := range c.outline.Rules {
		e := c.ledger.Outputs[r.Target]
		switch info, err := os.Stat(r.Target); {
		case r.Phony, err == nil && info.IsDir():
		case c.madeOnce(r):
			// It is stale only if it is ours, and would now be made in another way.
			stale[r.Target] = c.ledger.ours(r.Target) && e.Recipe != recipes[r.Target]
		default:
			stale[r.Target] = e == nil || e.Setting != c.setting || e.Recipe != recipes[r.Target] || e.Stamp != stampOf(r.Target)
		}
	}
	c.graph(c.outline, c.ledger).spread(stale)

	var errs []error
	for _, r := range c.outline.Rules {
		if r.Phony || !stale[r.Target] {
			continue
		}
		if c.compiles(c.outline, r) {
			due = append(due, r.Target)
		}
		if c.ledger.ours(r.Target) {
			errs = append(errs, os.Remove(r.Target))
		} else if info, err := os.Lstat(r.Target); err == nil && info.Mode().IsRegular() {
			_ = buildsys.Age(r.Target)
		}
		delete(c.ledger.Outputs, r.Target)
	}
	// What a recipe makes under another name than its target's.
	for path, e := range c.ledger.Outputs {
		if _, isTarget := recipes[path]; isTarget || e.Call == nil {
			continue
		}
		if e.Setting == "" && e.Recipe == "" || e.Setting == c.setting && (stale[path] || e.Stamp != stampOf(path)) {
			due = append(due, path)
			delete(c.ledger.Outputs, path)
		} else if e.Recipe != "" && e.Setting == c.setting && !c.outline.Partial {
			e.Setting = "" // a target that has left the build
		}
	}
	return due, errors.Join(append(errs, c.saveLedger(c.ledger))...)
}

func (c compilation) madeOnce(r rule) bool {
	return len(r.Prerequisites) == 0 && !c.compiles(c.outline, r)
}

func (c compilation) make(ctx context.Context, force bool) error {
	options := append([]string{"-j", strconv.Itoa(c.jobs)}, c.routing(c.outline)...)
	if force {
		options = slices.Concat(options, []string{"--always-make"}, assumeOld(c.settled(c.outline)))
	}
	existed := map[string]bool{}
	for _, r := range c.outline.Rules {
		existed[r.Target] = fsutil.Exists(r.Target) && !c.ledger.ours(r.Target)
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
		c.record(existed, made, err == nil)
		absorbErr = c.saveLedger(c.ledger)
	}
	if err == nil {
		return absorbErr
	}
	return err
}

// record enters the targets as Make left them. After a failure, one that it wrote may be half a file.
func (c compilation) record(existed, made map[string]bool, succeeded bool) {
	for path, recipe := range c.outline.recipes() {
		e, stamp := c.ledger.Outputs[path], stampOf(path)
		if e == nil {
			e = &entry{}
		} else if e.Stamp == stamp && !succeeded {
			continue
		}
		e.Setting, e.Recipe, e.Stamp, e.Ours = "", recipe, stamp, made[path] || !existed[path]
		if succeeded {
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
