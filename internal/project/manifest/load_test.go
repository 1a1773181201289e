package manifest

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

func tryLoad(t *testing.T, text string) (*Manifest, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), FileName)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(path)
}

func load(t *testing.T, text string) *Manifest {
	t.Helper()
	m, err := tryLoad(t, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

// wantUsage checks for a usage error whose cause, fix and notes hold each of parts.
func wantUsage(t *testing.T, err error, parts ...string) {
	t.Helper()
	failure, ok := errors.AsType[*problem.Error](err)
	if !ok || failure.Kind != problem.Usage || failure.Fix == "" {
		t.Errorf("got %v, want a usage error with a fix and %q", err, parts)
		return
	}
	message := failure.Cause + "\n" + failure.Fix
	for _, note := range failure.Notes {
		message += "\n" + note.Text
	}
	for _, part := range parts {
		if !strings.Contains(message, part) {
			t.Errorf("%q lacks %q", message, part)
		}
	}
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestMistakesAreFoundAtLoad(t *testing.T) {
	for text, want := range map[string]string{
		"{later: key, version: 2}":                                "update gpusetup",
		"version: one":                                            "version: 1",
		"engin: a":                                                `did you mean "engine"`,
		"build_type: ../x":                                        "not a build type",
		`source: "tools\vision"`:                                  "write the path with /",
		"defines: {A=ON}":                                         "NAME: value",
		"defines: {A:ON}":                                         "NAME: value",
		"env: {-DA: b}":                                           "NAME: value",
		`defines: {A: "{arch}"}`:                                  "did you mean {archs}",
		`defines: {A: "{engine}"}`:                                "before the build",
		`prepare: {run: a, dir: "{sorce}"}`:                       "did you mean {source}",
		"prepare: {dir: a}":                                       "no program",
		"requires: {std: 18}":                                     "C++ standard",
		"requires: {cmake: new}":                                  "version range",
		`sources: {exclude: "a[b"}`:                               "file pattern",
		"publish: ../secrets":                                     "not inside",
		`publish: 'C:\lib\*.dll'`:                                 "not inside",
		`publish: "{sdk}/lib/*"`:                                  "not inside",
		`smoke: {run: "{engin} -t"}`:                              "did you mean {engine}",
		`smoke: {run: "{target}"}`:                                "{target:NAME}",
		`smoke: {run: a, expect: "(x"}`:                           "regular expression",
		"smoke: {run: a, timeout: soon}":                          "length of time",
		"smoke: {run: a, timeout: -1}":                            "length of time",
		"smoke: {run: a, make: b}":                                "exactly one",
		"smoke: [{run: a}, {expect: b}]":                          "exactly one",
		"smoke: [ctest]":                                          "ctest: {}",
		"smoke: [a, --test]":                                      "no program",
		"smoke: {ctest: {min_tests: 0}}":                          "1 or more",
		"smoke: {run: a | b}":                                     "shell operator |",
		"smoke: {run: a $(b)}":                                    "shell operator $",
		"smoke: {run: A=1 b}":                                     "`env`",
		`smoke: {run: "a\nb"}`:                                    "several lines",
		`smoke: {run: a "b}`:                                      "unclosed",
		"smoke: [{name: a, run: b}, {name: a, run: c}]":           "rename",
		"backends: {cude: {}}":                                    `did you mean "cuda"`,
		"backends: {hip: {}, rocm: {}}":                           "hip backend again",
		"backends: {cuda: {sdk: 12.0-12.4}}":                      "version range",
		"backends: {cuda: {archs: gfx906}}":                       "under backends.hip",
		"backends: {hip: {archs: [navi*]}}":                       "can match no architecture",
		`backends: {hip: {archs: ["gfx[1"]}}`:                     "can match no architecture",
		`backends: {cuda: {archs: "=>sm_70"}}`:                    "one range",
		"backends: {cuda: {arch_format: sm}}":                     "%s",
		"backends: {hip: {rules: {defines: {A: b}}}}":             "no condition",
		"backends: {hip: {rules: {when: {arch: gfx9060}}}}":       "unknown architecture",
		"variants: {../a: {}}":                                    "directory's name",
		"variants: {NUL: {}}":                                     "directory's name",
		"variants: {a: {}, A: {}}":                                "share a directory",
		"variants: {a: {variants: {}}}":                           "unknown key",
		"variants: {a: {backends: {cpu: null}}}":                  "cpu: {}",
		"{backends: {cpu: }, variants: {a: {backends: {cpu: }}}}": "every backend",
		"matrix: {archs: [native]}":                               "not an architecture",
		"matrix: {backends: metal}":                               "unknown backend",
	} {
		_, err := tryLoad(t, "# first line\n"+text)
		wantUsage(t, err, FileName+":2: ", want)
	}
}

func TestLooseSpellingsReadAsTheCleanOnes(t *testing.T) {
	for loose, clean := range map[string]string{
		`{source: .\tools\vision\, engine: bin\server.exe}`:      "{source: tools/vision, engine: bin/server.exe}",
		`sources: {exclude: .\docs\**, include: data/}`:          "sources: {exclude: [docs/**], include: [data/**]}",
		`publish: ['{source}\data\*', '{work_dir}/lib/*.so']`:    `publish: ["{source}/data/*", lib/*.so]`,
		"{targets: 'a, b', flags: -a  '-b c'}":                   `{targets: [a, b], flags: [-a, "-b c"]}`,
		`smoke: "{target:a} -t"`:                                 `smoke: [{run: ["{target:a}", -t]}]`,
		"smoke: {run: a, timeout: 90}":                           "smoke: [{run: [a], timeout: 1m30s}]",
		"smoke: {run: a, timeout: 2 min, gpu: no}":               "smoke: [{run: [a], timeout: 2m, gpu: false}]",
		"smoke: {ctest: }":                                       "smoke: [{ctest: {min_tests: 1, jobs: 1}}]",
		"smoke: {ctest: {include: [a, b]}}":                      "smoke: [{ctest: {include: a|b}}]",
		"prepare: git pull":                                      "prepare: [{run: [git, pull]}]",
		"{system: CMake, build_type: debug, version: '1'}":       "{system: cmake, build_type: Debug}",
		"requires: {std: c++20, cmake: 3.20}":                    `requires: {std: 20, cmake: ">=3.20"}`,
		"{x-on: &on {A: 010}, backends: {ROCm: {defines: *on}}}": `backends: {hip: {defines: {A: "010"}}}`,
	} {
		s := Situation{Backend: gpu.HIP}
		wantEqual(t, loose, resolve(t, load(t, loose), s), resolve(t, load(t, clean), s))
	}
}

func TestMatrix(t *testing.T) {
	m := load(t, `matrix: {backends: "cuda, rocm", archs: [8.0, "gfx906 gfx90a"], build_types: debug, `+
		`sdks: 'C:\A B', host_compilers: g++}`)
	wantEqual(t, "matrix", m.Matrix(), Matrix{
		[]string{"cuda", "hip"}, []string{"sm_80", "gfx906,gfx90a"}, []string{"Debug"},
		[]string{"C:/A B"}, []string{"g++"},
	})
}
