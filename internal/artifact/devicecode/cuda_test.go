package devicecode

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpusetup/gpusetup/e2e/testenv"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

func TestNVCCOutput(t *testing.T) {
	for _, toolkit := range []struct{ release, olderDriver, linkDefault string }{
		{"12.4", "12.2", "sm_52"},
		{"13.0", "12.9", "sm_75"},
	} {
		t.Run(toolkit.release, func(t *testing.T) {
			root := testenv.CUDA(t, toolkit.release)
			nvcc, f := filepath.Join(root, "bin", "nvcc"), newFolder(t)
			f.write("kernel.cu", []byte("__global__ void fill(int *p) { *p = 1; }\n"))
			f.write("main.cu", []byte("int main() {}\n"))
			f.write("late.cu", []byte("#if __CUDA_ARCH__ >= 900\n__global__ void late() {}\n#endif\n"))
			f.run(nvcc, "-c kernel.cu -gencode arch=compute_80,code=[sm_80,compute_80] "+
				"-gencode arch=compute_90a,code=sm_90a")
			f.run(nvcc, "-c main.cu -arch=sm_86 -Xfatbin=-compress-all")
			f.run(nvcc, "kernel.o main.o -o engine")
			f.run(nvcc, "main.o -o idle")
			f.run(nvcc, "-dc kernel.cu -o rdc.o -gencode arch=compute_80,code=[sm_80,compute_80,lto_80]")
			f.run(nvcc, "-arch=sm_80 rdc.o main.o -o linked")
			f.run(nvcc, "-lib kernel.o main.o -o libengine.a")
			f.run(nvcc, "-fatbin late.cu -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90")
			f.run(nvcc, "-cubin kernel.cu -arch=sm_90a")

			const kernel, main = "sm_80/sass sm_80/ptx sm_90a/sass", "empty sm_86/sass sm_86/ptx"
			stub := "empty " + toolkit.linkDefault + "/sass"
			f.wantUnits("engine", stub+" | "+kernel+" | "+main)
			f.wantUnits("libengine.a", kernel+" | "+main)
			f.wantUnits("linked", "sm_80/sass | "+main+" | relocatable sm_80/sass sm_80/ptx sm_80/lto")
			f.wantUnits("late.fatbin", "sm_80/sass sm_90/sass")
			f.wantUnits("kernel.cubin", "sm_90a/sass")
			names := []string{"kernel.o", "engine", "idle", "rdc.o", "linked", "libengine.a", "late.fatbin"}
			for _, name := range names {
				agreesWithCuobjdump(f, root, f.path(name))
			}
			agreesWithCuobjdump(f, root, filepath.Join(root, "lib", "libcudadevrt.a"))

			tooNew := fmt.Sprintf("compute_80 PTX is newer than the driver: "+
				"it needs CUDA %s, and the driver supports %s", toolkit.release, toolkit.olderDriver)
			for _, name := range []string{"engine", "libengine.a", "rdc.o", "linked"} {
				contents := f.read(name)
				wantVerdict(t, contents, "sm_86", toolkit.olderDriver, yes("sm_80 SASS runs on sm_86"))
				wantVerdict(t, contents, "sm_120", toolkit.release,
					yes("compute_80 PTX runs on sm_120 once the driver has compiled it"))
				wantVerdict(t, contents, "sm_120", toolkit.olderDriver, no(tooNew))
			}
			wantVerdict(t, f.read("engine"), gpu.Arch(toolkit.linkDefault), "",
				no("the code is for sm_80, sm_90a, and "+toolkit.linkDefault+" is an older GPU"))
			wantVerdict(t, f.read("idle"), "sm_86", "", no("its GPU code holds no kernel"))
			if f.read("idle").HasKernels() || !f.read("engine").HasKernels() {
				t.Error("only engine has kernels")
			}
		})
	}
}

func TestFamilyTargets(t *testing.T) {
	root, f := testenv.CUDA(t, "13.0"), newFolder(t)
	f.write("kernel.cu", []byte("__global__ void fill(int *p) { *p = 1; }\n"))
	f.run(filepath.Join(root, "bin", "nvcc"),
		"-fatbin kernel.cu -gencode arch=compute_100f,code=[sm_100f,compute_100f] "+
			"-gencode arch=compute_120a,code=sm_120a")
	f.wantUnits("kernel.fatbin", "sm_100f/sass sm_100f/ptx sm_120a/sass")
	agreesWithCuobjdump(f, root, f.path("kernel.fatbin"))
}

// agreesWithCuobjdump checks that Read and cuobjdump list the same entries, including duplicates.
func agreesWithCuobjdump(f folder, root, path string) {
	f.t.Helper()
	var want, got []string
	dump := f.run(filepath.Join(root, "bin", "cuobjdump"), "-all "+path)
	heading := regexp.MustCompile(`Fatbin (elf|ptx) code:\s+=+\s+arch = (\w+)`)
	for _, entry := range heading.FindAllStringSubmatch(dump, -1) {
		want = append(want, entry[2]+"/"+strings.Replace(entry[1], "elf", "sass", 1))
	}
	contents, err := Read(path)
	if err != nil {
		f.t.Fatal(err)
	}
	for _, unit := range contents.Units {
		for _, code := range unit.Code {
			if code.Kind != gpu.LTO { // cuobjdump cannot show it
				got = append(got, string(code.Arch)+"/"+string(code.Kind))
			}
		}
	}
	if len(want) == 0 || !slices.Equal(got, want) {
		f.t.Errorf("%s holds %v, and cuobjdump says %v", filepath.Base(path), got, want)
	}
}
