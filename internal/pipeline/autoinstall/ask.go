package autoinstall

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/mattn/go-isatty"

	"github.com/gpusetup/gpusetup/internal/base/prose"
	"github.com/gpusetup/gpusetup/internal/machine/packages"
)

// ask shows the exact commands and asks whether to run them. Any answer but yes counts as no.
func (in *installer) ask(ctx context.Context, steps []packages.Step) (agreed, answered bool) {
	for _, step := range steps {
		fmt.Fprintf(in.Out, "  %s\n", step)
		if size := in.sizeOf(ctx, step, false); size != "" {
			fmt.Fprintf(in.Out, "    %s\n", size)
		} else if step.Downloads() {
			fmt.Fprintln(in.Out, "    the size of its download is not known yet")
		}
	}
	fmt.Fprint(in.Out, "Run this? [y/N] ")
	// A read cannot be interrupted, so its goroutine is abandoned when the user presses Ctrl-C.
	lines := make(chan string, 1)
	go func() { lines <- readLine(in.Answers) }()
	var line string
	select {
	case line = <-lines:
	case <-ctx.Done():
	}
	// End the prompt's line, unless a terminal has already echoed the answer's line break.
	if file, ok := in.Answers.(*os.File); !ok || !isatty.IsTerminal(file.Fd()) || !strings.HasSuffix(line, "\n") {
		fmt.Fprintln(in.Out)
	}
	answer := strings.ToLower(strings.TrimSpace(line))
	return answer == "y" || answer == "yes", line != ""
}

// sizeOf says how much a step downloads, or returns "" if that is not known. It uses sudo only if the user agreed.
func (in *installer) sizeOf(ctx context.Context, step packages.Step, agreed bool) string {
	if in.sizes[step.String()] == "" {
		size, known := step.DownloadSize(ctx, in.env, agreed)
		switch {
		case known && size == 0:
			in.sizes[step.String()] = "downloads nothing"
		case known:
			in.sizes[step.String()] = "downloads " + prose.Bytes(size)
		}
	}
	return in.sizes[step.String()]
}

// readLine reads no further than the line's end, since the next line may answer the next question.
func readLine(r io.Reader) string {
	const longest = 256
	var line []byte
	for next := make([]byte, 1); len(line) < longest && next[0] != '\n'; line = append(line, next[0]) {
		if _, err := io.ReadFull(r, next); err != nil {
			break
		}
	}
	return string(line)
}
