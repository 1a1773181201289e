// Package messages sums up what the compilers printed in a build: their warnings, and the reports that options such as
// -Xptxas -v ask for.
package messages

import (
	"regexp"
	"strings"
)

// place is a line of source. file is "" for a warning that is about none, such as a linker's.
type place struct{ file, line string }

// warning is the first line of a compiler's warning.
type warning struct {
	place
	text string
}

// tracedWarning is a warning in a template or an inlined function, with the places that led to it.
type tracedWarning struct {
	warning
	callers []place
}

// reader splits the output of GCC, clang, MSVC, a linker or a compiler with EDG's front end.
type reader struct{ inSource, fromTool, context, caller, report *regexp.Regexp }

func newReader() reader {
	return reader{
		inSource: regexp.MustCompile(`^(\S.*?)(?::(\d+)(?::\d+)?|\((\d+)(?:,\d+)?\)) ?: ` +
			`(?:[Ww]arning[^:]{0,12}: (.*)|note: (\S{0,3}#pragma message.*))`),
		fromTool: regexp.MustCompile(`^(?:\S*[/\\])?(\S+?):? (?:.*: )?[Ww]arning[^:]{0,12}: (.*)`),
		context: regexp.MustCompile(`^(?:In file included from |In (?:\w+ )*(?:function|constructor|destructor) |` +
			`\S.*: (?:In |in function |At global scope|At top level|note: )|\d+ warnings? (?:\w+ )*generated)`),
		// GCC's two forms come before the warning. EDG's and clang's follow it.
		caller: regexp.MustCompile(`^(\S.*?):(\d+):\d+: +required from here|^ +inlined from .* at (.*?):(\d+)|` +
			` at line (\d+) of (.*)$|^(\S.*?):(\d+):\d+: note: in instantiation of`),
		report: regexp.MustCompile(`^(?:\S+ info +: |Time variable |(?:\S.*: )?(?:remark|optimized|missed): )`),
	}
}

// read returns the warnings in a compiler's output, and the lines that are no part of any warning.
//
// Compilers quote source under a warning in too many ways to list. So all that follows a warning belongs to it, up to
// a line that is known to begin a report.
func (r reader) read(output string) (warnings []tracedWarning, report []string) {
	inWarning := false
	var before []place
	for line := range strings.Lines(output) {
		line = strings.TrimRight(line, " \t\r\n")
		// A line of a template's backtrace can run to megabytes, and the patterns need only its ends.
		if end := 1000; len(line) > 2*end {
			line = strings.ToValidUTF8(line[:end]+"…"+line[len(line)-end:], "")
		}
		found, isWarning := r.warningIn(line)
		switch {
		case isWarning:
			warnings, inWarning, before = append(warnings, tracedWarning{found, before}), true, nil
		case r.report.MatchString(line):
			inWarning = false
		case r.context.MatchString(line):
			inWarning = true
		}
		switch m := r.caller.FindStringSubmatch(line); {
		case m == nil:
		case m[2]+m[4] != "":
			before = append(before, place{m[1] + m[3], m[2] + m[4]})
		case len(warnings) > 0:
			last := &warnings[len(warnings)-1]
			last.callers = append(last.callers, place{m[6] + m[7], m[5] + m[8]})
		}
		if !inWarning && line != "" {
			report = append(report, line)
		}
	}
	return warnings, report
}

func (r reader) warningIn(line string) (warning, bool) {
	if match := r.inSource.FindStringSubmatch(line); match != nil {
		return warning{place{match[1], match[2] + match[3]}, match[4] + match[5]}, true
	}
	if match := r.fromTool.FindStringSubmatch(line); match != nil {
		return warning{text: match[1] + ": " + match[2]}, true
	}
	text, ok := strings.CutPrefix(line, "warning: ")
	return warning{text: text}, ok
}
