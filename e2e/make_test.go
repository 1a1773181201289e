package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// sloppyMakefile lists no header, finds its sources by a wildcard, and updates an archive in place.
const sloppyMakefile = `app: main.o libparts.a
	$(CC) -o $@ main.o -Wl,--whole-archive libparts.a -Wl,--no-whole-archive
main.o: main.c | table.h
	$(CC) -DWORD=$(WORD) -c main.c
libparts.a: $(patsubst %.c,%.o,$(wildcard part*.c))
	$(AR) rcs $@ $^
table.h: table.txt
	sed 's/^/#define TABLE /' table.txt > $@
`

// makeTree is a Make project whose files all keep one time, so that Make sees no edit.
type makeTree struct {
	t     *testing.T
	dir   string
	files map[string]string
}

func (m makeTree) write(name, text string) {
	m.files[name] = text
	path, then := filepath.Join(m.dir, name), time.Unix(1e9, 0)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		m.t.Fatal(err)
	}
	if err := os.Chtimes(path, then, then); err != nil {
		m.t.Fatal(err)
	}
}

func (m makeTree) output(program string, args ...string) string {
	command := exec.Command(program, args...)
	var stderr strings.Builder
	command.Dir, command.Env, command.Stderr = m.dir, baseEnv(m.t.TempDir()), &stderr
	output, err := command.Output()
	if err != nil {
		m.t.Fatalf("%s %q: %v\n%s", program, args, err, &stderr)
	}
	return string(output)
}

func TestAnIncrementalMakeBuildEqualsACleanOne(t *testing.T) {
	t.Parallel()
	const steps = 24
	random := rand.New(rand.NewPCG(5, 1))
	tree := makeTree{t, t.TempDir(), map[string]string{}}
	part := func(name string, n int) {
		tree.write(name, fmt.Sprintf("#include \"value.h\"\nextern int sum;\n__attribute__((constructor)) static void add(void) { sum += VALUE * %d; }\n", n))
	}
	tree.write("Makefile", sloppyMakefile)
	tree.write("gpusetup.yaml", "engine: app\nbackends: {cpu: {}}\n")
	tree.write("main.c", "#include <stdio.h>\n#include \"table.h\"\nint sum;\nint main(void) { return printf(\"%d %d %d\", sum, TABLE, WORD) < 0; }\n")
	tree.write("value.h", "#define VALUE 10\n")
	tree.write("table.txt", "10\n")
	part("part1.c", 10)

	word, buildType := "WORD=10", "Release"
	edits := []func(n int){
		func(n int) { tree.write("value.h", fmt.Sprintf("#define VALUE %d\n", n)) },
		func(n int) { tree.write("table.txt", fmt.Sprintf("%d\n", n)) },
		func(n int) { part("part1.c", n) },
		func(n int) { part("part2.c", n) },
		func(int) { delete(tree.files, "part2.c"); os.Remove(filepath.Join(tree.dir, "part2.c")) },
		func(n int) { word = fmt.Sprint("WORD=", n) },
		func(n int) { buildType = []string{"Release", "Debug"}[n%2] },
		func(int) { os.Remove(filepath.Join(tree.dir, "part1.o")) },
		func(int) { tree.output("make", "--always-make", "WORD=0", "main.o") },
	}
	for step := range steps {
		chosen := []int{random.IntN(len(edits)), random.IntN(len(edits))}
		for _, i := range chosen {
			edits[i](10 + random.IntN(90))
		}
		clean := makeTree{t, t.TempDir(), map[string]string{}}
		for name, text := range tree.files {
			clean.write(name, text)
		}
		clean.output("make", word)
		got := tree.output(scratch("bin", "gpusetup"), "run", "--backend", "cpu", "--build-type", buildType, "-D", word)
		if want := clean.output("./app"); got != want {
			t.Fatalf("step %d, after the edits %v: got %q, and a clean build gives %q", step, chosen, got, want)
		}
	}
}
