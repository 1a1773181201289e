package diagnose

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/troubleshooting.md from the catalogue")

const docsPath = "../../docs/troubleshooting.md"

const docsHead = "<!-- Generated from internal/diagnose/catalogue by: " +
	`go test ./internal/diagnose -run Troubleshooting -update -->

# Troubleshooting

Search this page for a few words of your error, or let gpusetup read the log:

    gpusetup explain build.log

It takes a log from any build tool, and names root causes before their symptoms. The fix suits what the log shows:
CMake, Make or pip, the GPU's vendor, and the system, whose install command it adds. If it knows no cause, it says so
and shows the first errors. [Support](support.md#public-logs) says how often it is right. Each heading below is the
~id~ that ~--json~ reports.

The versions, paths and names here are examples; ~explain~ takes yours from the log. A **repair** is what
~gpusetup build~ may try by itself. It changes only gpusetup's own flags, environment and directories.
`

func TestTroubleshootingIsCurrent(t *testing.T) {
	want := troubleshooting(t)
	if *update {
		if err := os.WriteFile(docsPath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if readFiles(t, docsPath)[0] != want {
		t.Error("docs/troubleshooting.md is out of date; run: go test ./internal/diagnose -run Troubleshooting -update")
	}
}

// entry holds a rule's finding for its first sample, and the error text of all its samples.
type entry struct {
	Finding
	texts []string
}

func troubleshooting(t *testing.T) string {
	entries := map[*rule]*entry{}
	for _, s := range samples(t) {
		r, search := s.firstRule(t)
		findings, err := search.findings(nil)
		if err != nil {
			t.Fatal(err)
		}
		e := cmp.Or(entries[r], &entry{Finding: findings[0]})
		if text := errorText(search, r); !slices.Contains(e.texts, text) {
			e.texts = append(e.texts, text)
		}
		entries[r] = e
	}

	// An id is listed under the phase of its first case.
	byID, idsOfPhase := map[string][]*entry{}, map[string][]string{}
	for _, r := range mustCatalogue(t).Rules {
		if entries[r] == nil {
			t.Fatalf("%s has no sample", r.ID)
		}
		if byID[r.ID] == nil {
			idsOfPhase[r.Phase] = append(idsOfPhase[r.Phase], r.ID)
		}
		byID[r.ID] = append(byID[r.ID], entries[r])
	}

	var index, body strings.Builder
	for _, phase := range phases() {
		title := strings.ToUpper(phase[:1]) + phase[1:]
		fmt.Fprintf(&body, "\n## %s\n", title)
		var links []string
		for _, id := range slices.Sorted(slices.Values(idsOfPhase[phase])) {
			links = append(links, fmt.Sprintf("[%s](#%[1]s)", id))
			fmt.Fprintf(&body, "\n### %s\n", id)
			for _, e := range byID[id] {
				body.WriteString(e.markdown())
			}
		}
		fmt.Fprintf(&index, "| %s | %s |\n", title, strings.Join(links, ", "))
	}
	return strings.ReplaceAll(docsHead, "~", "`") + "\n| Phase | Failures |\n|---|---|\n" +
		index.String() + body.String()
}

// errorText returns the log lines that show the facts that r requires, followed by r's own evidence without quoted
// source code.
func errorText(search *search, r *rule) string {
	var lines []string
	for _, fact := range r.With {
		lines = append(lines, strings.Split(search.seen[search.catalogue.Facts[fact]].evidence, "\n")[0])
	}
	own := strings.Split(search.seen[&r.Match].evidence, "\n")
	for i, line := range own {
		quoted := hasGutter([]byte(strings.TrimSpace(line))) || isCaret([]byte(line)) ||
			i+1 < len(own) && isCaret([]byte(own[i+1]))
		if !quoted && !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (e *entry) markdown() string {
	text := fmt.Sprintf("\n```text\n%s\n```\n\n- **Cause:** %s\n- **Fix:** %s\n",
		strings.Join(e.texts, "\n\n"), prose(e.Cause), prose(e.Fix))
	if !e.Repair.IsZero() {
		text += fmt.Sprintf("- **Repair:** %s\n", prose(e.Repair.Summary))
	}
	return text
}

// prose escapes what Markdown would read as markup, outside code spans.
func prose(text string) string {
	escaper := strings.NewReplacer(`\`, `\\`, "*", `\*`, "__", `\_\_`, "<", `\<`, "[", `\[`, "$", `\$`)
	parts := strings.Split(text, "`")
	for i := 0; i < len(parts); i += 2 {
		parts[i] = escaper.Replace(parts[i])
	}
	return strings.Join(parts, "`")
}
