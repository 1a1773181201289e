package devicecode

import (
	"strings"
	"testing"

	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// contentsOf is the reverse of summary. Its PTX comes from CUDA 12.8.
func contentsOf(text string) Contents {
	var c Contents
	for words := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		unit := Unit{
			Empty: strings.Contains(words, "empty"), Relocatable: strings.Contains(words, "relocatable"),
			ptxNeeds: release{12, 8},
		}
		for word := range strings.FieldsSeq(words) {
			if arch, kind, ok := strings.Cut(word, "/"); ok {
				code := gpu.Code{Backend: gpu.Arch(arch).Backend(), Arch: gpu.Arch(arch), Kind: gpu.Kind(kind)}
				unit.Code = append(unit.Code, code)
			}
		}
		c.Units = append(c.Units, unit)
	}
	pairDeviceLink(c.Units)
	return c
}

func TestCheck(t *testing.T) {
	const jit = "compute_80 PTX runs on sm_90 once the driver has compiled it"
	const tooNew = "compute_80 PTX is newer than the driver: it needs CUDA 12.8, and the driver supports 12.4"
	const jetson = ", and a Jetson shares no machine code with other GPUs, so it does not run on "
	const wrongMajor = "the code is for sm_80, and sm_80 SASS runs only on GPUs of compute capability 8.x, " +
		"with no PTX for sm_90"
	for _, test := range []struct {
		units  string
		card   gpu.Arch
		driver string
		want   Verdict
	}{
		{"", "sm_90", "", no("it holds no GPU code")},
		{"sm_80/sass sm_86/sass sm_86/ptx", "sm_89", "", yes("sm_86 SASS runs on sm_89")},
		{"sm_90a/sass", "sm_90a+PTX", "", yes("sm_90a SASS runs on sm_90")},
		{"sm_90a/sass sm_90a/ptx", "sm_100", "", no("the code is for sm_90a, and sm_90a runs only on sm_90")},
		{
			"sm_100f/ptx", "sm_120", "",
			no("the code is for sm_100f, and sm_100f runs only on GPUs of compute capability 10.x"),
		},
		{"sm_80/sass", "sm_90", "", no(wrongMajor)},
		{"sm_89/sass", "sm_86", "", no("the code is for sm_89, and sm_86 is an older GPU")},
		{"sm_90/lto", "sm_90", "", no("sm_90 intermediate code still needs a device link")},

		{"sm_86/sass", "sm_87", "12.6", no("the code is for sm_86" + jetson + "sm_87")},
		{"sm_86/sass", "sm_87", "", no("the code is for sm_86" + jetson + "sm_87")},
		{"sm_86/sass", "sm_87", "13.2", yes("sm_86 SASS runs on sm_87")},
		{"sm_87/sass", "sm_89", "13.2", no("the code is for sm_87" + jetson + "sm_89")},
		{
			"sm_80/sass sm_80/ptx", "sm_87", "12.8",
			yes("compute_80 PTX runs on sm_87 once the driver has compiled it"),
		},

		{"sm_80/ptx", "sm_90", "", yes(jit)},
		{"sm_80/ptx", "sm_90", "N/A", yes(jit)},
		{"sm_80/ptx", "sm_90", "12.10", yes(jit)},
		{"sm_80/ptx", "sm_90", "12.4", no(tooNew)},
		{"sm_90/sass | sm_80/ptx", "sm_90", "13.0", yes(jit)},
		{
			"sm_90/sass | sm_80/ptx | sm_80/ptx", "sm_90", "12.4",
			partly("2 of 3 GPU source files have no code for sm_90: " + tooNew),
		},
		{"empty sm_90/sass | sm_80/sass", "sm_90", "", no(wrongMajor)},

		{"sm_90/sass | relocatable sm_90/lto", "sm_90", "", yes("sm_90 SASS runs on sm_90")},
		{"sm_80/sass | relocatable sm_80/lto sm_90/lto", "sm_90", "", no(wrongMajor)},
		{"sm_80/sass | relocatable sm_80/sass sm_80/ptx | relocatable sm_80/sass", "sm_90", "", no(wrongMajor)},
		{
			"sm_80/sass | sm_80/sass | relocatable sm_80/sass sm_80/ptx", "sm_90", "",
			partly("1 of 2 GPU source files has no code for sm_90: " + wrongMajor),
		},

		{
			"gfx906/code-object gfx1030/code-object", "sm_90", "",
			no("it holds code for AMD GPUs only (gfx906, gfx1030), not for sm_90"),
		},
		{"sm_90/sass | gfx1030/code-object", "gfx1030", "", yes("gfx1030 code runs on gfx1030")},
		{"gfx1030/code-object", "gfx1031", "", no("the code is for gfx1030, not for gfx1031")},
		{"gfx11-generic/code-object amdgcnspirv/spirv", "gfx1151", "", yes("gfx11-generic code runs on gfx1151")},
		{
			"amdgcnspirv/spirv", "gfx90a", "",
			yes("amdgcnspirv code runs on gfx90a once the HIP runtime has compiled it"),
		},
		{
			"gfx90a:xnack+/code-object", "gfx90a:sramecc+:xnack-", "",
			no("gfx90a:xnack+ code needs xnack on, and the GPU has it off"),
		},
		{
			"gfx906:sramecc-/code-object", "gfx906:sramecc+:xnack-", "",
			no("gfx906:sramecc- code needs sramecc off, and the GPU has it on"),
		},
	} {
		wantVerdict(t, contentsOf(test.units), test.card, test.driver, test.want)
	}
}

func TestStaticallyLinkedCuBLAS(t *testing.T) {
	packed := func(archs ...uint32) []byte {
		var entries [][]byte
		for _, arch := range archs {
			entries = append(entries, packedEntryFixture(entrySASS, arch, flagZstd, []byte("kernels"), 1<<20))
		}
		return fatbinFixture(entries...)
	}
	library, store := pack(packed(75, 80, 90, 120), packed(75), packed(90)), namedData{".cask_resource", []byte{1}}
	const miss = " has no code for sm_86: the code is for sm_89, and sm_86 is an older GPU"
	f := newFolder(t)
	for _, test := range []struct {
		fatbins []byte
		want    Verdict
	}{
		{pack(sassFixture(86), library), yes("sm_86 SASS runs on sm_86")},
		{pack(packed(89), library), partly("1 of 2 GPU source files" + miss)},
		{pack(sassFixture(86), library, sassFixture(89)), partly("1 of 3 GPU source files" + miss)},
	} {
		f.write("engine", elfFixture(namedData{".nv_fatbin", test.fatbins}, store))
		wantVerdict(t, f.read("engine"), "sm_86", "", test.want)
	}
	f.write("engine", elfFixture(namedData{".nv_fatbin", library}))
	if verdict := f.read("engine").Check("sm_86", ""); !verdict.Partial {
		t.Errorf("without cuBLAS every unit counts, got %+v", verdict)
	}
}

func TestReleaseForPTX(t *testing.T) {
	for isa, want := range map[[2]int]string{
		{6, 0}: "9.0", {6, 5}: "10.2", {7, 8}: "11.8", {8, 5}: "12.5", {8, 7}: "12.8", {8, 8}: "12.9", {9, 1}: "13.1",
	} {
		if got := releaseForPTX(isa[0], isa[1]).String(); got != want {
			t.Errorf("PTX %v needs CUDA %s, want %s", isa, got, want)
		}
	}
}
