package version

import "testing"

func TestLess(t *testing.T) {
	ascending := []string{"", "3.9", "3.25", "3.25.1", "4.0.0-rc1", "12.4", "13.2.78", "13.2.86"}
	for i, a := range ascending {
		for j, b := range ascending {
			if Less(a, b) != (i < j) {
				t.Errorf("Less(%q, %q) is %t", a, b, Less(a, b))
			}
		}
	}
}

func TestParts(t *testing.T) {
	if Major("13.0.88") != 13 || Major("unknown") != 0 || Release("13.0.88") != "13.0" || Release("13") != "13" {
		t.Error(Major("13.0.88"), Major("unknown"), Release("13.0.88"), Release("13"))
	}
}
