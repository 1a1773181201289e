//go:build linux

package e2e

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// editor makes random edits to a project whose output depends on every file in it.
type editor struct {
	*checkout
	random *rand.Rand
	// history holds each file's earlier contents, for a checkout of an older version.
	history map[string][]string
}

func newEditor(t *testing.T, seed uint64) *editor {
	e := &editor{newCheckout(t), rand.New(rand.NewPCG(seed, 0)), map[string][]string{}}
	for name, content := range map[string]string{
		"CMakeLists.txt": `cmake_minimum_required(VERSION 3.21)
project(tiny LANGUAGES CXX)
include(cmake/options.cmake)
file(STRINGS number.txt number)
file(GLOB parts parts/*.cpp)
add_custom_command(OUTPUT made.h COMMAND cp ${CMAKE_SOURCE_DIR}/made.in made.h DEPENDS made.in)
add_executable(tiny main.cpp ${parts} made.h)
target_include_directories(tiny PRIVATE first second ${CMAKE_BINARY_DIR})
target_compile_definitions(tiny PRIVATE OPTION=${OPTION} NUMBER=${number})
`,
		"main.cpp": `#include <stdio.h>
#include "value.h"
#include "linked.h"
#include "made.h"
#include <shadowed.h>
extern int parts;
int parts;
int main() { printf("kernels: %d %d %d %d %d %d %d\n", VALUE, LINKED, MADE, SHADOWED, OPTION, NUMBER, parts); }
`,
		"cmake/options.cmake": `set(OPTION 100 CACHE STRING "")`, "number.txt": "100", "value.h": "#define VALUE 100", "made.in": "#define MADE 100",
		"second/shadowed.h": "#define SHADOWED 100", "a.h": "#define LINKED 100", "b.h": "#define LINKED 200", "parts/0.cpp": part(100),
	} {
		e.write(name, content)
	}
	e.check(os.Symlink("a.h", e.path("linked.h")))
	return e
}

func part(n int) string { return fmt.Sprintf("extern int parts; static int added = parts += %d;", n) }

func (e *editor) path(name string) string { return filepath.Join(e.dir, name) }

// edit makes one change, and says which.
func (e *editor) edit() string {
	files := []string{"cmake/options.cmake", "number.txt", "value.h", "made.in", "second/shadowed.h", "a.h", "b.h", "parts/0.cpp"}
	name, n := files[e.random.IntN(len(files))], 100+e.random.IntN(900)
	old := e.read(name)
	info, err := os.Stat(e.path(name))
	e.check(err)
	toggle := func(name, content string) string {
		if os.Remove(e.path(name)) != nil {
			e.write(name, content)
		}
		return "add or remove " + name
	}
	switch e.random.IntN(9) {
	case 0:
		e.write(name, old)
		return "touch " + name
	case 1:
		return toggle("parts/extra.cpp", part(n))
	case 2:
		return toggle("first/shadowed.h", fmt.Sprint("#define SHADOWED ", n))
	case 3:
		target, _ := os.Readlink(e.path("linked.h"))
		e.check(os.Remove(e.path("linked.h")))
		e.check(os.Symlink(map[string]string{"a.h": "b.h", "b.h": "a.h"}[target], e.path("linked.h")))
		return "retarget linked.h"
	case 4:
		versions := append(e.history[name], old)
		e.write(name, versions[0])
		e.check(os.Chtimes(e.path(name), time.Time{}, time.Unix(1e9, 0)))
		return "restore " + name
	}
	at := strings.LastIndexAny(old, "0123456789") - 2
	e.history[name] = append(e.history[name], old)
	e.write(name, fmt.Sprint(old[:at], n, old[at+3:]))
	e.check(os.Chtimes(e.path(name), time.Time{}, info.ModTime()))
	return "edit, keeping size and time, " + name
}

// rehash reads the whole tree, with no cache and none of gpusetup's code.
func (e *editor) rehash() map[string][32]byte {
	sums := map[string][32]byte{}
	e.check(filepath.WalkDir(e.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".gpusetup" {
			return filepath.SkipDir
		} else if err == nil && !entry.IsDir() {
			content, _ := os.ReadFile(path)
			target, _ := os.Readlink(path)
			sums[path] = sha256.Sum256(append(content, target...))
		}
		return err
	}))
	return sums
}

func TestIncrementalEqualsClean(t *testing.T) {
	t.Parallel()
	for seed := range uint64(2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, seed)
			e.env = append(e.env, "GPUSETUP_BACKEND=cpu")
			e.succeed("build")
			for round := range 10 {
				built := e.rehash()
				var edits []string
				for range 1 + e.random.IntN(2) {
					edits = append(edits, e.edit())
				}
				if fresh, same := e.start("status").exitCode() == 0, maps.Equal(built, e.rehash()); fresh != same {
					t.Fatalf("round %d, %q: fresh is %t, and a full rehash says %t", round, edits, fresh, same)
				}
				incremental := e.succeed("run", "--strict").stdout.String()
				if clean := e.succeed("run", "--state-dir", t.TempDir()).stdout.String(); incremental != clean {
					t.Fatalf("round %d, %q: the incremental engine prints %q, and a clean one %q", round, edits, incremental, clean)
				}
			}
		})
	}
}
