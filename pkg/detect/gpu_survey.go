package detect

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// gpuToolTimeout allows for a many-card machine that wakes each card in turn.
const gpuToolTimeout = 10 * time.Second

var errNoAnswer = errors.New("it gave no answer in time")

// Hardware finds the host's GPUs and applies its environment to them.
// The SDKs' own tools are asked when the system's files do not tell enough.
func (h Host) Hardware(ctx context.Context, sdks []SDK) Hardware {
	return h.hardware(ctx, func() []SDK { return sdks })
}

// Survey gives what Hardware and Software give, side by side. The first waits for the second only to ask an SDK's tool.
func (h Host) Survey(ctx context.Context, search Search) (Hardware, Software) {
	software := sync.OnceValue(func() Software { return h.Software(ctx, search) })
	go software()
	hardware := h.hardware(ctx, func() []SDK { return software().SDKs })
	return hardware, software()
}

func (h Host) hardware(ctx context.Context, sdks func() []SDK) Hardware {
	s := gpuSurvey{Host: h, sdks: sdks, cards: h.pciCards()}
	s.found.Windows = h.OS().ID == "windows"
	s.findNVIDIA(ctx)
	s.findAMD(ctx)
	return s.found.Under(h.Env)
}

// gpuSurvey is one search for GPUs.
type gpuSurvey struct {
	Host
	sdks  func() []SDK
	cards []pciCard
	found Hardware
}

func (s *gpuSurvey) warn(format string, args ...any) {
	s.found.Warnings = append(s.found.Warnings, fmt.Sprintf(format, args...))
}

// ask runs a tool and notes a hang. Other failures are the caller's to judge.
func (s *gpuSurvey) ask(ctx context.Context, argv ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, gpuToolTimeout)
	defer cancel()
	output, err := s.outputOrAbandon(ctx, argv...)
	if errors.Is(err, errNoAnswer) {
		s.found.Incomplete = true
	}
	return output, err
}

// askUnmasked is ask for a tool that obeys the variables that Under applies later.
// Windows has no env program, so there the caller gets the masked answer.
func (s *gpuSurvey) askUnmasked(ctx context.Context, tool string) (string, error) {
	var unset []string
	for _, entry := range s.Env {
		name, _, _ := strings.Cut(entry, "=")
		if slices.Contains([]string{cudaMask, hipMask, rocrMask}, name) || strings.HasPrefix(name, gfxOverride) {
			unset = append(unset, "-u", name)
		}
	}
	if len(unset) == 0 || s.found.Windows || s.liveWindows() {
		return s.ask(ctx, tool)
	}
	return s.ask(ctx, slices.Concat([]string{"/usr/bin/env"}, unset, []string{tool})...)
}

// outputOrAbandon returns when ctx ends even if the tool does not: one that is stuck inside a driver cannot be killed.
func (h Host) outputOrAbandon(ctx context.Context, argv ...string) (string, error) {
	type answer struct {
		output string
		err    error
	}
	done := make(chan answer, 1)
	go func() {
		output, err := h.Runner.Output(ctx, argv...)
		done <- answer{output, err}
	}()
	select {
	case a := <-done:
		if a.err == nil || ctx.Err() == nil {
			return a.output, a.err
		}
	case <-ctx.Done():
	}
	return "", errNoAnswer
}

// gpuTool is where this process finds a program in the first of dirs that has it, or "".
func (h Host) gpuTool(name string, dirs ...string) string {
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	for _, dir := range dirs {
		// A relative entry in PATH would run whatever the working folder holds.
		if !filepath.IsAbs(dir) && !strings.HasPrefix(dir, "/") {
			continue
		}
		tool := h.confined(filepath.Join(dir, name))
		info, err := os.Stat(tool)
		if err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows") {
			return tool
		}
	}
	return ""
}

// toolComplaint is the first line that a failed tool printed, or else its error.
func toolComplaint(output string, err error) string {
	const longest = 200
	line, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	// rocminfo colours its errors even in a pipe.
	line = strings.TrimSpace(strings.NewReplacer("\x1b[31m", "", "\x1b[37m", "", "\x1b[0m", "").Replace(line))
	switch {
	case line != "":
		return strings.ToValidUTF8(line[:min(len(line), longest)], "")
	case err != nil:
		return err.Error()
	}
	return "it printed nothing"
}

// usableFirst numbers GPUs as a runtime does, which skips those that it cannot open. These come last.
func usableFirst(gpus []GPU) []GPU {
	var usable, rest []GPU
	for _, g := range gpus {
		if g.Unusable == "" {
			usable = append(usable, g)
		} else {
			rest = append(rest, g)
		}
	}
	gpus = slices.Concat(usable, rest)
	for i := range gpus {
		gpus[i].Index = i
	}
	return gpus
}
