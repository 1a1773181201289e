package diagnose

import (
	"bufio"
	"compress/gzip"
	"context"
	"io"
	"strings"
)

// ScanStream is Scan for a log that someone else made. It unpacks gzip, and returns when ctx ends even if the input never does.
func ScanStream(ctx context.Context, r io.Reader, advisor Advisor) (Report, error) {
	type outcome struct {
		report Report
		err    error
	}
	done := make(chan outcome, 1)
	go func() {
		report, err := Scan(unpacked(r), advisor)
		done <- outcome{report, err}
	}()
	select {
	case o := <-done:
		return o.report, o.err
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
}

func unpacked(r io.Reader) io.Reader {
	buffered := bufio.NewReader(r)
	if magic, _ := buffered.Peek(3); string(magic) == "\x1f\x8b\x08" {
		if unzipped, err := gzip.NewReader(buffered); err == nil {
			return unzipped
		}
	}
	return buffered
}

// UnderEnv puts before a program's output the settings of env that some rules ask for, and that no program prints.
func UnderEnv(env []string, output io.Reader) io.Reader {
	var settings strings.Builder
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "HSA_OVERRIDE_GFX_VERSION") || strings.HasSuffix(name, "_VISIBLE_DEVICES") {
			settings.WriteString(name + "='" + value + "'\n")
		}
	}
	return io.MultiReader(strings.NewReader(settings.String()), output)
}
