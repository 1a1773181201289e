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

// consider looks at a place where an anchor of the catalogue's error patterns stands.
func (e *firstErrors) consider(c *catalogue, w *window, p *pattern, at int) {
	if e.read >= maxErrorsRead || w.dropped+w.lineAt(at) < e.next {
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
	last = max(last, lastLineOfError(w, first))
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

// lastLineOfError extends an error over its quoted source, lld's ">>>" notes, or the body of a CMake message.
func lastLineOfError(w *window, first int) int {
	head := w.line(first)
	indent := indentOf(head)
	isCMake := hasPrefix(head[indent:], "CMake Error")
	limit := 3
	if isCMake {
		limit = 7
	}
	last := first
	for last-first < limit && last+1 < len(w.starts) {
		next := w.line(last + 1)
		text := next[indentOf(next):]
		// CMake quotes a whole failed build in some messages. Its errors count by themselves, without the commands.
		inBody := isCMake && indentOf(next) > indent && !hasPrefix(text, "Change Dir:", "Compiler:", "Run Build Command")
		if !inBody && !w.isSource(last+1) && !hasPrefix(text, ">>> ") {
			break
		}
		last++
	}
	return last
}
