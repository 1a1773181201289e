// Package messages sums up what the compilers printed in a build: their warnings, and the reports that options such as
// -Xptxas -v ask for.
package messages

import (
	"regexp"
	"strings"
)

// Warning is the first line of a compiler's warning.
type Warning struct {
	// File is as the compiler spelt it. It is "" for a warning that is about no line of source, such as a linker's.
	File, Line string
	Text       string
}

// reader splits the output of GCC, clang, MSVC, a linker or a compiler with EDG's front end.
type reader struct{ inSource, fromTool, context, report *regexp.Regexp }

func newReader() reader {
	return reader{
		inSource: regexp.MustCompile(`^(\S.*?)(?::(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\)) ?: ` +
			`(?:[Ww]arning[^:]{0,12}: (.*)|note: (\S{0,3}#pragma message.*))`),
		fromTool: regexp.MustCompile(`^(?:\S*[/\\])?(\S+?):? (?:.*: )?[Ww]arning[^:]{0,12}: (.*)`),
		context: regexp.MustCompile(`^(?:In file included from |In (?:\w+ )*(?:function|constructor|destructor) |` +
			`\S.*: (?:In |in function |At global scope|At top level|note: )|\d+ warnings? (?:\w+ )*generated)`),
		report: regexp.MustCompile(`^(?:\S+ info +: |Time variable |(?:\S.*: )?(?:remark|optimized|missed): )`),
	}
}

// read returns the warnings in a compiler's output, and the lines that are no part of any warning.
//
// Compilers quote source under a warning in too many ways to list. So all that follows a warning belongs to it, up to
// a line that is known to begin a report.
func (r reader) read(output string) (warnings []Warning, report []string) {
	inWarning := false
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, " \t\r\n")
		warning, isWarning := r.warningIn(line)
		switch {
		case isWarning:
			warnings, inWarning = append(warnings, warning), true
		case r.report.MatchString(line):
			inWarning = false
		case r.context.MatchString(line):
			inWarning = true
		}
		if !inWarning && line != "" {
			report = append(report, line)
		}
	}
	return warnings, report
}

func (r reader) warningIn(line string) (Warning, bool) {
	// The patterns are slow, and a template's backtrace can run to megabytes.
	if !strings.Contains(line, "arning") && !strings.Contains(line, "#pragma message") {
		return Warning{}, false
	}
	if match := r.inSource.FindStringSubmatch(line); match != nil {
		return Warning{File: match[1], Line: match[2] + match[3], Text: match[4] + match[5]}, true
	}
	if match := r.fromTool.FindStringSubmatch(line); match != nil {
		return Warning{Text: match[1] + ": " + match[2]}, true
	}
	text, ok := strings.CutPrefix(line, "warning: ")
	return Warning{Text: text}, ok
}
