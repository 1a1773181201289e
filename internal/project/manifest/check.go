package manifest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/base/yamlfile"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// checker finds the mistakes that cannot be seen in a single value, because they involve several keys.
type checker struct{ path string }

func (c checker) errorf(line int, format string, args ...any) *problem.Error {
	return yamlfile.Errorf(c.path, line, invalidID, format, args...)
}

func (c checker) document(doc document) error {
	if err := cmp.Or(c.build(doc.build), c.prebuilt(doc.Prebuilt)); err != nil {
		return err
	}
	folders := map[string]string{}
	for _, variant := range doc.Variants {
		if !isFolderName(variant.Key) {
			return c.errorf(variant.Line, "the variant name %q cannot be a directory's name", variant.Key).
				WithFix("use up to 64 letters, digits, - and _")
		}
		if other, taken := folders[strings.ToLower(variant.Key)]; taken {
			return c.errorf(variant.Line,
				"the variants %q and %q would share a directory on Windows", other, variant.Key).
				WithFix("rename one")
		}
		folders[strings.ToLower(variant.Key)] = variant.Key
		if err := cmp.Or(c.build(variant.Value), c.removals(doc, variant)); err != nil {
			return err
		}
	}
	return nil
}

// removals checks the backends that a variant sets to null.
func (c checker) removals(doc document, variant yamlfile.Entry[build]) error {
	inBase := (&Manifest{doc: doc}).Backends()
	for _, entry := range variant.Value.Backends {
		if name, _ := gpu.ParseBackend(entry.Key); entry.Value.Null && !slices.Contains(inBase, name) {
			return c.errorf(entry.Line, "in a variant null removes a backend, and the base has no %s", name).
				WithFix("to add it, write `%s: {}`", name)
		}
	}
	if len(inBase) > 0 && len((&Manifest{doc: doc, variant: variant.Value}).Backends()) == 0 {
		return c.errorf(variant.Line, "the variant %q removes every backend", variant.Key).
			WithFix("to keep one, leave it out or give it {}")
	}
	return nil
}

func (c checker) build(b build) error {
	err := cmp.Or(c.layer(b.layer), c.rules(b.Rules, ""))
	for _, step := range b.Prepare {
		err = cmp.Or(err, c.command(step.Line, step.Value.Run),
			c.beforeBuild(step.Line, step.Value.Run...), c.beforeBuild(step.Line, template(step.Value.Dir)))
	}
	var seen []gpu.Backend
	for _, entry := range b.Backends {
		name, unknown := gpu.ParseBackend(entry.Key)
		if unknown != nil {
			names := texts(backends.Names())
			return c.errorf(entry.Line, "%v", unknown).
				WithFix("did you mean %q?", cmp.Or(prose.Nearest(entry.Key, names), names[0]))
		}
		if slices.Contains(seen, name) {
			return c.errorf(entry.Line, "%q is the %s backend again", entry.Key, name).WithFix("keep one of the two")
		}
		seen = append(seen, name)
		keys := entry.Value.Value
		err = cmp.Or(err, c.layer(keys.layer), c.rules(keys.Rules, name),
			c.vendor(keys.Archs.Line, keys.Archs.Value, name))
	}
	return err
}

func (c checker) rules(rules []yamlfile.At[rule], backend gpu.Backend) error {
	for _, r := range rules {
		if r.Value.When.isEmpty() {
			otherwise := "move its keys out of `rules`"
			if r.Value.Message != "" {
				otherwise = "`when: {os: '*'}` for a message to everyone"
			}
			return c.errorf(r.Line, "this rule has no condition").
				WithFix("add one, such as `when: {os: windows}`, or %s", otherwise)
		}
		if err := cmp.Or(c.vendor(r.Line, r.Value.When.Arch, backend), c.layer(r.Value.layer)); err != nil {
			return err
		}
	}
	return nil
}

func (c checker) vendor(line int, patterns archPatterns, backend gpu.Backend) error {
	for _, p := range patterns {
		if backend != "" && p.backend != "" && p.backend != backend {
			return c.errorf(line, "%s is not an architecture of the %s backend", p.text, backend).
				WithFix("move it under backends.%s", p.backend)
		}
	}
	return nil
}

func (c checker) layer(l layer) error {
	err := c.beforeBuild(l.Flags.Line, l.Flags.Value...)
	for _, variable := range slices.Concat(l.Defines, l.BuildEnv) {
		err = cmp.Or(err, c.beforeBuild(variable.Line, variable.Value.Value))
	}
	for _, define := range l.Defines {
		err = cmp.Or(err, c.variableName(define.Line, define.Key, untyped(define.Key)))
	}
	for _, variable := range slices.Concat(l.Env, l.BuildEnv) {
		err = cmp.Or(err, c.variableName(variable.Line, variable.Key, variable.Key))
	}
	named := map[string]bool{}
	for _, test := range l.Smoke {
		if name := test.Value.Name; name != "" && named[name] {
			return c.errorf(test.Line, "two smoke tests here are named %q", name).WithFix("rename one")
		}
		named[test.Value.Name] = true
		err = cmp.Or(err, c.smoke(test.Line, test.Value))
	}
	return err
}

// untyped returns a define's name without the type that CMake allows after it, such as :BOOL.
func untyped(name string) string {
	bare, kind, _ := strings.Cut(name, ":")
	if slices.Contains([]string{"BOOL", "STRING", "PATH", "FILEPATH", "INTERNAL"}, kind) {
		return bare
	}
	return name
}

// variableName catches {A=ON} and {A:ON}, which YAML reads as a key with no value.
func (c checker) variableName(line int, key, name string) error {
	if name == "" || name[0] == '-' || strings.ContainsAny(name, "=: \t\n\u00a0\x00") {
		return c.errorf(line, "%q is not a variable's name", key).
			WithFix("write `NAME: value`, with a space after the colon and no -D")
	}
	return nil
}

func (c checker) smoke(line int, test smokeKeys) error {
	isAbsent := func(given bool) bool { return !given }
	kinds := slices.DeleteFunc([]bool{test.Run != nil, test.CTest.Line > 0, len(test.Make) > 0}, isAbsent)
	switch {
	case len(kinds) != 1:
		return c.errorf(line, "a smoke test needs exactly one of run, ctest and make").
			WithFix("start each test with a dash, and put its other keys under it with none")
	case slices.Equal(test.Run, command{"ctest"}):
		return c.errorf(line, "run from the project's directory, ctest finds no test and passes").
			WithFix("write `- ctest: {}`")
	case test.Run != nil:
		return c.command(line, test.Run)
	}
	return nil
}

func (c checker) command(line int, run command) error {
	switch {
	case len(run) == 0 || run[0] == "" || run[0][0] == '-':
		return c.errorf(line, "this command names no program").WithFix("write `- run: [program, argument]`")
	case regexp.MustCompile(`^\w+=`).MatchString(string(run[0])):
		return c.errorf(line, "%q sets a variable as a shell would, but gpusetup starts no shell", run[0]).
			WithFix("set it under `env` or `build_env`")
	}
	return nil
}

// beforeBuild refuses the placeholders that have a value only once the build is done.
func (c checker) beforeBuild(line int, values ...template) error {
	for _, value := range values {
		used, err := placeholdersIn(string(value))
		if err != nil {
			return c.errorf(line, "%v", err).WithFix("%s", problem.From(err, problem.Usage).Fix)
		}
		for _, name := range used {
			if name == "engine" || strings.HasPrefix(name, targetPrefix) {
				return c.errorf(line, "{%s} has no value before the build", name).
					WithFix("use it in a smoke test or in `env`")
			}
		}
	}
	return nil
}
