package diagnose

import "bytes"

const escape = 0x1b

// appendPlain appends line without its colour codes, hyperlinks and NULs. The NULs come from UTF-16 text that was
// appended to a UTF-8 log.
func appendPlain(dst, line []byte) []byte {
	if bytes.IndexByte(line, escape) < 0 && bytes.IndexByte(line, 0) < 0 {
		return append(dst, line...)
	}
	for i := 0; i < len(line); i++ {
		switch c := line[i]; c {
		case 0:
		case escape:
			i += sequenceLength(line[i+1:])
		default:
			dst = append(dst, c)
		}
	}
	return dst
}

// sequenceLength returns the length of the sequence that follows an escape character. It returns 0 after a stray escape
// character, so that binary junk does not hide any text.
func sequenceLength(rest []byte) int {
	if len(rest) < 2 {
		return 0
	}
	switch rest[0] {
	case '(': // a character set, as in tput's reset
		return 2
	case '[': // colour, erase or cursor
		end := 1
		for end < len(rest) && rest[end] >= '0' && rest[end] <= '?' {
			end++
		}
		if end < len(rest) && rest[end] >= '@' && rest[end] <= '~' {
			return end + 1
		}
	case ']': // a title, or GCC's link to a warning's manual page
		end := bytes.IndexAny(rest, "\a\x1b")
		if end >= 0 && rest[end] == '\a' {
			return end + 1
		}
		if end >= 0 && bytes.HasPrefix(rest[end+1:], []byte(`\`)) {
			return end + 2
		}
	}
	return 0
}

// Plain returns a tool's output without its colour codes and hyperlinks.
func Plain(text string) string { return string(appendPlain(nil, []byte(text))) }
