// Package ui shows progress and failures to people.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/gpusetup/gpusetup/internal/proc"
	"github.com/gpusetup/gpusetup/pkg/progress"
)

// Level is how much is shown.
type Level int

// The levels.
const (
	Quiet   Level = iota - 1 // warnings and failures
	Normal                   // results and reasons too
	Verbose                  // everything, the tools' own output included
)

// Printer writes to a terminal or a log. It sends a terminal no query, and looks at it only once there is something to show.
type Printer struct {
	Out   io.Writer
	Env   proc.Env
	Level Level

	// status is set while the last line is one that the next will replace.
	status bool
	phase  string
}

// Event shows one event.
func (p *Printer) Event(event progress.Event) {
	switch {
	case event.Kind == progress.Warning:
		p.line(p.paint(yellow, "warning:") + " " + event.Text)
	case p.Level == Quiet:
	case event.Kind == progress.Finished:
		p.line(p.paint(green, "✓") + " " + event.Text)
	case event.Kind == progress.Note:
		p.line(p.paint(faint, "gpusetup:") + " " + event.Text)
	case p.Level == Verbose && event.Kind == progress.Started:
		p.line(p.paint(bold, "== "+event.Text))
	case p.Level == Verbose && event.Kind != progress.Step:
		p.line(event.Text)
	case p.Level == Verbose:
	case event.Kind == progress.Started:
		p.phase = event.Text
		p.showStatus(p.phase)
	case event.Kind == progress.Step:
		p.showStatus(fmt.Sprintf("%s %d/%d", p.phase, event.Done, event.Total))
	}
}

func (p *Printer) showStatus(text string) {
	if p.isTerminal() {
		p.Close()
		fmt.Fprint(p.Out, text)
		p.status = true
	}
}

// Close takes away the line of progress, so that something else can write.
func (p *Printer) Close() {
	if p.status {
		fmt.Fprint(p.Out, "\r\x1b[K")
		p.status = false
	}
}

func (p *Printer) line(text string) {
	p.Close()
	fmt.Fprintln(p.Out, strings.TrimRight(text, " "))
}

func (p *Printer) isTerminal() bool {
	file, ok := p.Out.(*os.File)
	return ok && isatty.IsTerminal(file.Fd()) && p.Env.Get("TERM") != "dumb"
}

type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
)

func (p *Printer) paint(s style, text string) string {
	if p.Env.Get("NO_COLOR") != "" || !p.isTerminal() {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
