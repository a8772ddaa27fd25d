// Package terminal prints what others wrote without letting it control the terminal.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"golang.org/x/term"
)

// Is reports whether w is a terminal.
func Is(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Text returns s with each control and direction-changing character written out,
// apart from line ends and tabs.
func Text(s string) string {
	var safe strings.Builder
	for _, r := range strings.ReplaceAll(s, "\r\n", "\n") {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Line is Text on one line of at most n characters.
func Line(s string, n int) string {
	line := []rune(Text(strings.Join(strings.Fields(s), " ")))
	if len(line) > n {
		return string(line[:n-1]) + "…"
	}
	return string(line)
}

// Duration returns the two largest units of d, such as "23h 59m" or "45s".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d.Round(time.Second), 0); {
	case d >= 2*day:
		return fmt.Sprintf("%dd %dh", d/day, d%day/time.Hour)
	case d >= time.Hour:
		return fmt.Sprintf("%dh %dm", d/time.Hour, d%time.Hour/time.Minute)
	case d >= time.Minute:
		return fmt.Sprintf("%dm %ds", d/time.Minute, d%time.Minute/time.Second)
	default:
		return fmt.Sprintf("%ds", d/time.Second)
	}
}
