package configs

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxName = 40

// isName reports whether name is 1 to maxName characters, each a letter, a digit or one of marks.
// A regexp would copy Unicode's tables for each position: 1.5 MB whenever a command starts.
func isName(name, marks string) bool {
	foreign := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !strings.ContainsRune(marks, r)
	}
	return name != "" && utf8.RuneCountInString(name) <= maxName && !strings.ContainsFunc(name, foreign)
}
