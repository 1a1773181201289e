package manifest

import (
	"os"
	"path/filepath"
	"testing"
)

func TestFind(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for name, text := range map[string]string{
		"gpusetup.yaml": "", "empty/file": "",
		"a/gpusetup.yml": "", "a/src/CMakeLists.txt": "project(b)", "a/vendor/.git": "", "a/vendor/Makefile": "",
		"b/CMakeLists.txt": "project(b)", "b/src/CMakeLists.txt": "# project(no)", "b/docs/file": "",
		"b/demo/CMakeLists.txt": "PROJECT (demo)",
		"b/build/Makefile":      "", "b/build/cmake_install.cmake": "",
		"both/gpusetup.yaml": "", "both/gpusetup.yml": "",
	} {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Chdir(home)
	for _, c := range []struct{ from, project, manifest string }{
		{".", ".", "gpusetup.yaml"},
		{"a/src", "a", "gpusetup.yml"},
		{"a/vendor", "a/vendor", ""},
		{"b/src", "b", ""},
		{"b/docs", "b", ""},
		{"b/build", "b", ""},
		{"b/demo", "b/demo", ""},
		{"empty", "empty", ""},
	} {
		want := []string{filepath.Join(home, c.project), ""}
		if c.manifest != "" {
			want[1] = filepath.Join(want[0], c.manifest)
		}
		project, path, err := Find(c.from)
		if err != nil {
			t.Error(err)
		}
		wantEqual(t, c.from, []string{project, path}, want)
	}
	_, _, err := Find("both")
	wantUsage(t, err, "both gpusetup.yaml and gpusetup.yml")
	_, _, err = Find("missing")
	wantUsage(t, err, "not a directory")
}
