package bridge

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// line is a field that must be one line of at most limit characters.
type line struct {
	field, value string
	limit        int
}

func checkLines(lines ...line) error {
	for _, l := range lines {
		if n := utf8.RuneCountInString(l.value); n > l.limit {
			return Invalid(l.field, "has %d characters; the most is %d", n, l.limit)
		}
		if strings.ContainsFunc(l.value, unicode.IsControl) {
			return Invalid(l.field, "must be one line, with no control characters")
		}
	}
	return nil
}

// Label makes s fit a one-line field of n characters. It is for text that the
// caller did not write and could not correct, such as a folder's name.
func Label(s string, n int) string {
	return Head(strings.Join(strings.FieldsFunc(s, unicode.IsControl), " "), n)
}

// Blank reports whether s holds nothing but white space.
func Blank(s string) bool { return strings.TrimSpace(s) == "" }

// Head returns the first n characters of s.
func Head(s string, n int) string {
	if len(s) <= n {
		return s
	}
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}
