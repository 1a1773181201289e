package doctor

import (
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/cards"
	"github.com/gpusetup/gpusetup/internal/devicecode"
	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/lists"
	"github.com/gpusetup/gpusetup/internal/verify"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// binary is a finished file that holds kernels.
type binary struct {
	name string
	devicecode.Contents
}

// checkCode holds what the next build will compile, and what the last one made, to the GPUs.
func (f *folder) checkCode() {
	binaries := f.binaries()
	if len(f.commands) == 0 && len(binaries) == 0 {
		f.reportCPUOnly()
		return
	}
	planned := f.plannedCode()
	held := slices.Clone(planned)
	for _, b := range binaries {
		held = append(held, b.Code()...)
	}
	wanted := f.wantedArchs(held)
	if len(wanted) == 0 && len(held) > 0 {
		f.pass("it is for %s; no GPU is here to compare, and --arch names one", listCode(held))
	}
	var missing []gpu.Arch
	for _, arch := range wanted {
		card := arch
		if arch.Backend() == gpu.CUDA {
			card = arch.Processor()
		}
		served, gap := gpu.Covers(planned, card), f.firstGap(binaries, card)
		switch {
		case len(planned) > 0 && !served:
			missing = append(missing, arch)
		case gap != "" && served && f.isOlderThanCache(binaries):
			f.add(Warning, diagnosis("wrong-gpu-arch", fmt.Sprintf("what was last built does not run on %s", arch), gap, "build again"))
		case gap != "":
			f.add(Problem, diagnosis("wrong-gpu-arch", fmt.Sprintf("some of the built code does not run on %s", arch), gap,
				"set the project's own architecture variable, or update the driver if the code is PTX, and build again"))
		case len(held) > 0:
			f.pass("it has code for %s", arch)
		}
	}
	if len(missing) > 0 {
		f.reportMissing(missing, planned)
	}
}

// wantedArchs are those asked for, or those of the GPUs: of the build's vendor if the machine has any.
func (f *folder) wantedArchs(held []gpu.Code) []gpu.Arch {
	if len(f.Archs) > 0 {
		return f.Archs
	}
	var all []gpu.Arch
	for _, backend := range gpuBackends() {
		chosen, _ := f.facts.Hardware.Choose(backend, nil)
		if len(chosen) > 0 && slices.ContainsFunc(held, func(code gpu.Code) bool { return code.Backend == backend }) {
			return cards.Archs(chosen)
		}
		all = append(all, cards.Archs(chosen)...)
	}
	return all
}

func (f *folder) firstGap(binaries []binary, card gpu.Arch) string {
	gpus, _ := cards.For(f.facts.Hardware, card.Backend(), []gpu.Arch{card}, nil)
	for _, b := range binaries {
		if verdict := b.Check(card, gpus.Driver().MaxSDK); !verdict.Runs {
			return b.name + ": " + verdict.Reason
		}
	}
	return ""
}

func (f *folder) isOlderThanCache(binaries []binary) bool {
	configured := modified(filepath.Join(f.dir, "CMakeCache.txt"))
	return slices.ContainsFunc(binaries, func(b binary) bool { return modified(filepath.Join(f.dir, b.name)).Before(configured) })
}

// binaries leaves out CMake's test programs and the objects, which the libraries and programs hold again.
func (f *folder) binaries() []binary {
	var found []binary
	root := fsutil.Resolved(f.dir)
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != root && (entry.Name() == "CMakeFiles" || strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "-src")):
			return filepath.SkipDir
		case entry.Type().IsRegular() && !slices.Contains([]string{".o", ".obj"}, filepath.Ext(path)):
			if contents, err := devicecode.Read(path); err == nil && contents.HasKernels() {
				found = append(found, binary{fsutil.Shorten(root, path), contents})
			}
		}
		return nil
	})
	return found
}

