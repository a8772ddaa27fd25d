package inbox

import (
	"bufio"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

const (
	escape               = "\x1b"
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// line is what was entered, and when its first key came.
type line struct {
	text  string
	began time.Time
}

// editor is the line being typed. The libraries would change what the person typed. x/term's editor
// stops at 4,096 characters, splits a paste into lines, and counts Chinese as one column wide.
// bubbles turns pasted tabs into spaces, and either removes line ends or doubles each CRLF.
type editor struct {
	text    []rune
	cursor  int
	began   time.Time
	last    string
	pasting bool
	// afterReturn is set after a CR, so that the LF of a CRLF is not a second line end.
	afterReturn bool
}

// readKey reads one character or, if sequences is set, one whole escape sequence.
func readKey(in *bufio.Reader, sequences bool) (string, error) {
	var key string
	for {
		r, _, err := in.ReadRune()
		if err != nil {
			return "", err
		}
		key += string(r)
		switch {
		case !sequences:
		case key == escape && in.Buffered() > 0, key == escape+"[", key == escape+"O":
			continue
		case strings.HasPrefix(key, escape+"[") && r >= ' ' && r < '@':
			continue
		}
		return key, nil
	}
}

// quits reports whether key is Ctrl-C, or Ctrl-D on an empty line.
func (e *editor) quits(key string) bool {
	return !e.pasting && (key == "\x03" || key == "\x04" && len(e.text) == 0)
}

// press applies a key, and returns the line if the key ended it. Without editing, only line ends are special.
func (e *editor) press(key string, editing bool, now time.Time) (entered line, ok bool) {
	secondHalf := e.afterReturn && key == "\n"
	if e.afterReturn = key == "\r"; secondHalf || key == "" {
		return line{}, false
	}
	if len(e.text) == 0 {
		e.began = now
	}
	lineEnd := key == "\r" || key == "\n"
	switch {
	case key == pasteStart || key == pasteEnd:
		e.pasting = key == pasteStart
	case lineEnd && e.pasting, key == escape+"\r":
		e.insert("\n")
	case lineEnd:
		entered = line{string(e.text), e.began}
		if e.text, e.cursor = nil, 0; entered.text != "" {
			e.last = entered.text
		}
		return entered, true
	case e.pasting || !editing:
		e.insert(key)
	default:
		e.edit(key)
	}
	return line{}, false
}

func (e *editor) edit(key string) {
	switch key {
	case "\x7f", "\b":
		e.cut(max(e.cursor-1, 0), e.cursor)
	case "\x1b[3~", "\x04": // Delete, Ctrl-D
		e.cut(e.cursor, min(e.cursor+1, len(e.text)))
	case "\x15": // Ctrl-U
		e.cut(0, e.cursor)
	case "\x0b": // Ctrl-K
		e.cut(e.cursor, len(e.text))
	case "\x17": // Ctrl-W
		kept := strings.TrimRightFunc(string(e.text[:e.cursor]), unicode.IsSpace)
		kept = strings.TrimRightFunc(kept, func(r rune) bool { return !unicode.IsSpace(r) })
		e.cut(utf8.RuneCountInString(kept), e.cursor)
	case "\x1b[D", "\x1bOD": // Left
		e.cursor = max(e.cursor-1, 0)
	case "\x1b[C", "\x1bOC": // Right
		e.cursor = min(e.cursor+1, len(e.text))
	case "\x1b[H", "\x1bOH", "\x1b[1~", "\x01": // Home, Ctrl-A
		e.cursor = 0
	case "\x1b[F", "\x1bOF", "\x1b[4~", "\x05": // End, Ctrl-E
		e.cursor = len(e.text)
	case "\x1b[A", "\x1bOA": // Up
		if len(e.text) == 0 {
			e.insert(e.last)
		}
	default:
		if key == "\t" || !strings.ContainsFunc(key, unicode.IsControl) {
			e.insert(key)
		}
	}
}

func (e *editor) insert(text string) {
	runes := []rune(text)
	e.text = slices.Insert(e.text, e.cursor, runes...)
	e.cursor += len(runes)
}

func (e *editor) cut(from, to int) { e.text, e.cursor = slices.Delete(e.text, from, to), from }

// window returns as much of the text on each side of the cursor as fits in one row.
func (e *editor) window(columns int) (before, after string) {
	for _, r := range slices.Backward(e.text[:e.cursor]) {
		shown, size := glyph(r)
		if columns -= size; columns < 0 {
			return before, ""
		}
		before = shown + before
	}
	for _, r := range e.text[e.cursor:] {
		shown, size := glyph(r)
		if columns -= size; columns < 0 {
			break
		}
		after += shown
	}
	return before, after
}

// glyph returns what stands for r in the row, and the most columns that it takes.
func glyph(r rune) (string, int) {
	switch kind := width.LookupRune(r).Kind(); {
	case r == '\n':
		return "↵", 1
	case unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r):
		return " ", 1
	case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
		return string(r), 2
	default:
		return string(r), 1
	}
}
