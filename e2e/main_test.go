// Package e2e drives the built binary against real compilers and build tools. Only the GPU is a stand-in.
package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gpusetup/gpusetup/e2e/testenv"
)

// scratchVariable names the folder that holds the binary and what all scripts share.
const scratchVariable = "GPUSETUP_E2E_SCRATCH"

func TestMain(m *testing.M) {
	code, err := withBinary(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func withBinary(m *testing.M) (int, error) {
	dir, err := os.MkdirTemp("", "gpusetup-e2e")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	binary, linkFlags := filepath.Join(dir, "bin", "gpusetup"), ""
	if runtime.GOOS == "linux" {
		linkFlags = "-E=gpusetupEntry"
	}
	build := exec.Command("go", "build", "-ldflags="+linkFlags, "-o", binary, "../cmd/gpusetup")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return 1, err
	}
	if err := os.Setenv(scratchVariable, dir); err != nil {
		return 1, err
	}
	return m.Run(), nil
}

func scratch(names ...string) string {
	return filepath.Join(append([]string{os.Getenv(scratchVariable)}, names...)...)
}

func plainPath() string { return scratch("bin") + ":/usr/sbin:/usr/bin:/sbin:/bin" }

// baseEnv is a plain machine's environment, with gpusetup on its PATH.
func baseEnv(home string) []string {
	return []string{
		"PATH=" + plainPath(),
		"HOME=" + home,
		// Each toolchain is probed once for all the tests.
		"GPUSETUP_PROBE_CACHE=" + scratch("probes"),
		"GPUSETUP_CACHE=off",
	}
}

// TestScripts runs testdata/TOPIC/NAME.txtar as TestScripts/TOPIC/NAME.
func TestScripts(t *testing.T) {
	t.Parallel()
	topics, _ := os.ReadDir("testdata")
	for _, topic := range topics {
		scripts, _ := filepath.Glob(filepath.Join("testdata", topic.Name(), "*.txtar"))
		if len(scripts) == 0 || topic.Name() == unstableTopic {
			continue
		}
		t.Run(topic.Name(), func(t *testing.T) {
			t.Parallel()
			runScripts(t, scripts)
		})
	}
}

// runScripts runs scripts on a plain machine, whose environment the variables add to.
func runScripts(t *testing.T, scripts []string, variables ...string) {
	t.Helper()
	testenv.HIPClang(t)
	variables = append(variables,
		"CUDA12="+filepath.Join(testenv.Dir(), "cuda-12.4"), "CUDA13="+filepath.Join(testenv.Dir(), "cuda-13.0"),
		"CMAKE4="+filepath.Join(testenv.Dir(), "cmake-4", "bin"), "TOOLCHAINS="+testenv.Dir(),
		"REPO="+testenv.Repository(),
	)
	testscript.Run(t, testscript.Params{
		Files: scripts, Cmds: scriptCommands(), RequireUniqueNames: true, Condition: scriptCondition,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			for _, entry := range append(baseEnv(home), variables...) {
				name, value, _ := strings.Cut(entry, "=")
				env.Setenv(name, value)
			}
			needToolchains(env, scripts)
			return os.MkdirAll(home, 0o777)
		},
	})
}

// needToolchains skips a script that names a toolchain which is not installed.
func needToolchains(env *testscript.Env, scripts []string) {
	t, _ := env.T().(testing.TB)
	isThisOne := func(script string) bool { return filepath.Base(script) == path.Base(t.Name())+".txtar" }
	text, err := os.ReadFile(scripts[slices.IndexFunc(scripts, isThisOne)])
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile(`\$\{?(CUDA1[23]|CMAKE4|TOOLCHAINS)\}?(/[\w.-]+)?`)
	for _, match := range named.FindAllStringSubmatch(string(text), -1) {
		if match[1] != "TOOLCHAINS" {
			match[2] = ""
		}
		testenv.Need(t, env.Getenv(match[1])+match[2])
	}
	if bytes.Contains(text, []byte("add-gcc-16.sh")) {
		testenv.Need(t, filepath.Join(testenv.Dir(), "gcc-16"))
	}
}
