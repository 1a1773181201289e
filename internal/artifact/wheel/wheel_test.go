package wheel

import (
	"archive/zip"
	"bytes"
	"cmp"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gpusetup/gpusetup/internal/artifact/devicecode"
)

const elf = "\x7fELF and the rest"

type member struct {
	name, content string
	mode          fs.FileMode
	// declared is a false size for the header.
	declared uint64
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.WriteFile(path, data, 0o644))
	return path
}

func zipped(t *testing.T, members ...member) []byte {
	t.Helper()
	var data bytes.Buffer
	writer := zip.NewWriter(&data)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: time.Unix(1_600_000_001, 0)}
		header.SetMode(cmp.Or(m.mode, 0o644))
		create := writer.CreateHeader
		if m.declared != 0 {
			create, header.Method, header.CRC32 = writer.CreateRaw, zip.Store, crc32.ChecksumIEEE([]byte(m.content))
			header.CompressedSize64, header.UncompressedSize64 = uint64(len(m.content)), m.declared
		}
		out, err := create(header)
		check(t, err)
		_, err = io.WriteString(out, m.content)
		check(t, err)
	}
	check(t, writer.Close())
	return data.Bytes()
}

func TestUnpackWritesOnlyNativeFiles(t *testing.T) {
	coff := "\x64\x86" + strings.Repeat("\x00", 30)
	native := []member{
		{name: "p/_core.so", content: elf + strings.Repeat("x", 100_000)},
		{name: "p/bin/tool", content: elf, mode: 0o555},
		{name: "p/core.pyd", content: "MZ" + strings.Repeat("\x00", 58) + "\x40\x00\x00\x00PE\x00\x00" + coff},
		{name: "p/k.fatbin", content: "\x50\xed\x55\xba"},
		{name: "p/k.ptx", content: ".target sm_80"},
		{name: "p/k.obj", content: coff},
	}
	wheel := write(t, "p.whl", zipped(t, append(slices.Clone(native),
		member{name: "p/", mode: fs.ModeDir | 0o755},
		member{name: "p/__init__.py"},
		member{name: "p/script.so", content: "INPUT(libc.so.6)"},
		member{name: "p/countries.txt", content: "MZ Mozambique" + strings.Repeat(" ", 100)},
		member{name: "p/weights.bin", content: coff},
		member{name: "p/link.ptx", content: "k.ptx", mode: fs.ModeSymlink | 0o777},
	)...))
	dir := filepath.Join(t.TempDir(), "new")
	paths, err := Unpack(wheel, dir)
	check(t, err)
	if len(paths) != len(native) {
		t.Fatalf("unpacked %q", paths)
	}
	for i, m := range native {
		content, _ := os.ReadFile(paths[i])
		if paths[i] != filepath.Join(dir, m.name) || string(content) != m.content || !devicecode.IsNative(paths[i]) {
			t.Errorf("%s is at %s with %d bytes", m.name, paths[i], len(content))
		}
	}
}

func TestUnpackRefusesBadArchives(t *testing.T) {
	long := elf + strings.Repeat("x", 10_000)
	good := zipped(t, member{name: "a.so", content: long, declared: uint64(len(long))})
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"parent":    {zipped(t, member{name: "p/../../a.so", content: elf}), "outside the directory"},
		"backslash": {zipped(t, member{name: `..\a.so`, content: elf}), "outside the directory"},
		"absolute":  {zipped(t, member{name: filepath.Join(t.TempDir(), "a.so"), content: elf}), "outside the dir"},
		"twice":     {zipped(t, member{name: "a.so", content: elf}, member{name: "a.so", content: elf}), "exists"},
		"too large": {zipped(t, member{name: "a.so", content: long, declared: 9 << 30},
			member{name: "b.so", content: long, declared: 9 << 30}), "limit of 16.0 GiB"},
		"longer than declared": {zipped(t, member{name: "a.so", content: long, declared: 5000}), `"a.so" is damaged`},
		"changed byte":         {bytes.Replace(good, []byte("xx"), []byte("xy"), 1), `"a.so" is damaged`},
		"cut short":            {good[:len(good)/2], "p.whl is damaged"},
	} {
		_, err := Unpack(write(t, "p.whl", c.data), filepath.Join(t.TempDir(), "new"))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestUnpackFollowsNoLinkOutOfTheFolder(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(dir, "p")); err != nil {
		t.Skip(err)
	}
	_, err := Unpack(write(t, "p.whl", zipped(t, member{name: "p/a.so", content: elf})), dir)
	if written, _ := os.ReadDir(outside); err == nil || len(written) > 0 {
		t.Errorf("wrote %v: %v", written, err)
	}
}

func TestReplaceCorrectsRecordAndKeepsTheRest(t *testing.T) {
	record := func(hashAndSize string) string {
		return "p/a.so," + hashAndSize + "\r\n\"p/b.py\",sha256=b,1\r\n\np-1.dist-info/RECORD,,\n\"p/c,d.so\"," +
			hashAndSize
	}
	members := []member{
		{name: "p-1.dist-info/RECORD", content: record("sha256=old,1")},
		{name: "p/", mode: fs.ModeDir | 0o755},
		{name: "p/a.so", content: elf, mode: 0o755},
		{name: "p/b.py", content: "b", mode: 0o600},
		{name: "p/c,d.so", content: elf},
		{name: "p/vendor/q-1.dist-info/RECORD", content: record("sha256=old,1")},
	}
	wheel, file := write(t, "p.whl", zipped(t, members...)), write(t, "new", []byte("abc"))
	before, _ := os.Stat(wheel)
	check(t, Replace(wheel, map[string]string{"p/a.so": file, "p/c,d.so": file}))

	members[0].content = record("sha256=ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0,3")
	members[2].content, members[4].content = "abc", "abc"
	archive, err := zip.OpenReader(wheel)
	check(t, err)
	defer archive.Close()
	if after, _ := os.Stat(wheel); len(archive.File) != len(members) || after.Mode() != before.Mode() {
		t.Fatalf("%d members, mode %v", len(archive.File), after.Mode())
	}
	for i, got := range archive.File {
		reader, err := got.Open()
		check(t, err)
		content, err := io.ReadAll(reader)
		check(t, err)
		if want := members[i]; got.Name != want.name || string(content) != want.content ||
			got.Mode() != cmp.Or(want.mode, 0o644) || got.Modified.Unix() != 1_600_000_001 {
			t.Errorf("%s: mode %v, time %v, content %q", got.Name, got.Mode(), got.Modified, content)
		}
	}
}

func TestFailedReplaceLeavesTheWheelAlone(t *testing.T) {
	data := zipped(t, member{name: "a.so", content: elf})
	wheel, file := write(t, "p.whl", data), write(t, "new", nil)
	for _, files := range []map[string]string{{"b.so": file}, {"a.so": file + ".absent"}} {
		err := Replace(wheel, files)
		now, _ := os.ReadFile(wheel)
		beside, _ := os.ReadDir(filepath.Dir(wheel))
		if err == nil || !bytes.Equal(now, data) || len(beside) != 1 {
			t.Errorf("%v: error %v, folder %v", files, err, beside)
		}
	}
}
