package diagnose

import (
	"strings"
	"testing"
)

func TestScanNamesASourceError(t *testing.T) {
	report, err := Scan(strings.NewReader("/src/a.cu:3:5: error: expected ';'\n"), nil)
	if err != nil || len(report.Findings) != 1 || report.Findings[0].ID != "source-error" {
		t.Fatalf("got %+v, %v", report, err)
	}
}
