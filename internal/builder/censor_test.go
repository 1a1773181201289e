package builder

import (
	"slices"
	"testing"
)

func TestCensorFindsASecretAcrossWrites(t *testing.T) {
	const text = "a sesesame b redis://u:p@h sesam"
	for size := 1; size <= len(text); size++ {
		c := censor{secrets: []string{"redis://u:p@h", "sesame"}}
		var got []byte
		for chunk := range slices.Chunk([]byte(text), size) {
			got = append(got, c.pass(chunk)...)
		}
		if got := string(got) + string(c.held); got != "a se*** b *** sesam" {
			t.Errorf("in writes of %d: %q", size, got)
		}
	}
}
