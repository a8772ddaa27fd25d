package terminal

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzTextControlsNoTerminalAndLosesNothing(f *testing.F) {
	f.Add("\x1b]0;title\a \x9b2J \u009b \u202etxt\r\n\tnext\r中", uint8(9))
	// C0 but for tab and line feed, DEL, C1, and the marks, embeddings and isolates that set a direction.
	control := regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x{9f}\x{61c}\x{200e}\x{200f}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
	written := regexp.MustCompile(`\\u[0-9a-f]{4}`)
	f.Fuzz(func(t *testing.T, s string, room uint8) {
		text, line := Text(s), Line(s, int(room)+1)
		if control.MatchString(text+line) || !utf8.ValidString(text+line) {
			t.Fatalf("%q is printed as %q, and in a line as %q", s, text, line)
		}
		if strings.ContainsAny(line, "\n\t") || utf8.RuneCountInString(line) > int(room)+1 {
			t.Fatalf("%q in %d characters is %q", s, int(room)+1, line)
		}
		read := written.ReplaceAllStringFunc(text, func(escape string) string {
			r, _, _, _ := strconv.UnquoteChar(escape, 0)
			return string(r)
		})
		if !written.MatchString(s) && read != string([]rune(strings.ReplaceAll(s, "\r\n", "\n"))) {
			t.Fatalf("%q reads back as %q", s, read)
		}
	})
}
