package diagnose

import (
	"fmt"
	"regexp"
	"regexp/syntax"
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
	outline outline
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
	return &pattern{source: source, anchors: anchors, outline: outlineOf(tree), compiled: sync.OnceValues(func() (*regexp.Regexp, error) {
		return regexp.Compile("(?m)" + strings.ReplaceAll(source, " ", `\s`))
	})}, nil
}

// firstChance returns the first offset, from the anchor on, at which an anchor may be part of a match.
func (p *pattern) firstChance(text []byte, anchor int) int {
	// Looking far ahead settles a whole flood of near misses at once.
	const farAhead = 16 << 10
	from, limit := max(0, anchor-reachBefore), 0
	for _, reach := range [...]int{reachAfter, farAhead} {
		limit = min(len(text), anchor+reach)
		if end := p.outline.end(text[from:limit]); end >= 0 {
			return max(anchor, from+end-reachAfter)
		}
	}
	return max(anchor+1, limit-reachAfter)
}

// match is a place in the window's folded text, and the values of the named groups there.
type match struct {
	start, end int
	values     map[string]string
}

// around returns the match that covers the anchor at an offset in text, unless its group "harmless" took part.
func (p *pattern) around(text []byte, anchor int) (match, bool) {
	from := max(0, anchor-reachBefore)
	near := text[from:min(len(text), anchor+reachAfter)]
	re, err := p.compiled()
	if err != nil {
		return match{}, false // newPattern has parsed it
	}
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
		_, harmless := found.values["harmless"]
		return found, !harmless
	}
	return match{}, false
}
