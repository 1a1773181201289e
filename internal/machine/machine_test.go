package machine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpusetup/gpusetup/pkg/detect"
	"github.com/gpusetup/gpusetup/pkg/gpu"
	"github.com/gpusetup/gpusetup/pkg/problem"
	"github.com/gpusetup/gpusetup/profiles"
)

func TestProfilePrecedence(t *testing.T) {
	dir := tree(t, `
		/home/.config/gpusetup/profiles/debian.yaml = hip: {sdk: ~/rocm, env: {BY: user, USER: 1}}
		/project/gpusetup-profiles/debian.YML = hip: {env: {BY: project}}
		/project/gpusetup-profiles/._debian.yaml = [
		/project/gpusetup-profiles/notes.txt = [
		/one-off.yaml = hip: {env: {BY: flag}}
		/plain = hip: {env: {BY: plain}}`)
	t.Chdir(dir)
	home := filepath.Join(dir, "home")
	o := Options{
		Root:       captured(t, "/etc/os-release = ID=debian"),
		ProjectDir: filepath.Join(dir, "project"),
		Env:        []string{"HOME=" + home},
	}
	m := survey(t, o)
	equal(t, "env", m.Profile.HIP.Env, map[string]string{"BY": "project", "USER": "1"})
	equal(t, "sdk", m.Profile.HIP.SDK, filepath.ToSlash(home)+"/rocm")
	equal(t, "files", m.Profile.Files, []string{
		filepath.Join(home, ".config/gpusetup/profiles/debian.yaml"),
		filepath.Join(o.ProjectDir, "gpusetup-profiles/debian.YML"),
	})

	o.Pinned = &profiles.Profile{Name: "as pinned"}
	equal(t, "a pinned profile", survey(t, o).Profile, *o.Pinned)
	for profile, by := range map[string]string{"one-off.yaml": "flag", "./plain": "plain", "Ubuntu": "project"} {
		o.Profile = profile
		equal(t, profile, survey(t, o).Profile.HIP.Env, map[string]string{"BY": by, "USER": "1"})
	}
}

func TestBadChoicesAreRefusedWithTheReason(t *testing.T) {
	root := captured(t, rocm6("/opt/rocm", "7.2.0"), "/usr/bin/g++\n/usr/bin/ls")
	for _, c := range []struct {
		o     Options
		kind  problem.Kind
		cause string
	}{
		{Options{Profile: "debain"}, problem.Usage, `no profile named "debain"`},
		{Options{Profile: "gone.yaml"}, problem.Usage, "cannot read"},
		{Options{SDK: "/opt/gone"}, problem.Toolchain, "/opt/gone: it does not exist"},
		{Options{SDK: "/usr"}, problem.Toolchain, "/usr: it is no CUDA toolkit"},
		{Options{HostCompiler: "g++-9"}, problem.Toolchain, "g++-9: it is not on PATH"},
		{Options{HostCompiler: "/usr/bin/ls"}, problem.Toolchain, "ls: it does not identify itself"},
	} {
		c.o.Root, c.o.Env = root, []string{"PATH=/usr/bin"}
		_, err := Survey(t.Context(), c.o)
		wantProblem(t, err, c.kind, c.cause)
	}
	_, err := Survey(t.Context(), Options{Root: filepath.Join(root, "gone")})
	wantProblem(t, err, problem.Usage, "is not a directory")
}

func TestWhatAProfileFixesIsFoundOrRefused(t *testing.T) {
	root := captured(t, rocm6("/opt/rocm", "7.2.0"), rocm6("/sw/rocm", "6.4.1"),
		"/sw/llvm/bin/clang++\n/sw/gcc/bin/g++")
	with := func(text string) (Machine, Options) {
		o := Options{Root: root, Profile: filepath.Join(tree(t, "mine.yaml = "+text), "mine.yaml")}
		return survey(t, o), o
	}
	m, o := with("hip: {sdk: /sw/rocm, compiler: /sw/llvm/bin/clang++, host_compiler: /sw/gcc/bin/g++}")
	equal(t, "error", m.CheckFixed(gpu.HIP, o), nil)
	equal(t, "first SDK", describeAll(m)[0],
		"rocm-amd 6.4.1 /sw/rocm: /sw/llvm/bin/clang++ | include | lib | amdgcn/bitcode")
	equal(t, "fixed", []bool{m.Software.SDKs[0].Fixed, m.Software.SDKs[1].Fixed}, []bool{true, false})
	equal(t, "fixed for", m.Software.Compilers[0].FixedFor, []gpu.Backend{gpu.HIP})

	for text, cause := range map[string]string{
		"cuda: {sdk: /sw/gone}":           "/sw/gone, which profile mine names: it does not exist",
		"cuda: {sdk: /sw/rocm}":           "it is not part of a CUDA install",
		"cuda: {host_compiler: /sw/gone}": "host compiler /sw/gone",
	} {
		m, o := with(text)
		wantProblem(t, m.CheckFixed(gpu.CUDA, o), problem.Toolchain, cause)
		equal(t, "the other backend's error", m.CheckFixed(gpu.HIP, o), nil)
	}
}

// archTool is a runner that fakes an AMD GPU that only the SDK's own tool can see.
type archTool struct{}

func (archTool) Output(_ context.Context, argv ...string) (string, error) {
	if strings.Contains(strings.Join(argv, " "), "amdgpu-arch") {
		return "gfx1100\n", nil
	}
	return "", errors.New("exit status 1")
}

func TestHardwareIsAskedOfTheSDKUnlessKnown(t *testing.T) {
	root := captured(t, "/dev/dxg\n/opt/rocm/lib/llvm/bin/amdgpu-arch", rocm6("/opt/rocm", "7.2.0"))
	o := Options{Root: root, Runner: archTool{}}
	if gpus := survey(t, o).Hardware.GPUs; len(gpus) != 1 || gpus[0].Arch != "gfx1100" {
		t.Errorf("GPUs = %+v", gpus)
	}
	o.Hardware = &detect.Hardware{Warnings: []string{"known"}}
	equal(t, "hardware", survey(t, o).Hardware, *o.Hardware)
}

func TestToolchainsInTheCacheAreFound(t *testing.T) {
	if os.PathSeparator != '/' {
		t.Skip("the tree is Linux's")
	}
	env := []string{"HOME=/home/u", "XDG_CACHE_HOME=relative/so/ignored"}
	equal(t, "folder", ToolchainsDir(env), "/home/u/.cache/gpusetup/toolchains")
	equal(t, "folder with no home", ToolchainsDir(nil), "")
	prefix := ToolchainsDir(env) + "/cuda"
	root := captured(t, nvidiaToolkit(prefix, "x86_64-linux", "13000"), prefix+"/bin/ninja")
	m := survey(t, Options{Env: env, Root: root})
	equal(t, "SDKs", describeAll(m), []string{"cuda-nvidia 13.0 " + prefix + nvidiaParts})
	equal(t, "ninja", m.Software.Ninja.Path, prefix+"/bin/ninja")
}
