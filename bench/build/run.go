package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/pkg/engine"
)

// build is one run of gpusetup build. Times are seconds.
type build struct {
	Engine  string `json:"engine"`
	WorkDir string `json:"work_dir"`
	Backend string `json:"backend"`

	wall float64
	// phases holds the duration of each phase. It comes from the trace if the phase is there,
	// and otherwise from the times at which -v announced the phases.
	phases map[string]float64
	steps  stepTimes
	hits   string
}

// onGPU is the time in which the engine's code was tested and loaded.
func (r *build) onGPU() float64 { return r.phases["smoke test"] + r.phases["load"] }

// own is the time in which neither the project's tools nor its code ran.
func (r *build) own() float64 {
	return r.wall - r.phases["prepare"] - r.phases["configure"] - r.phases["compile"] - r.onGPU()
}

// stepTimes holds the seconds of each step, by its output.
type stepTimes map[string]float64

// floor returns a lower bound on the time that these steps take on this many cores.
func (s stepTimes) floor(cores int) float64 {
	var sum, longest float64
	for _, took := range s {
		sum, longest = sum+took, max(longest, took)
	}
	return max(sum/float64(cores), longest)
}

// command returns a gpusetup command that ignores the user's shared caches and state folder.
// Each project copy caches its own probes, and the whole benchmark uses one private compiler cache.
func (b *bench) command(verb, dir string, more ...string) *exec.Cmd {
	cmd := exec.Command(b.binary, slices.Concat([]string{verb, "-C", dir, "--json"}, b.args, more)...)
	cmd.Env = proc.Env(os.Environ()).Without("GPUSETUP_PROBE_CACHE", "GPUSETUP_CACHE_STORE", "GPUSETUP_STATE_DIR").
		WithAll(map[string]string{"CCACHE_DIR": b.path("ccache"), "SCCACHE_DIR": b.path("sccache")})
	return cmd
}

func (b *bench) build(dir string, more ...string) (*build, error) {
	cmd := b.command("build", dir, append(more, "--timings", "-v")...)
	var stdout bytes.Buffer
	cmd.Stdout = &stdout
	stderr, err := cmd.StderrPipe()
	if err != nil {
		return nil, err
	}
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	result := &build{phases: map[string]float64{}, steps: stepTimes{}}
	phase, since := "", began
	lines := bufio.NewScanner(stderr)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		next, announced := strings.CutPrefix(lines.Text(), "== ")
		if announced || strings.HasPrefix(lines.Text(), "✓") {
			result.phases[phase] += time.Since(since).Seconds()
			phase, since = next, time.Now()
		}
		if strings.HasPrefix(lines.Text(), "✓ built") {
			_, result.hits, _ = strings.Cut(lines.Text(), " · ")
		}
	}
	err = cmd.Wait()
	result.wall = time.Since(began).Seconds()
	err = errors.Join(err, json.Unmarshal(stdout.Bytes(), result))
	if err != nil {
		return nil, fmt.Errorf("gpusetup build: %w\n%s", err, &stdout)
	}
	return result, result.readTrace()
}

func (r *build) traceFile() string { return filepath.Join(r.WorkDir, "..", "logs", "trace.json") }

func (r *build) readTrace() error {
	var trace struct {
		TraceEvents []struct {
			Name, Cat string
			Dur       float64
		}
	}
	data, err := os.ReadFile(r.traceFile())
	err = errors.Join(err, json.Unmarshal(data, &trace))
	if err != nil {
		return err
	}
	traced := map[string]float64{}
	for _, event := range trace.TraceEvents {
		if event.Cat == "step" {
			r.steps[event.Name] += event.Dur / 1e6
		} else {
			traced[event.Name] += event.Dur / 1e6
			r.phases[event.Name] = traced[event.Name]
		}
	}
	return nil
}

func (b *bench) keepTrace(r *build, name string) error {
	if b.traces == "" {
		return nil
	}
	data, err := os.ReadFile(r.traceFile())
	kept := filepath.Join(b.traces, name+".json")
	return errors.Join(err, os.MkdirAll(b.traces, 0o777), os.WriteFile(kept, data, 0o666))
}

func (b *bench) plan(dir string, more ...string) (engine.Plan, error) {
	var plan engine.Plan
	out, err := b.command("plan", dir, append(more, "--cache", "off")...).Output()
	if err != nil {
		return plan, fmt.Errorf("gpusetup plan: %w\n%s", err, out)
	}
	return plan, json.Unmarshal(out, &plan)
}

// runPhase runs a plan's commands of one phase without gpusetup, and returns their seconds.
func runPhase(plan engine.Plan, phase string) (float64, error) {
	began := time.Now()
	for _, command := range plan.Commands {
		if command.Phase != phase {
			continue
		}
		cmd := exec.Command(command.Argv[0], command.Argv[1:]...)
		cmd.Dir, cmd.Env = command.Dir, append(proc.Env(os.Environ()).Without(plan.UnsetEnv...), plan.SetEnv...)
		if out, err := cmd.CombinedOutput(); err != nil {
			return 0, fmt.Errorf("%s: %w\n%s", command.Argv[0], err, out[max(0, len(out)-2000):])
		}
	}
	return time.Since(began).Seconds(), nil
}

// byHand builds a new checkout by running the commands of `gpusetup plan` directly: the same CMake line, plain Ninja.
func (b *bench) byHand(name string, jobs int) (*build, error) {
	dir, err := b.checkout(name)
	if err != nil {
		return nil, err
	}
	plan, err := b.plan(dir, "-j", strconv.Itoa(jobs))
	if err != nil {
		return nil, err
	}
	result := &build{phases: map[string]float64{}, steps: stepTimes{}}
	for _, phase := range []string{"prepare", "configure", "compile"} {
		result.phases[phase], err = runPhase(plan, phase)
		if err != nil {
			return nil, err
		}
		result.wall += result.phases[phase]
	}
	log, _ := os.ReadFile(filepath.Join(plan.WorkDir, ".ninja_log"))
	for line := range strings.Lines(string(log)) {
		if fields := strings.Split(line, "\t"); len(fields) == 5 {
			start, _ := strconv.ParseFloat(fields[0], 64)
			end, _ := strconv.ParseFloat(fields[1], 64)
			// Key by the command's hash, so that a command with several outputs is counted once.
			result.steps[fields[4]] = (end - start) / 1e3
		}
	}
	return result, nil
}

// checkout copies the project without its .gpusetup folder.
func (b *bench) checkout(name string) (string, error) {
	dir := b.path(name)
	if err := os.CopyFS(dir, withoutState{os.DirFS(b.source)}); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}
