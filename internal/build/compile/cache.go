package compile

import (
	"context"
	"errors"
	"os"
	"strings"

	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/build/compilecache"
	"github.com/gpusetup/gpusetup/internal/build/repair"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// openCache starts the compiler cache, or goes on without one that cannot start.
func (c *Compiler) openCache(ctx context.Context) error {
	p := c.plan
	if c.area.Cache.MayHaveLeftStale(p.Target.Backend) {
		if err := c.wipe(); err != nil {
			return err
		}
	}
	c.area.Cache = p.cache.Recorded()
	name, reason := p.Cache()
	c.say(progress.Detail, "compiler cache: %s (%s)", name, reason)
	if p.Job.Cache.Path == "" {
		if p.store.IsSet() && p.options.Cache != compilecache.Off {
			c.say(progress.Warning, "the cache store %s is not used: %s", p.store, reason)
		}
		return nil
	}
	var files []string
	if !p.Job.System.IsForeign {
		files = c.sources.files()
	}
	var err error
	c.cache, err = p.cache.Open(ctx, p.Job, p.store, files)
	_, unusable := errors.AsType[*problem.Error](err)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case unusable && p.options.Cache != "":
		return err // a broken cache that --cache names is an error, as a missing one is
	case err != nil:
		return c.bypassCache(err.Error())
	case c.cache.StoreDown:
		c.say(progress.Warning, "%s does not answer, or refuses the credentials; building with the local cache alone",
			c.storeName())
	}
	return c.replan()
}

// bypassCache makes the rest of this build do without the cache.
func (c *Compiler) bypassCache(why string) error {
	c.say(progress.Warning, "building without the compiler cache (%s); "+
		"set %s_DIR to a directory that you can write, or pass --cache off", why, strings.ToUpper(c.plan.cache.Tool))
	c.plan.cache = c.plan.cache.Bypassed()
	return c.replan()
}

// attemptOrBypassCache makes an attempt, and a second one without the cache if the cache itself made the first fail.
// The trial compile at the start cannot detect a disk that fills up later, or a cache folder that is only partly
// writable.
func (c *Compiler) attemptOrBypassCache(ctx context.Context) error {
	outcome := c.attempt(ctx)
	failed, ok := errors.AsType[*repair.Failure](outcome)
	if !ok || c.cache == nil {
		return outcome
	}
	log, err := os.Open(failed.Problem.Log)
	if err != nil {
		return outcome // a failure with no log did not come from a compile
	}
	line := c.plan.cache.OwnError(log)
	log.Close()
	if line == "" {
		return outcome
	}
	c.closeCache()
	if err := c.bypassCache(line); err != nil {
		return err
	}
	return c.attempt(ctx)
}

// closeCache ends the cache session. It returns the hit rate as a suffix for the summary line, or "".
// A second call does nothing.
func (c *Compiler) closeCache() string {
	if c.cache == nil {
		return ""
	}
	stats := c.cache.Close()
	c.cache = nil
	if stats.StoreErrors > 0 {
		c.say(progress.Warning, "%s failed %s", c.storeName(), prose.Count(stats.StoreErrors, "time"))
	}
	if stats.HitRate() == "" {
		return ""
	}
	return " · " + c.plan.cache.Tool + " " + stats.HitRate()
}

func (c *Compiler) storeName() string {
	if c.plan.store.IsSet() {
		return "the cache store " + c.plan.store.String()
	}
	return c.plan.cache.Tool + "'s own store"
}
