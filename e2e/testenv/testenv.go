// Package testenv finds the real toolchains that tests compile with. `./task test` installs them.
package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Dir is where the toolchains that do not come from the distro are installed.
func Dir() string {
	if dir := os.Getenv("GPUSETUP_TEST_TOOLCHAINS"); dir != "" {
		return dir
	}
	cache, _ := os.UserCacheDir()
	return filepath.Join(cache, "gpusetup-test")
}

// Need returns path if it exists. Otherwise it skips the test, or fails it in CI, where a skip would hide a gap.
func Need(tb testing.TB, path string) string {
	tb.Helper()
	if _, err := os.Stat(path); err != nil {
		if os.Getenv("CI") != "" && runtime.GOOS == "linux" {
			tb.Fatalf("missing toolchain: %v", err)
		}
		noteSkip(tb, path)
		tb.Skipf("run ./task test to install the toolchains: %v", err)
	}
	return path
}

// noteSkip adds a test to the list that `./task test` prints at its end, with where the missing file would come from.
func noteSkip(tb testing.TB, missing string) {
	tb.Helper()
	list, err := os.OpenFile(os.Getenv("GPUSETUP_TEST_SKIPS"), os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return
	}
	defer list.Close()
	source := "debian"
	if name, isOurs := strings.CutPrefix(missing, Dir()); isOurs && !strings.HasPrefix(name[1:], "debian") {
		source = "conda"
	}
	fmt.Fprintln(list, source, tb.Name())
}

// CUDA returns the root of a CUDA release, such as "13.0".
func CUDA(tb testing.TB, release string) string {
	tb.Helper()
	root := filepath.Join(Dir(), "cuda-"+release)
	Need(tb, filepath.Join(root, "bin", "nvcc"))
	return root
}

// CMake4 returns the path of CMake 4.
func CMake4(tb testing.TB) string {
	tb.Helper()
	return Need(tb, filepath.Join(Dir(), "cmake-4", "bin", "cmake"))
}

// HIPClang returns the compiler of Debian 12's HIP.
func HIPClang(tb testing.TB) string {
	tb.Helper()
	Need(tb, "/usr/include/hip/hip_runtime.h")
	return Need(tb, "/usr/bin/clang++-15")
}

// Unstable returns the root of Debian unstable, which has today's ROCm and the newest clang. That suite is at times not
// installable, so its absence skips the test in CI too. `./task test` then ends with a warning.
func Unstable(tb testing.TB) string {
	tb.Helper()
	root := filepath.Join(Dir(), "debian-unstable")
	if _, err := os.Stat(filepath.Join(root, ".installed")); err != nil {
		tb.Skipf("Debian unstable is not installed: %v", err)
	}
	return root
}

// Repository returns the root of the checkout.
func Repository() string {
	dir, _ := os.Getwd()
	for dir != filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
		dir = filepath.Dir(dir)
	}
	return dir
}

// Shared returns a path in the public test data beside the checkout, and skips the test where there is none.
func Shared(tb testing.TB, name string) string {
	tb.Helper()
	path := filepath.Join(Repository(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		tb.Skipf("no public test data: %v", err)
	}
	return path
}
