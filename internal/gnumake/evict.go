package gnumake

import (
	"errors"
	"os"

	"github.com/gpusetup/gpusetup/internal/buildsys"
)

// evict deletes the stale outputs that are ours and ages the others. It returns those that a compiler must make again.
func (c compilation) evict() (due []string, err error) {
	recipes, stale := c.outline.recipes(), map[string]bool{}
	for _, r := range c.outline.Rules {
		e := c.ledger.Outputs[r.Target]
		switch info, err := os.Stat(r.Target); {
		case r.Phony, err == nil && info.IsDir():
		case c.usersOwn(c.outline, c.ledger, r):
			// An edit to it reaches what is made from it.
			stale[r.Target] = e == nil || e.Stamp != stampOf(r.Target)
		case c.madeOnce(c.outline, r):
			// It is stale only if it is ours, and would now be made in another way.
			stale[r.Target] = c.ledger.ours(r.Target) && e.Recipe != recipes[r.Target]
		default:
			stale[r.Target] = e == nil || e.Setting != c.setting || e.Recipe != recipes[r.Target] || e.Stamp != stampOf(r.Target)
		}
	}
	c.graph(c.outline, c.ledger).spread(stale)

	var errs []error
	for _, r := range c.outline.Rules {
		if r.Phony || !stale[r.Target] || c.usersOwn(c.outline, c.ledger, r) {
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
