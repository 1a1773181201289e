package shell

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func TestCmd(t *testing.T) {
	checkRoundTrip(t, Cmd, append(awkwardWords(`ab '"\$!^&|<>()*?;,=@-`), "%PATH%", "100%"), func(script string) *exec.Cmd {
		cmd := exec.Command("cmd.exe", "/d", "/q")
		cmd.Stdin = strings.NewReader(strings.ReplaceAll(script+"exit\n", "\n", "\r\n"))
		return cmd
	})
}

func TestJoinIsWhatWindowsSplits(t *testing.T) {
	words := append([]string{"program"}, awkwardWords(everything)...)
	if got, err := windows.DecomposeCommandLine(Join(words)); err != nil || !slices.Equal(got, words) {
		t.Errorf("%v\n got %q\nwant %q", err, got, words)
	}
}
