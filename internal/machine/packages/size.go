package packages

import (
	"context"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/proc"
)

// Downloads reports whether the step installs packages, as opposed to refreshing a list or fetching a submodule.
func (s Step) Downloads() bool { return s.prefix.name != "" || s.simulation.manager.Name != "" }

// DownloadSize asks the package manager how many bytes the step would download, and installs nothing. known is false if
// the manager cannot tell, or would need sudo to and maySudo is not set.
func (s Step) DownloadSize(ctx context.Context, env proc.Env, maySudo bool) (size int64, known bool) {
	// The size is a courtesy, and conda's solver can take minutes.
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	if s.prefix.name != "" {
		var out strings.Builder
		argv := slices.Insert(s.prefix.command(s.Argv[0]), 2, "--dry-run", "--json")
		_ = proc.Command{Argv: argv, Env: env}.Run(ctx, &out)
		return condaDownloadSize(out.String())
	}
	argv := s.simulation.sizeArgv
	if argv == nil || argv[0] == "sudo" && !maySudo {
		return 0, false
	}
	var out strings.Builder
	err := Step{Argv: argv}.Run(ctx, env.With("LC_ALL", "C"), &out)
	size, found := sumSizes(out.String(), s.simulation.manager.Size.Answer)
	// apt and pacman print nothing if they have nothing to download.
	return size, found || err == nil && out.Len() == 0
}

// condaDownloadSize reads the JSON of a dry run, which may have warnings around it.
func condaDownloadSize(output string) (size int64, known bool) {
	var plan struct {
		Success bool
		Actions struct{ Fetch []struct{ Size int64 } }
	}
	start := strings.Index("\n"+output, "\n{")
	if err := json.NewDecoder(strings.NewReader(output[max(start, 0):])).Decode(&plan); err != nil {
		return 0, false
	}
	for _, fetched := range plan.Actions.Fetch {
		size += fetched.Size
	}
	return size, plan.Success
}

// sumSizes adds up the sizes that an expression's first group matches, such as 1024, 4,694 KiB or 1.5 G.
func sumSizes(output, expression string) (size int64, found bool) {
	for _, match := range regexp.MustCompile("(?m)"+expression).FindAllStringSubmatch(output, -1) {
		number, unit, _ := strings.Cut(strings.ReplaceAll(match[1], ",", ""), " ")
		value, err := strconv.ParseFloat(number, 64)
		if err != nil {
			return 0, false
		}
		power := 1 + strings.IndexAny("KMG", strings.ToUpper(unit))
		size, found = size+int64(value*float64(int64(1)<<(10*power))), true
	}
	return size, found
}
