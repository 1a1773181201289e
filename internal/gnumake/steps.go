package gnumake

import (
	"bytes"
	"fmt"
	"io"
	"os"
)

// stepCounter passes Make's output on, and between its lines counts the compilers' calls as Ninja would.
type stepCounter struct {
	out     io.Writer
	journal string
	// earlier were made by this build's earlier runs of Make.
	earlier, done, total int
	midLine              bool
}

func (c *stepCounter) Write(data []byte) (int, error) {
	n, err := c.out.Write(data)
	if c.midLine = !bytes.HasSuffix(data, []byte("\n")); !c.midLine {
		c.count()
	}
	return n, err
}

func (c *stepCounter) count() {
	files, _ := os.ReadDir(c.journal)
	if done := c.earlier + len(files) - 1; done > c.done {
		c.done = done
		fmt.Fprintf(c.out, "[%d/%d] compiled\n", done, max(done, c.total))
	}
}

func (c *stepCounter) endRun() {
	if c.midLine {
		fmt.Fprintln(c)
	}
	c.count()
	c.earlier = c.done
}
