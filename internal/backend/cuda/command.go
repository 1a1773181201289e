package cuda

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
)

// ReadCommand implements backend.Backend.
func (Backend) ReadCommand(argv []string) (backend.Compile, bool) {
	if !backend.Runs(argv, "nvcc") {
		return backend.Compile{}, false
	}
	return backend.Compile{Optimisation: readNVCC(argv), ForGPU: backend.CompilesAs(argv, "cu", ".cu")}, true
}

// readNVCC returns the optimisation of an nvcc command. The host code needs an -O level. Device code is optimised by
// default, so it only needs no flag that turns that off.
func readNVCC(argv []string) backend.Optimisation {
	var levels []string
	for i, arg := range argv {
		forwarded := i > 0 && strings.HasPrefix(argv[i-1], "-X") && !strings.Contains(argv[i-1], "=")
		if backend.IsLevel(arg) && arg != "-O" && !forwarded {
			levels = append(levels, arg)
		}
	}
	for _, level := range backend.OptionValues(argv, "--optimize", "-O") {
		levels = append(levels, "-O"+level)
	}
	passed := func(names ...string) []string {
		values := strings.Join(backend.OptionValues(argv, names...), ",")
		words := strings.FieldsFunc(values, func(r rune) bool { return r == ',' || r == ' ' || r == '"' })
		for i, word := range words {
			words[i] = strings.NewReplacer("/O", "-O", "--opt-level=", "-O").Replace(word)
		}
		return slices.DeleteFunc(words, func(word string) bool { return !backend.IsLevel(word) })
	}
	reading := backend.JudgeLevels(append(levels, passed("-Xcompiler", "--compiler-options")...))

	deviceDebug := slices.Contains(argv, "-G") || slices.Contains(argv, "--device-debug")
	off := ""
	switch {
	case deviceDebug && !slices.Contains(backend.OptionValues(argv, "-dopt", "--dopt"), "on"):
		off = "-G"
	case backend.JudgeLevels(passed("-Xptxas", "--ptxas-options")).Off == "-O0":
		off = "-Xptxas -O0"
	case backend.JudgeLevels(passed("-Xcicc")).Off == "-O0":
		off = "-Xcicc -O0"
	default:
		return reading
	}
	return backend.Optimisation{Off: off, Overridden: reading.Off == "" || reading.Overridden}
}

// LinksDeviceCode implements backend.Dialect.
func (Backend) LinksDeviceCode(argv []string) bool { return backend.Runs(argv, "nvcc") }

// ForHostCompiler implements backend.Dialect.
func (Backend) ForHostCompiler(argv []string, flag string) string {
	if backend.Runs(argv, "nvcc") {
		return "-Xcompiler=" + flag
	}
	return flag
}

// Drivers implements backend.Backend.
func (Backend) Drivers(t backend.Toolchain, host backend.Driver) []backend.Driver {
	nvcc := backend.Driver{
		Names: []string{"nvcc"}, Program: t.Compiler, LinkFlags: throughNVCC(host.LinkFlags), Level: host.Level,
	}
	if host.PrefixMap != "" {
		nvcc.PrefixMap = "-Xcompiler=" + host.PrefixMap
	}
	if slices.Contains(host.Level, "-Os") {
		nvcc.Level = []string{"-O1"} // nvcc has no -Os
	}
	return []backend.Driver{nvcc}
}

// throughNVCC rewrites a host compiler's link flags so that nvcc passes them on.
func throughNVCC(flags []string) []string {
	var spelt []string
	for _, flag := range flags {
		if rest, ok := strings.CutPrefix(flag, "-Wl,"); ok {
			flag = "-Xlinker=" + rest
		} else if !strings.HasPrefix(flag, "-L") && !strings.HasPrefix(flag, "-l") && strings.HasPrefix(flag, "-") {
			flag = "-Xcompiler=" + flag
		}
		spelt = append(spelt, flag)
	}
	return spelt
}

// Reconcile implements backend.Reconciler. nvcc warns if it gets both -G and -lineinfo, and refuses -G for code that is
// to be optimised by ptxas or at link time.
func (Backend) Reconcile(argv []string) ([]string, string) {
	debug, lines := []string{"-G", "--device-debug"}, []string{"-lineinfo", "--generate-line-info"}
	if !backend.Runs(argv, "nvcc") || !backend.Has(argv, debug...) {
		return argv, ""
	}
	without := func(argv, flags []string) []string {
		return slices.DeleteFunc(slices.Clone(argv), func(arg string) bool { return slices.Contains(flags, arg) })
	}
	argv = without(argv, lines)
	ptxas := strings.Join(backend.OptionValues(argv, "-Xptxas", "--ptxas-options"), ",")
	optimises := regexp.MustCompile(`(^|[, "])(-O|--opt-level[= ])[1-9]`).MatchString(ptxas) ||
		backend.Has(argv, "-dlto", "--dlink-time-opt") ||
		strings.Contains(strings.Join(backend.OptionValues(argv, "-gencode", "--generate-code"), ","), "lto_")
	if !optimises || len(backend.OptionValues(argv, "-dopt", "--dopt")) > 0 {
		return argv, ""
	}
	return backend.WithFirst(without(argv, debug), lines[0]),
		"device code gets line information only, as -G cannot be combined with the project's optimisation flags"
}
