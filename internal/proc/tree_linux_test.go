package proc

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/gpusetup/gpusetup/internal/fsutil"
)

func running(pid int) bool { return alive(pid) }

// ownGroup starts a child as Ninja starts a compiler.
func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func TestKillMarkedSparesOthers(t *testing.T) {
	mark := fsutil.Token()
	start := func(value string) int {
		cmd := exec.CommandContext(t.Context(), self())
		cmd.Env = as("sleeper").With("PROC_TEST_MARK", value)
		output, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Wait() })
		return readPID(t, output)
	}
	marked, other := start(mark), start(mark+"0")
	if KillMarked("PROC_TEST_MARK=" + mark); running(marked) || !running(other) {
		t.Errorf("running: the marked one %v, the other %v", running(marked), running(other))
	}
}
