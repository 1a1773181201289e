package e2e

import (
	"strings"
	"testing"

	"github.com/gpusetup/gpusetup/e2e/testenv"
)

// TestTutorial follows docs/tutorial.md as a reader with no GPU would.
func TestTutorial(t *testing.T) {
	t.Parallel()
	user := newTerminal(t).with("CUDA_HOME=" + testenv.CUDA(t, "13.0"))
	user.copy("examples/tutorial", "sampler")
	smoke := strings.ReplaceAll(namedDocBlock(t, "docs/tutorial.md", "tutorial-smoke"), "GPU", "CPU")
	for _, step := range []struct{ script, want string }{
		{"gpusetup build --arch sm_90", "compiled for sm_90, and not for the project's sm_75"},
		{"gpusetup targets -q", "sampler       program, the engine"},
		{`gpusetup init; printf %s "$1" >>gpusetup.yaml; gpusetup build --backend cpu`, "smoke test passed"},
		{"sed -i 's|/= sum|*= sum|' src/softmax.cpp; gpusetup run -- 1 2 3", "failed\nCPU: 0.090 0.245 0.665\n"},
	} {
		output, err := user.try("cd sampler; "+step.script, smoke)
		if err != nil || !strings.Contains(output, step.want) {
			t.Fatalf("%s: %v; want %q in:\n%s", step.script, err, step.want, output)
		}
	}
}
