package gnumake

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/fsutil"
	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/internal/shell"
	"github.com/gpusetup/gpusetup/pkg/gpu"
)

// shim is a script that stands first on PATH under a compiler's usual names.
type shim struct {
	names            []string
	launcher         []string
	program          string
	flags, linkFlags []string
	// level and archs are for a call that names none of its own. oneArch is for one that can take no more.
	level, archs, oneArch []string
}

func (s *System) shimDir() string { return filepath.Join(s.tools, "bin") }

func (s *System) shims() []shim {
	job, chain := s.job, s.job.Toolchain
	level, debug := buildTypeFlags(job.BuildType.Value)
	var link []string
	for _, dir := range chain.PlainLibraryDirs {
		link = append(link, "-L"+dir, "-Wl,-rpath,"+dir)
	}
	link = append(link, job.LinkFlags.Words...)
	// Makefiles expect headers in <sdk>/include, and the driver's library on a machine that has no driver.
	var sdkHeaders []string
	for _, dir := range chain.SDK.IncludeDirs {
		sdkHeaders = append(sdkHeaders, "-idirafter", job.Support.Plain(dir))
	}
	for i, dir := range chain.LibraryDirs {
		if fsutil.Exists(filepath.Join(dir, "stubs")) {
			link = append(link, "-L"+filepath.Join(chain.PlainLibraryDirs[i], "stubs"))
		}
	}

	cxx := shim{
		names: []string{"c++", "g++"}, launcher: job.HostLauncher, program: chain.CXX,
		flags: slices.Concat(debug, sdkHeaders, chain.CXXFlags, job.CXXFlags.Words), linkFlags: link, level: level,
	}
	c := shim{names: []string{"cc", "gcc"}, launcher: job.HostLauncher, program: chain.C, flags: slices.Concat(debug, sdkHeaders), linkFlags: link, level: level}
	if chain.Host.Family == "clang" && chain.Backend != gpu.HIP {
		cxx.names, c.names = append(cxx.names, "clang++"), append(c.names, "clang")
	}
	archiver, _ := proc.LookPath("ar", "", job.Env)
	shims := []shim{cxx, c, {names: []string{"ar"}, program: archiver}}

	device := shim{
		launcher: job.GPULauncher, program: chain.Compiler, flags: slices.Concat(debug, chain.DirectFlags, job.GPUFlags.Words),
		linkFlags: link, level: level, archs: chain.ArchFlags(),
	}
	switch chain.Backend {
	case gpu.CUDA:
		device.names, device.linkFlags, device.oneArch = []string{"nvcc"}, throughNVCC(link), []string{"-arch=sm_" + chain.Archs[0].Bare()}
		if slices.Contains(level, "-Os") {
			device.level = []string{"-O1"}
		}
		shims = append(shims, device)
	case gpu.HIP:
		hipcc := device
		device.names, hipcc.names, hipcc.program = []string{"amdclang++", "clang++"}, []string{"hipcc"}, chain.HIPCC
		shims = append(shims, device, hipcc)
	}
	return slices.DeleteFunc(shims, func(sh shim) bool { return sh.program == "" })
}

func buildTypeFlags(buildType string) (level, debug []string) {
	switch strings.ToLower(buildType) {
	case "release":
		return []string{"-O3"}, nil
	case "relwithdebinfo":
		return []string{"-O2"}, []string{"-g"}
	case "minsizerel":
		return []string{"-Os"}, nil
	case "debug":
		return []string{"-O0"}, []string{"-g"}
	}
	return nil, nil
}

// throughNVCC respells a host compiler's link flags.
func throughNVCC(flags []string) []string {
	var spelt []string
	for _, flag := range flags {
		if rest, ok := strings.CutPrefix(flag, "-Wl,"); ok {
			flag = "-Xlinker=" + rest
		} else if !strings.HasPrefix(flag, "-L") && !strings.HasPrefix(flag, "-l") && strings.HasPrefix(flag, "-") {
			flag = "-Xcompiler=" + flag
		}
		spelt = append(spelt, flag)
	}
	return spelt
}

// shimScript puts our flags last, where they beat the Makefile's. It records a call once that has succeeded.
const shimScript = `#!/bin/sh
PATH=%[1]s
launch= link=1 level=1 named= query=1 archs=%[2]s
for word do
  shift
  case $word in
  -arch=native | --gpu-architecture=native | --offload-arch=native) [ -n "$archs" ] && continue ;;
  -c | -dc | --compile) launch=1 link= ;;
  -E | -S | -M | -MM | -fsyntax-only) link= ;;
  -ptx | --ptx | -cubin | --cubin) link= archs=${archs:+one} ;;
  -O* | --optimize* | -Xcompiler=*-O* | -G) level= ;;
  -arch | -arch=* | --gpu-architecture* | -gencode* | --generate-code* | --offload-arch* | --amdgpu-target*) named=1 ;;
  [!-]* | -) query= ;;
  esac
  set -- "$@" "$word"
done
[ -n "$query" ] && exec %[3]s "$@"
set -- "$@" %[4]s
[ -n "$level" ] && set -- "$@" %[5]s
[ -n "$link" ] && set -- "$@" %[6]s
case $named$archs in
all) set -- "$@" %[7]s ;;
one) set -- "$@" %[8]s ;;
esac
if [ -n "$launch" ]; then %[9]s %[3]s "$@"; else %[3]s "$@"; fi || exit
[ -z "$%[10]s" ] || printf '%%s\0' "$#" "$(pwd -P)" %[3]s "$@" >>"$%[10]s/$$"
`

func (sh shim) script(path string) string {
	archs, line := "", shell.Join
	if len(sh.archs) > 0 {
		archs = "all"
	}
	return fmt.Sprintf(shimScript, shell.POSIX.Quote(path), archs, shell.POSIX.Quote(sh.program), line(sh.flags), line(sh.level),
		line(sh.linkFlags), line(sh.archs), line(sh.oneArch), line(sh.launcher), journalVariable)
}

func (s *System) writeShims() error {
	tools := filepath.Join(s.job.WorkDir, "tools")
	var errs []error
	for _, sh := range s.shims() {
		for _, name := range sh.names {
			errs = append(errs, writeScript(filepath.Join(tools, "bin", name), sh.script(s.job.Env.Get("PATH"))))
		}
	}
	// Makefiles look for the SDK beside the compiler that is on PATH.
	if root := s.job.Toolchain.SDK.Root; root != "" {
		for _, name := range []string{"include", "lib", "lib64", "targets"} {
			errs = append(errs, fsutil.Symlink(filepath.Join(root, name), filepath.Join(tools, name)))
		}
	}
	return errors.Join(errs...)
}

func writeScript(path, text string) error {
	if err := fsutil.WriteFile(path, []byte(text)); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}
