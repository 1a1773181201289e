// Package jobs decides how many compile steps run at once.
package jobs

import (
	"runtime"
	"strconv"

	"github.com/gpusetup/gpusetup/internal/proc"
)

// Choose returns the number of jobs and the reason for it. asked is the user's -j, or 0.
func Choose(asked int, env proc.Env) (jobs int, reason string) {
	if asked > 0 {
		return asked, "-j"
	}
	if level, _ := strconv.Atoi(env.Get("CMAKE_BUILD_PARALLEL_LEVEL")); level > 0 {
		return level, "CMAKE_BUILD_PARALLEL_LEVEL"
	}
	return runtime.GOMAXPROCS(0), "the cores available"
}
