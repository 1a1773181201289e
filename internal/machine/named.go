package machine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpusetup/gpusetup/internal/backend"
	"github.com/gpusetup/gpusetup/internal/backend/backends"
	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

const notACompiler = "it does not identify itself as GCC, clang or MSVC"

// checkNamed returns an error if the SDK or host compiler named on the command line is not valid.
func (m Machine) checkNamed(host detect.Host, search detect.Search) error {
	if search.SDK != "" && len(m.Software.SDKs) == 0 {
		layouts := backends.Each(func(t backend.Traits) string { return t.SDK.Layout })
		notAnSDK := "it is no " + strings.Join(layouts, " or ")
		usual := strings.Join(backends.Each(func(t backend.Traits) string { return t.SDK.UsualRoot }), " or ")
		return problem.New(problem.Toolchain, "sdk-not-found", "cannot use the SDK %s: %s",
			search.SDK, whyNot(host.Root, search.SDK, notAnSDK)).
			WithFix("give --sdk the SDK's top directory, such as %s; `gpusetup detect` lists those found", usual)
	}
	if search.HostCompiler != "" && len(m.Software.Compilers) == 0 {
		return problem.New(problem.Toolchain, "host-compiler-not-found", "cannot use the host compiler %s: %s",
			search.HostCompiler, whyNot(host.Root, search.HostCompiler, notACompiler)).
			WithFix("give --host-compiler a C++ compiler's path, or its name on PATH; " +
				"`gpusetup detect` lists those found")
	}
	return nil
}

// CheckFixed returns an error if the SDK or compiler that the profile sets for a backend is not valid. o holds the
// options that Survey was given: an SDK or compiler named there overrides the profile's.
func (m Machine) CheckFixed(backend gpu.Backend, o Options) error {
	s := m.Profile.For(string(backend))
	fix := "correct or remove it in " + cmp.Or(strings.Join(m.Profile.Files, " or "), "the profile")
	fixedSDK := func(sdk detect.SDK) bool { return sdk.Fixed && sdk.Backend == backend }
	named := cmp.Or(s.Compiler, s.SDK)
	if named != "" && o.SDK == "" && !slices.ContainsFunc(m.Software.SDKs, fixedSDK) {
		otherwise := "it is not part of a " + backend.SDKName() + " install"
		if s.SDK != "" && s.Compiler != "" {
			otherwise = "it does not belong to " + s.SDK
			if whyNot(o.Root, s.SDK, "") != "" {
				named = s.SDK
			}
		}
		return problem.New(problem.Toolchain, "sdk-not-found", "cannot use %s, which profile %s names: %s",
			named, m.Profile.Name, whyNot(o.Root, named, otherwise)).WithFix("%s", fix)
	}
	fixedCompiler := func(c detect.Compiler) bool { return slices.Contains(c.FixedFor, backend) }
	if s.HostCompiler != "" && o.HostCompiler == "" && !slices.ContainsFunc(m.Software.Compilers, fixedCompiler) {
		return problem.New(problem.Toolchain, "host-compiler-not-found",
			"cannot use the host compiler %s, which profile %s names: %s",
			s.HostCompiler, m.Profile.Name, whyNot(o.Root, s.HostCompiler, notACompiler)).WithFix("%s", fix)
	}
	return nil
}

// whyNot says why a path cannot be used, such as that it does not exist. If the file system shows no reason, it returns
// otherwise.
func whyNot(root, path, otherwise string) string {
	if !strings.ContainsAny(path, `/\`) {
		return "it is not on PATH, or " + otherwise
	}
	_, err := os.Lstat(filepath.Join(root, path))
	switch {
	case os.IsPermission(err):
		return "you may not read it"
	case err != nil:
		return "it does not exist"
	}
	if _, err := os.Stat(path); root == "" && err != nil {
		return "it is a link that leads nowhere"
	}
	return otherwise
}
