package queue

import (
	"bytes"
	"iter"
)

// These functions find their way through JSON as encoding/json writes it, with no
// spaces, some twenty times as fast as it can be decoded. Other input gives nonsense, but no panic.

// members yields the name and the encoded value of each member of an object.
func members(object []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		// Each turn starts at the brace or the comma before a member.
		for rest := object; len(rest) > 1 && rest[1] == '"'; {
			var name, value []byte
			if name, rest = cutValue(rest[1:]); len(rest) == 0 {
				return
			}
			if value, rest = cutValue(rest[1:]); !yield(inside(name), value) {
				return
			}
		}
	}
}

// cutValue splits data after its first value.
func cutValue(data []byte) (value, rest []byte) {
	depth := 0
	for i := 0; i < len(data); i++ {
		switch data[i] {
		case '"':
			i = closingQuote(data, i)
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth < 0 {
				return data[:i], data[i:]
			}
		case ',', ':':
			if depth == 0 {
				return data[:i], data[i:]
			}
		}
	}
	return data, nil
}

// closingQuote returns where the string that opens at i closes.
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

// escaped reports whether the byte at i follows a backslash that starts an escape.
func escaped(text []byte, i int) (odd bool) {
	for ; i > 0 && text[i-1] == '\\'; i-- {
		odd = !odd
	}
	return odd
}

// inside returns an encoded string without its quotes.
func inside(value []byte) []byte {
	if len(value) < 2 {
		return nil
	}
	return value[1 : len(value)-1]
}

// containsText reports whether one text contains another, both being the insides of encoded strings.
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
