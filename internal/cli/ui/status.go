package ui

import (
	"fmt"
	"strings"
	"time"
)

// quietTime is the least time between two lines of progress in a log, and longestSilence the most. One compile can take
// minutes, and a silent build looks hung, to people and to CI's timeouts.
const (
	quietTime      = 15 * time.Second
	longestSilence = 30 * time.Second
)

// status is the progress of a phase.
type status struct {
	phase       string
	done, total int
	// activity is the latest word from a phase that has no count of steps.
	activity string
	// left is the estimated remaining time, as of the time in the field at.
	left      time.Duration
	began, at time.Time
}

// line formats the status for a terminal: "compile ━━━━━━────── 45/180 · 40s · about 2m10s left".
func (s status) line(now time.Time, paint func(style, string) string) string {
	const width = 24
	text := s.phase
	if s.total > 0 {
		filled := int(width * min(max(float64(s.done)/float64(s.total), 0), 1))
		full, empty := strings.Repeat("━", filled), strings.Repeat("─", width-filled)
		text += fmt.Sprintf(" %s%s %d/%d", paint(green, full), paint(faint, empty), s.done, s.total)
	}
	if elapsed := now.Sub(s.began); elapsed >= time.Second {
		text += " · " + elapsed.Truncate(time.Second).String()
	}
	if s.activity != "" {
		text += " · " + paint(faint, s.activity)
	}
	return text + timeLeft(" · ", s.left-now.Sub(s.at))
}

// plain formats the status for a log.
func (s status) plain() string {
	elapsed := s.at.Sub(s.began).Truncate(time.Second)
	if s.activity != "" {
		return fmt.Sprintf("%s, after %s: %s", s.phase, elapsed, s.activity)
	}
	if s.total == 0 {
		return fmt.Sprintf("%s: still running after %s", s.phase, elapsed)
	}
	return fmt.Sprintf("%s: %d/%d after %s%s", s.phase, s.done, s.total, elapsed, timeLeft(", ", s.left))
}

// isNews reports whether enough time and progress have passed since an earlier status to log this one.
// That is once for each tenth of a phase's steps, and never in a short phase.
func (s status) isNews(since status) bool {
	if s.activity != "" {
		return s.at.Sub(since.at) >= quietTime
	}
	return s.done < s.total && s.at.Sub(since.at) >= quietTime && (s.done-since.done)*10 >= s.total
}

func timeLeft(separator string, left time.Duration) string {
	switch {
	case left < time.Second:
		return ""
	case left > time.Minute:
		left = left.Round(10 * time.Second)
	}
	return separator + "about " + left.Round(time.Second).String() + " left"
}
