package ui

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gpusetup/gpusetup/pkg/progress"
)

func TestALogShowsTheLastWordsOfAPhaseThatFallsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := &Printer{Out: &out}
		report := progress.Func(p.Event)
		report.Say(progress.Started, "prepare")
		report.Say(progress.Activity, "connecting")
		report.Say(progress.Activity, "downloading")
		time.Sleep(20 * time.Second)
		report.Say(progress.Activity, "done")
		report.Say(progress.Started, "configure")
		time.Sleep(25 * time.Second)
		p.Close()
		if want := "prepare, after 15s: downloading\n"; out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}

func TestALogIsNeverSilentForLong(t *testing.T) {
	for level, want := range map[Level]string{
		Quiet:  "",
		Normal: "compile: still running after 30s\ncompile: 1/50 after 1m0s\ncompile: 1/50 after 1m30s\n",
		Verbose: "== compile\ncompile: still running after 30s\n[1/50] a.cu\ncompile: 1/50 after 1m10s\n" +
			"compile: 1/50 after 1m40s\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			p := &Printer{Out: &out, Level: level}
			p.Event(progress.Event{Kind: progress.Started, Text: "compile"})
			time.Sleep(40 * time.Second)
			p.Event(progress.Event{Kind: progress.Step, Done: 1, Total: 50})
			p.Event(progress.Event{Kind: progress.Output, Text: "[1/50] a.cu"})
			time.Sleep(65 * time.Second)
			p.Close()
			time.Sleep(time.Hour)
			if out.String() != want {
				t.Errorf("level %d: got %q, want %q", level, out.String(), want)
			}
		})
	}
}
