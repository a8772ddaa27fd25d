package queue

import (
	"bytes"
	"iter"
)

// jsonStrings yields each string value in a JSON document, still escaped and without its quotes. With it
// comes its path, such as "question.text", which is valid until the next one. A list adds no step to a path.
//
// The document must have no spaces between tokens, as encoding/json writes it. Other input gives
// wrong results, but no panic. A JSON library would make a search about four times as slow.
func jsonStrings(data []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(path, value []byte) bool) {
		path := make([]byte, 0, 64)
		// For each object that is open, starts has the place in path where the names of its members go.
		starts := make([]int, 0, 8)
		for i := 0; i < len(data); i++ {
			switch {
			case data[i] == '{':
				if len(path) > 0 {
					path = append(path, '.')
				}
				starts = append(starts, len(path))
			case len(starts) == 0:
				return
			case data[i] == '}':
				path, starts = path[:max(starts[len(starts)-1]-len("."), 0)], starts[:len(starts)-1]
			case data[i] == '"':
				end := closingQuote(data, i)
				text := data[i+1 : end]
				if i = end; i+1 < len(data) && data[i+1] == ':' {
					path = append(path[:starts[len(starts)-1]], text...)
				} else if !yield(path, text) {
					return
				}
			}
		}
	}
}

// closingQuote returns the index of the quote that ends the string which starts at i, or len(data) if there is none.
func closingQuote(data []byte, i int) int {
	for {
		next := bytes.IndexByte(data[i+1:], '"')
		if next < 0 {
			return len(data)
		}
		if i += 1 + next; !escaped(data, i) {
			return i
		}
	}
}

// escaped reports whether an odd number of backslashes comes just before the byte at i.
func escaped(text []byte, i int) (odd bool) {
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

// containsText is bytes.Contains for the contents of JSON strings. It ignores a match that
// starts inside an escape: "n" is not in `\n`, and "003c" is not in `\u003c`.
func containsText(text, part []byte) bool {
	for from := 0; from <= len(text); from++ {
		next := bytes.Index(text[from:], part)
		if next < 0 {
			return false
		}
		if from += next; !withinEscape(text, from) {
			return true
		}
	}
	return false
}

func withinEscape(text []byte, i int) bool {
	for u := max(i-len("0000"), 0); u < i; u++ {
		if text[u] == 'u' && escaped(text, u) {
			return true
		}
	}
	return escaped(text, i)
}
