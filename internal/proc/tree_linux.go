package proc

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// runTree gives the program a session of its own. A process group would not do: Ninja gives each compiler one.
func runTree(ctx context.Context, cmd *exec.Cmd) error {
	// The parent-death signal fires when the starting thread ends, so that thread must outlive the child.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGTERM}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	err := cmd.Run()
	if cmd.Process != nil && (ctx.Err() != nil || Signalled(err)) {
		killAll(func(pid int) bool {
			session, err := unix.Getsid(pid)
			return err == nil && session == cmd.Process.Pid
		})
	}
	return err
}

// KillMarked ends every process whose environment holds entry (KEY=VALUE), and waits until they are gone.
func KillMarked(entry string) {
	killAll(func(pid int) bool {
		environ, _ := os.ReadFile(procFile(pid, "environ"))
		return bytes.Contains(environ, []byte(entry+"\x00"))
	})
}

// killAll repeats until a pass finds nothing, since a victim may fork between the listing and the signal.
func killAll(matches func(pid int) bool) {
	for deadline := time.Now().Add(5 * gracePeriod); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		found := false
		for _, pid := range processes() {
			if pid != os.Getpid() && matches(pid) && alive(pid) && syscall.Kill(pid, syscall.SIGKILL) == nil {
				found = true
			}
		}
		if !found {
			return
		}
	}
}

// Executables lists the programs that are running, as far as this user may see.
func Executables() []string {
	var paths []string
	for _, pid := range processes() {
		if path, err := os.Readlink(procFile(pid, "exe")); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func processes() []int {
	entries, _ := os.ReadDir("/proc")
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// alive is false for a zombie, which lingers where PID 1 reaps nothing.
func alive(pid int) bool {
	stat, err := os.ReadFile(procFile(pid, "stat"))
	return err == nil && !bytes.HasPrefix(stat[bytes.LastIndexByte(stat, ')')+1:], []byte(" Z"))
}

func procFile(pid int, name string) string {
	return "/proc/" + strconv.Itoa(pid) + "/" + name
}

// Become replaces this process with the program. The open file keep stays open in it. Become returns only on failure.
func Become(argv []string, env Env, keep *os.File) error {
	if keep != nil {
		if _, err := unix.FcntlInt(keep.Fd(), unix.F_SETFD, 0); err != nil {
			return err
		}
	}
	err := syscall.Exec(argv[0], argv, env)
	runtime.KeepAlive(keep)
	return err
}
