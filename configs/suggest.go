package configs

import (
	"slices"
	"strings"

	"github.com/askbridge/askbridge/internal/typo"
)

// suggest says what a mistyped word should have been.
func suggest(word string, known []string) string {
	nearest := slices.MinFunc(known, func(a, b string) int { return typo.Distance(word, a) - typo.Distance(word, b) })
	if typo.Distance(word, nearest) <= max(2, len(word)/3) {
		return "did you mean " + nearest + "?"
	}
	return "use one of " + strings.Join(known, ", ")
}
