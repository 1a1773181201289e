package diagnose

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/gpusetup/gpusetup/pkg/problem"
)

// findings words the rules that apply with what the log shows.
func (s *search) findings(advisor Advisor) ([]Finding, error) {
	var findings []Finding
	for _, r := range s.ranked() {
		finding, err := s.catalogue.word(r, s.valuesFor(r))
		if err != nil {
			return nil, fmt.Errorf("rule %q: %w", r.ID, err)
		}
		finding.Evidence = s.seen[&r.Match].evidence
		if advisor != nil && len(finding.Needs) > 0 {
			if command := advisor.Install(finding.Needs...); command != "" {
				finding.Fix += "; to install: " + command
			}
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

// valuesFor returns the named groups of every fact in the log, and over them those of the rule's own match.
func (s *search) valuesFor(r *rule) map[string]string {
	values := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(s.catalogue.Facts)) {
		if seen := s.seen[s.catalogue.Facts[name]]; seen != nil {
			maps.Copy(values, seen.values)
		}
	}
	maps.Copy(values, s.seen[&r.Match].values)
	return values
}

func (c *catalogue) word(r *rule, values map[string]string) (Finding, error) {
	var failed error
	fill := func(text string) string {
		filled, err := c.fill(text, values)
		failed = errors.Join(failed, err)
		return filled
	}
	finding := Finding{
		Diagnosis: problem.Diagnosis{ID: r.ID, Cause: fill(r.Cause), Fix: fill(r.Fix)},
		Phase:     r.Phase,
		Blame:     r.Blame,
		// A repair takes no text from the log, so that a log can never put a flag on a command line.
		Repair: r.Repair.clone(),
	}
	for _, need := range r.Needs {
		if need = fill(need); need != "" {
			finding.Needs = append(finding.Needs, need)
		}
	}
	return finding, failed
}

func (c *catalogue) fill(text string, values map[string]string) (string, error) {
	parsed, err := template.New("").Option("missingkey=zero").Funcs(template.FuncMap{
		"lookup": func(table, key string) string { return c.Tables[table][key] },
		"lower":  strings.ToLower,
		"major":  major,
	}).Parse(text)
	if err != nil {
		return "", err
	}
	var filled strings.Builder
	err = parsed.Execute(&filled, values)
	return filled.String(), err
}

// major returns the first number of a version, or 0.
func major(version string) int {
	first, _, _ := strings.Cut(version, ".")
	n, _ := strconv.Atoi(first)
	return n
}
