package doctor

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/internal/base/lists"
	"github.com/gpusetup/gpusetup/internal/machine"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// wantedArchs returns the requested architectures, or else those of the machine's GPUs. If some of the GPUs belong to a
// backend that the build has code for, only those count.
func (f *folder) wantedArchs(held []gpu.Code) []gpu.Arch {
	if len(f.Archs) > 0 {
		return f.Archs
	}
	var all []gpu.Arch
	for _, of := range backends.GPUNames() {
		chosen, _ := f.facts.Hardware.Choose(of, nil)
		if len(chosen) > 0 && slices.ContainsFunc(held, func(code gpu.Code) bool { return code.Backend == of }) {
			return machine.ArchsOf(chosen)
		}
		all = append(all, machine.ArchsOf(chosen)...)
	}
	return all
}

// plannedCode returns the GPU code that the compile commands ask for. It is empty if any command leaves the choice to
// the compiler.
func (f *folder) plannedCode() []gpu.Code {
	// The first group is set for the options that ask for PTX as well.
	options := `(-arch|--gpu-architecture)|` + strings.Join(backends.ArchOptions(), "|")
	flag := regexp.MustCompile(`(?:^| )(?:` + options + `)[= ]((?:sm_|compute_|gfx|amdgcn)\S+)|[ ,=]code=(\S+)`)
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

// reportMissing reports the architectures that the build has no code for. Where it can, it plans a repair that adds
// them to those that the user chose.
func (f *folder) reportMissing(missing []gpu.Arch, planned []gpu.Code) {
	of := planned[0].Backend
	found := backend.Diagnosis("wrong-gpu-arch", "the build has no code for "+gpu.Join(missing),
		"it compiles for "+listCode(planned),
		"set the project's own architecture variable; `cmake -N -LA` on the directory lists them")
	if missing[0].Backend() != of {
		found.Fix = "configure a new directory with the project's option for " + missing[0].Backend().SDKName()
		f.add(backend.Problem, found)
		return
	}
	for _, name := range backends.TraitsOf(of).CMake.Archs {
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
			f.repair.define(name+" is now "+value, name, value)
			f.repair.backend, f.repair.archs = of, missing
		}
	}
	f.add(backend.Problem, found)
}
