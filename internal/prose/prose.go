// Package prose helps to word messages for people.
package prose

import "fmt"

// Count writes a number with its noun: "1 job", "2 jobs".
func Count(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
