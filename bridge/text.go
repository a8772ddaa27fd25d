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

// checkLength refuses a text of over limit characters, with note at the end of the error. A zero limit is none.
func checkLength(field, text string, limit int, note string) error {
	if limit == 0 || len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return nil
	}
	return Invalid(field, "has %d characters; the most is %d%s", utf8.RuneCountInString(text), limit, note)
}

func checkLines(lines ...line) error {
	for _, l := range lines {
		if err := checkLength(l.field, l.value, l.limit, ""); err != nil {
			return err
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