// plannedCode is the code that the commands ask for. It is empty if one leaves the choice to the compiler.
func (f *folder) plannedCode() []gpu.Code {
	flag := regexp.MustCompile(`(?:^| )(?:--offload-arch|--cuda-gpu-arch|--amdgpu-target|(-arch|--gpu-architecture))[= ](\S+)|[ ,=]code=(\S+)`)
	var all []gpu.Code
	for _, command := range f.commands {
		named := false
		for _, match := range flag.FindAllStringSubmatch(strings.Join(command.Argv, " "), -1) {
			archs, _ := gpu.ParseArchs(strings.Trim(match[2]+match[3], `[]"\`))
			for _, arch := range archs {
				codes := arch.Code()
				if ptx, err := gpu.ParseArch("compute_" + arch.Bare()); err == nil && match[1] != "" {
					codes = append(codes, ptx.Code()...) // -arch=sm_NN is short for both
				}
				all, named = append(all, codes...), true
			}
		}
		if !named {
			return nil
		}
	}
	return all
}

func listCode(codes []gpu.Code) string {
	var archs []gpu.Arch
	for _, code := range codes {
		archs = lists.AppendNew(archs, code.Arch)
	}
	return gpu.Join(archs)
}

// reportMissing plans to add the architectures to those that the user chose.
func (f *folder) reportMissing(missing []gpu.Arch, planned []gpu.Code) {
	backend := planned[0].Backend
	found := diagnosis("wrong-gpu-arch", "the build has no code for "+gpu.Join(missing), "it compiles for "+listCode(planned),
		"set the project's own architecture variable; `cmake -N -LA` on the folder lists them")
	if missing[0].Backend() != backend {
		found.Fix = "configure a new folder with the project's option for " + missing[0].Backend().SDKName()
		f.add(Problem, found)
		return
	}
	for _, name := range map[gpu.Backend][]string{
		gpu.CUDA: {"CMAKE_CUDA_ARCHITECTURES"}, gpu.HIP: {"CMAKE_HIP_ARCHITECTURES", "GPU_TARGETS", "AMDGPU_TARGETS"},
	}[backend] {
		value := f.cache.Get(name)
		listed, err := gpu.ParseArchs(value)
		if err != nil || len(listed) == 0 {
			continue
		}
		for _, arch := range missing {
			if !slices.Contains(listed, arch) {
				value += ";" + arch.CMake()
			}
		}
		if value != f.cache.Get(name) {
			found.Fix = fixAdvice
			f.cure.define(name+" is now "+value, name, value)
			f.cure.backend, f.cure.archs = backend, missing
		}
	}
	f.add(Problem, found)
}

func (f *folder) reportCPUOnly() {
	if !f.readable && (f.cache.Get("CMAKE_CUDA_FLAGS_DEBUG") != "" || f.cache.Get("CMAKE_HIP_COMPILER") != "") {
		f.pass("nothing is built yet, and this generator's commands are not read")
		return
	}
	if f.Backend == gpu.CPU {
		f.pass("it is a CPU build")
		return
	}
	gpuSwitch := regexp.MustCompile(`(?i)(^|_)(CUDA|CUBLAS|HIP|HIPBLAS|ROCM|GPU)$`)
	var clues []string
	for _, entry := range f.cache {
		switch setting := entry.Name + "=" + entry.Value; {
		case gpuSwitch.MatchString(entry.Name) && entry.Type == "UNINITIALIZED":
			clues = append(clues, setting+", but the project declares no such option")
		case gpuSwitch.MatchString(entry.Name) && entry.Type == "BOOL" && !strings.HasPrefix(entry.Name, "CMAKE_"),
			strings.HasSuffix(entry.Name, "_COMPILER") && strings.HasSuffix(entry.Value, "NOTFOUND"):
			clues = append(clues, setting)
		}
	}
	const mostClues = 8
	f.add(Problem, diagnosis(verify.IDNoGPUCode, "the build compiles no GPU source, so the engine runs on the CPU alone",
		strings.Join(clues[:min(len(clues), mostClues)], "\n"), "turn the project's GPU option on, and see that configure finds the GPU compiler"))
}
