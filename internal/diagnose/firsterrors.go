package diagnose

import "slices"

const (
	maxErrorLines = 15
	// maxErrorsRead ends the search in a log that repeats a few errors without end.
	maxErrorsRead = 200
)

// firstErrors gathers the first real errors of a log, each with the lines that belong to it.
type firstErrors struct {
	lines []string
	read  int
	// next is the first line of the log that no error has claimed.
	next int
}

func (e *firstErrors) full() bool { return e.read >= maxErrorsRead }

// consider looks at a place where an anchor of the catalogue's error patterns stands.
func (e *firstErrors) consider(c *catalogue, w *window, p *pattern, at int) {
	if w.dropped+w.lineAt(at) < e.next {
		return
	}
	found, ok := p.around(w.folded, at)
	if !ok {
		return
	}
	e.read++
	first, last := w.linesOf(found)
	first = max(first, e.next-w.dropped)
	if c.Noise.matches(w.folded[w.offset(first):w.offset(last+1)]) {
		return
	}
	last = max(last, w.lastToShow(first))
	e.next = w.dropped + last + 1

	lines := w.excerpt(first, last, at)
	room := maxErrorLines - len(e.lines)
	switch {
	case e.has(lines): // a GPU compiler repeats each error for every architecture
	case len(lines) <= room:
		e.lines = append(e.lines, lines...)
	case len(e.lines) == 0:
		e.lines = lines[:room]
		fallthrough
	default:
		e.read = maxErrorsRead
	}
}

func (e *firstErrors) has(lines []string) bool {
	for i := range len(e.lines) - len(lines) + 1 {
		if slices.Equal(e.lines[i:i+len(lines)], lines) {
			return true
		}
	}
	return false
}

// endOfError extends the error at a line over its quoted source, lld's ">>>" notes, and what is indented under it.
func (w *window) endOfError(first int) int {
	indent := indentOf(w.line(first))
	last := first
	for next := first + 1; next < min(len(w.starts), first+margin); next++ {
		inBody := indentOf(w.line(next)) > indent
		if !inBody && !w.isSource(next) && !hasPrefix(w.text(next), ">>> ") {
			break
		}
		last = next
	}
	return last
}

// lastToShow is endOfError for display. CMake quotes a whole failed build in some messages: the commands are left
// out, and the errors among them count by themselves.
func (w *window) lastToShow(first int) int {
	const maxFollowing = 6
	last := first
	end := min(w.endOfError(first), first+maxFollowing)
	for last < end && !hasPrefix(w.text(last+1), "Change Dir:", "Compiler:", "Compiler output:", "Run Build Command", "#$") {
		last++
	}
	return last
}
