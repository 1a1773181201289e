package diagnose

import "bytes"

// trimPrefixes removes what CI systems and outer build tools put before every line, which would otherwise stand in
// the middle of a wrapped message. The line's own indentation stays.
func trimPrefixes(line []byte) []byte {
	line = bytes.TrimPrefix(line, []byte("\ufeff"))
	for {
		rest := line[indentOf(line):]
		n := prefixLength(rest)
		if n == 0 {
			return line
		}
		line = rest[n:]
	}
}

func prefixLength(line []byte) int {
	if len(line) == 0 {
		return 0
	}
	switch first := line[0]; {
	case isDigit(first):
		return firstShape(line,
			"9-9-9T9:9:9~ 9O ", "9-9-9T9:9:9~ 9E ", // GitLab
			"9-9-9T9:9:9~ ", "9-9-9 9:9:9~ ", "9/9/9 9:9:9~ ", "9:9:9~ ",
			"9.9 ", // Docker's summary of a failed step
			"9>",   // MSBuild
			"9: ")  // ctest -V
	case first == '[':
		return firstShape(line, "[9-9-9T9:9:9~] ", "[9-9-9 9:9:9~] ", "[9:9:9~] ", "[build] ", "[cmake] ")
	case first == '#':
		return firstShape(line, "#9 9.9 ", "##[*]") // Docker, GitHub Actions
	case first == '>', first == "│"[0]:
		return firstShape(line, "> ", "│ ") // a quotation, rattler-build
	}
	// Nix, npm, the journal, ts.
	if n := firstShape(line, "*> ", "npm ERR! ", "npm error ", "* 9 9:9:9 * *[9]: ", "* 9 9:9:9 "); n > 0 {
		return n
	}
	// `gh run view --log` puts the job and the step before the timestamp.
	head := line[:min(len(line), 160)]
	if bytes.IndexByte(head, '\t') > 0 {
		if at := bytes.Index(head, []byte("\t20")); at > 0 && firstShape(line[at+1:], "9-9-9T9:9:9~ ") > 0 {
			return at + 1
		}
	}
	return 0
}

// firstShape returns the length of the first shape that line starts with, or 0. In a shape, 9 is a number, * is a
// word and ~ is an optional fraction and time zone. Regular expressions are too slow to run on every line.
func firstShape(line []byte, shapes ...string) int {
shapes:
	for _, shape := range shapes {
		at := 0
		for i := range len(shape) {
			from := at
			switch want := shape[i]; {
			case want == '9':
				at = skip(line, at, isDigit)
			case want == '*':
				at = skip(line, at, isWordByte)
			case want == '~':
				at = skip(line, at, isZoneByte)
				continue
			case at < len(line) && line[at] == want:
				at++
			case at == len(line) && want == ' ' && i == len(shape)-1:
				continue // a blank line loses its trailing space
			}
			if at == from {
				continue shapes
			}
		}
		return at
	}
	return 0
}

func skip(line []byte, at int, class func(byte) bool) int {
	for at < len(line) && class(line[at]) {
		at++
	}
	return at
}

func indentOf(line []byte) int { return skip(line, 0, isBlank) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '-' || c == '_' || c == '.'
}

func isZoneByte(c byte) bool {
	return isDigit(c) || c == '.' || c == ',' || c == ':' || c == '+' || c == '-' || c == 'Z'
}
