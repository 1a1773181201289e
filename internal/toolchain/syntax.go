package toolchain

import (
	"fmt"
	"slices"

	"github.com/gpusetup/gpusetup/pkg/detect"
)

func isMSVC(compiler detect.Compiler) bool { return compiler.Family == "msvc" }

// objectFile and programFile name the probe's files as this toolchain's linker wants them.
func (t Toolchain) objectFile(name string) string {
	if t.windows {
		return name + ".obj"
	}
	return name + ".o"
}

func (t Toolchain) programFile(name string) string {
	if t.windows {
		return name + ".exe"
	}
	return name
}

// compileHost is the host compiler's command for one source.
func (t Toolchain) compileHost(std int, source, object string) []string {
	options := []string{standardFlag(std), "-O2", "-fPIC", "-c", source, "-o", object}
	if isMSVC(t.Host) {
		options = []string{"/nologo", msvcStandardFlag(std), "/O2", "/c", source, "/Fo" + object}
	} else if t.windows {
		options = slices.DeleteFunc(options, func(option string) bool { return option == "-fPIC" })
	}
	return slices.Concat([]string{t.CXX}, t.CXXFlags, options)
}

// linkProgram is the command that links objects with the SDK's runtime and with libraries.
func (t Toolchain) linkProgram(objects, libraries []string, program string) []string {
	driver := t.vendor.link(t)
	output, spelling := []string{"-o", program}, "-l%s"
	if driver[0] == t.CXX && isMSVC(t.Host) {
		output, spelling = []string{"/nologo", "/Fe" + program}, "%s.lib"
	}
	argv := slices.Concat(driver[:1], objects, driver[1:], output)
	for _, library := range libraries {
		argv = append(argv, fmt.Sprintf(spelling, library))
	}
	return argv
}

// standardFlag spells the standards that came last as older compilers know them too.
func standardFlag(std int) string {
	if draft, ok := map[int]string{23: "2b", 26: "2c"}[std]; ok {
		return "-std=c++" + draft
	}
	return fmt.Sprintf("-std=c++%d", std)
}

func msvcStandardFlag(std int) string {
	if std > 20 {
		return "/std:c++latest"
	}
	return fmt.Sprintf("/std:c++%d", max(std, 14))
}
