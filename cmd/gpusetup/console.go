package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/gpusetup/gpusetup/internal/cli/ui"
	"github.com/gpusetup/gpusetup/pkg/problem"
)

// errNo is returned by a command that worked but has a negative result, such as status for a stale build.
// It gives exit code 1 and no error message.
var errNo = errors.New("no")

// console holds the streams and the output settings of one invocation.
type console struct {
	stdin   io.Reader
	stdout  io.Writer
	printer *ui.Printer
	json    bool
	// streaming is set for a command that prints many JSON objects, which then take one line each.
	streaming bool
	// pending is the JSON object to print if the command fails.
	pending document
}

// header is what every JSON object starts with.
type header struct {
	Schema    int                 `json:"schema"`
	Diagnoses []problem.Diagnosis `json:"diagnoses"`
	Notes     []problem.Note      `json:"notes,omitempty"`
	Log       string              `json:"log,omitempty"`
}

// document is a command's JSON object, which embeds a header.
type document interface{ head() *header }

func (h *header) head() *header { return h }

func (c *console) setUp(ctx *cli.Context) error {
	c.json = ctx.Bool("json")
	if ctx.Bool("verbose") {
		c.printer.Level = ui.Verbose
	} else if ctx.Bool("quiet") {
		c.printer.Level = ui.Quiet
	}
	return expandPathFlags(ctx)
}

// answer finishes a command and returns err. If err is nil or errNo, it prints doc under --json and otherwise calls
// text. For any other error it prints nothing, and keeps doc so that report can print it with the failure added.
func (c *console) answer(doc document, err error, text func()) error {
	c.printer.Close()
	switch {
	case err != nil && !errors.Is(err, errNo):
		c.pending = doc
	case c.json:
		c.printJSON(doc)
	default:
		text()
	}
	return err
}

func (c *console) report(failure *problem.Error) {
	c.printer.Problem(failure)
	if !c.json {
		return
	}
	doc := c.pending
	if doc == nil {
		doc = &struct {
			header
			Outcome string `json:"outcome"`
		}{Outcome: "failed"}
	}
	doc.head().describe(failure)
	c.printJSON(doc)
}

func (h *header) describe(failure *problem.Error) {
	h.Diagnoses, h.Notes, h.Log = failure.Diagnoses(), failure.Notes, failure.Log
}

func (c *console) printJSON(doc document) {
	head := doc.head()
	head.Schema, head.Diagnoses = 1, orEmpty(head.Diagnoses)
	encoder := json.NewEncoder(c.stdout)
	if !c.streaming {
		encoder.SetIndent("", "  ")
	}
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(doc)
}

func (c *console) println(format string, args ...any) {
	fmt.Fprintf(c.stdout, format+"\n", args...)
}

// orEmpty makes a list print as [] and never as null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
