package diagnose

import (
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// A pattern may reach this many bytes before and after its anchor.
const reachBefore, reachAfter = 400, 600

// pattern is a regular expression over folded text, in which a space also matches a line break.
type pattern struct {
	source string
	// anchors are literals, one of which is in every match. Only text around an anchor meets the expression.
	anchors []string
	// compiled waits for the first anchor, since most patterns never see one.
	compiled func() (*regexp.Regexp, error)
}

func newPattern(source string) (*pattern, error) {
	tree, err := syntax.Parse("(?m)"+source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	anchors := requiredLiterals(tree)
	if shortest(anchors) < gramSize {
		return nil, fmt.Errorf("pattern %q needs %d literal characters in a row", source, gramSize)
	}
	if strings.ContainsAny(source, "\"`") {
		return nil, fmt.Errorf("pattern %q must spell every quote as '", source)
	}
	return &pattern{source: source, anchors: anchors, compiled: sync.OnceValues(func() (*regexp.Regexp, error) {
		return regexp.Compile("(?m)" + strings.ReplaceAll(source, " ", `\s`))
	})}, nil
}

// requiredLiterals returns strings of which every match holds at least one, as long as they can be had.
func requiredLiterals(re *syntax.Regexp) []string {
	if all := spellings(re); all != nil {
		return all
	}
	var best []string
	switch re.Op {
	case syntax.OpCapture, syntax.OpPlus:
		return requiredLiterals(re.Sub[0])
	case syntax.OpAlternate:
		for _, sub := range re.Sub {
			some := requiredLiterals(sub)
			if some == nil {
				return nil
			}
			best = append(best, some...)
		}
	case syntax.OpConcat:
		var run []string
		for _, sub := range re.Sub {
			next := spellings(sub)
			if run = join(run, next); run == nil {
				run = next
			}
			for _, some := range [][]string{run, requiredLiterals(sub)} {
				if shortest(some) > shortest(best) {
					best = some
				}
			}
		}
	}
	return best
}

// maxSpellings bounds the anchors of one pattern.
const maxSpellings = 40

// spellings lists every string that re matches, or returns nil if there are many.
func spellings(re *syntax.Regexp) []string {
	var all []string
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpWordBoundary, syntax.OpBeginLine, syntax.OpEndLine:
		return []string{""}
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			return []string{string(re.Rune)}
		}
	case syntax.OpCapture:
		return spellings(re.Sub[0])
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(re.Rune, 2) {
			for r := bounds[0]; r <= bounds[1] && len(all) <= maxSpellings; r++ {
				all = append(all, string(r))
			}
		}
	case syntax.OpQuest, syntax.OpAlternate:
		if re.Op == syntax.OpQuest {
			all = []string{""}
		}
		for _, sub := range re.Sub {
			some := spellings(sub)
			if some == nil {
				return nil
			}
			all = append(all, some...)
		}
	case syntax.OpConcat:
		all = []string{""}
		for _, sub := range re.Sub {
			all = join(all, spellings(sub))
		}
	}
	if len(all) > maxSpellings {
		return nil
	}
	return all
}

// join returns each head followed by each tail, or nil if those are too many.
func join(heads, tails []string) []string {
	if len(heads)*len(tails) > maxSpellings {
		return nil
	}
	var all []string
	for _, head := range heads {
		for _, tail := range tails {
			all = append(all, head+tail)
		}
	}
	return all
}

func shortest(literals []string) int {
	if len(literals) == 0 {
		return 0
	}
	return len(slices.MinFunc(literals, func(a, b string) int { return len(a) - len(b) }))
}

// match is a place in the window's folded text, and the values of the named groups there.
type match struct {
	start, end int
	values     map[string]string
}

// around returns the match that covers the anchor at an offset in text.
func (p *pattern) around(text []byte, anchor int) (match, bool) {
	re, err := p.compiled()
	if err != nil {
		return match{}, false // newPattern has parsed it
	}
	from := max(0, anchor-reachBefore)
	near := text[from:min(len(text), anchor+reachAfter)]
	for _, groups := range re.FindAllSubmatchIndex(near, -1) {
		found := match{start: from + groups[0], end: from + groups[1], values: map[string]string{}}
		if anchor < found.start || anchor >= found.end {
			continue
		}
		for i, name := range re.SubexpNames() {
			if name != "" && groups[2*i] >= 0 {
				found.values[name] = shorten(printable(string(near[groups[2*i]:groups[2*i+1]])))
			}
		}
		return found, true
	}
	return match{}, false
}
