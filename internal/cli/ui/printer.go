// Package ui shows progress and failures to people.
package ui

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"charm.land/log/v2"

	"github.com/gpusetup/gpusetup/internal/base/proc"
	"github.com/gpusetup/gpusetup/internal/cli/terminal"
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

// Printer writes to a terminal or a log. It never sends a query to the terminal, and does not check whether Out is
// one until there is something to show.
type Printer struct {
	Out   io.Writer
	Env   proc.Env
	Level Level

	// mu guards the rest, since a timer redraws the status.
	mu sync.Mutex
	// redraw is non-nil while a progress line is on the screen, which the next output will overwrite.
	redraw *time.Timer
	status status
	// reported is the status that was last printed as a plain line, or the one at the start of the phase.
	reported status
	// pending is non-nil while a phase is under way and its status waits to be printed as a plain line.
	pending *time.Timer
	// logger is created for the first message. Starting an up-to-date engine prints none, and so avoids that cost.
	logger *log.Logger
}

// Event shows one event.
func (p *Printer) Event(event progress.Event) {
	switch event.Kind {
	case progress.Warning:
		p.log(log.WarnLevel, event.Text)
	case progress.Finished:
		p.log(finishedLevel, event.Text)
	case progress.Note:
		p.log(log.InfoLevel, event.Text)
	case progress.Detail:
		p.log(log.DebugLevel, event.Text)
	default:
		p.showWork(event)
	}
}

// showWork shows a phase, a step or a tool's output: all of it with -v, and otherwise as a line of progress.
func (p *Printer) showWork(event progress.Event) {
	advances := event.Kind == progress.Step || event.Kind == progress.Activity
	switch {
	case p.Level == Quiet:
	case event.Kind == progress.Started && p.Level == Verbose:
		p.line(p.paint(bold, "== "+event.Text))
		p.advance(event, time.Now())
	case event.Kind == progress.Started || advances:
		p.advance(event, time.Now())
	case p.Level == Verbose:
		p.echo(event.Text)
	}
}

// echo prints a tool's line, which shows as well as a status would that the work goes on.
func (p *Printer) echo(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintln(p.Out, strings.TrimRight(text, " "))
	if p.pending != nil {
		p.reported.at = time.Now()
		p.printAt(p.reported.at.Add(longestSilence))
	}
}

func (p *Printer) advance(event progress.Event, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if event.Kind == progress.Started {
		p.status = status{phase: event.Text, began: now, at: now}
		p.reported = p.status
	} else {
		p.status.done, p.status.total, p.status.left, p.status.at = event.Done, event.Total, event.Left, now
		if event.Kind == progress.Activity {
			p.status.activity = event.Text
		}
	}
	// Some CI systems give a job a terminal, and keep every redraw in its log.
	ci := p.Env.Get("CI")
	switch {
	case p.Level == Normal && p.isTerminal() && (ci == "" || ci == "false" || ci == "0"):
		p.draw()
	case p.Level == Normal && p.status.isNews(p.reported):
		p.printStatus(now)
	case p.status.activity != p.reported.activity:
		// A tool may say what it is doing and then fall silent.
		p.printAt(p.reported.at.Add(quietTime))
	default:
		p.printAt(p.reported.at.Add(longestSilence))
	}
}

// printStatus prints the status as a plain line, and will do so again unless something else is printed first.
func (p *Printer) printStatus(now time.Time) {
	p.status.left, p.status.at = p.status.left-now.Sub(p.status.at), now
	p.reported = p.status
	fmt.Fprintln(p.Out, p.status.plain())
	p.printAt(now.Add(longestSilence))
}

func (p *Printer) printAt(when time.Time) {
	p.dropPending()
	var timer *time.Timer
	timer = time.AfterFunc(time.Until(when), func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.pending == timer {
			p.printStatus(time.Now())
		}
	})
	p.pending = timer
}

func (p *Printer) dropPending() {
	if p.pending != nil {
		p.pending.Stop()
		p.pending = nil
	}
}

// draw writes the progress line, and redraws it every second. It turns wrapping off while it writes,
// so that the line can be erased in a window of any width.
func (p *Printer) draw() {
	fmt.Fprint(p.Out, "\r\x1b[?7l"+p.status.line(time.Now(), p.paint)+"\x1b[K\x1b[?7h")
	if p.redraw != nil {
		p.redraw.Reset(time.Second)
		return
	}
	p.redraw = time.AfterFunc(time.Second, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.redraw != nil {
			p.draw()
		}
	})
}

// Close erases the progress line, so that something else can write. The printer can still be used afterwards.
func (p *Printer) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.dropPending()
	if p.redraw != nil {
		p.redraw.Stop()
		p.redraw = nil
		fmt.Fprint(p.Out, "\r\x1b[K")
	}
}

func (p *Printer) line(text string) {
	p.Close()
	fmt.Fprintln(p.Out, strings.TrimRight(text, " "))
}

func (p *Printer) isTerminal() bool {
	file, ok := p.Out.(*os.File)
	return ok && p.Env.Get("TERM") != "dumb" && terminal.TakesEscapes(file)
}

func (p *Printer) hasColour() bool { return p.Env.Get("NO_COLOR") == "" && p.isTerminal() }

type style string

const (
	bold   style = "1"
	faint  style = "2"
	red    style = "1;31"
	green  style = "32"
	yellow style = "1;33"
)

func (p *Printer) paint(s style, text string) string {
	if !p.hasColour() {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
