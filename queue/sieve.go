package queue

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// sieve applies a filter to records as they are stored. Decoding them would take seconds for a long history.
type sieve struct {
	// The filter's fields, encoded as they would be in a record.
	session, status, text []byte
	// beyondASCII is set when text has a letter with cases that is not in ASCII.
	beyondASCII bool
	scratch     []byte
}

func newSieve(f bridge.Filter) *sieve {
	text := strings.ToLower(f.Text)
	return &sieve{
		session: encodeText(f.Session), status: encodeText(string(f.Status)), text: encodeText(text),
		beyondASCII: strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf && unicode.SimpleFold(r) != r }),
	}
}

func encodeText(text string) []byte {
	encoded, _ := json.Marshal(text) // A string always can be.
	return inside(encoded)
}

func (s *sieve) passes(record []byte) bool {
	var question, answer []byte
	for name, value := range members(record) {
		switch string(name) {
		case "question":
			question = value
		case "answer":
			answer = value
		case "asker":
			if len(s.session) > 0 && !containsText(inside(member(value, "session")), s.session) {
				return false
			}
		case "status":
			if len(s.status) > 0 && !bytes.Equal(inside(value), s.status) {
				return false
			}
			if len(s.text) == 0 {
				return true
			}
		}
		if answer != nil {
			break // The status and the asker come before it.
		}
	}
	for name, value := range members(question) {
		if (string(name) == "text" || string(name) == "context") && s.finds(inside(value)) {
			return true
		}
	}
	return s.finds(message(answer))
}

func member(object []byte, wanted string) []byte {
	for name, value := range members(object) {
		if string(name) == wanted {
			return value
		}
	}
	return nil
}

// message is [bridge.Wait.Message] for an encoded answer.
func message(answer []byte) []byte {
	typed, selected := inside(member(answer, "text")), member(answer, "selected")
	var parts [][]byte
	for len(selected) > 1 {
		var label []byte
		label, selected = cutValue(selected[1:])
		parts = append(parts, inside(label))
	}
	if len(parts) == 0 {
		return typed
	}
	chosen := bytes.Join(parts, []byte(", "))
	if len(typed) == 0 {
		return chosen
	}
	return append(append(chosen, `\n\n`...), typed...)
}

func (s *sieve) finds(text []byte) bool {
	// The dotted I and the Kelvin sign are the only other letters that lower to ASCII.
	if s.beyondASCII || bytes.Contains(text, []byte("\u0130")) || bytes.Contains(text, []byte("\u212a")) {
		return containsText(bytes.ToLower(text), s.text)
	}
	s.scratch = appendLowerASCII(s.scratch[:0], text)
	return containsText(s.scratch, s.text)
}

// appendLowerASCII lowers A to Z, eight bytes at a time.
func appendLowerASCII(to, text []byte) []byte {
	const each, top = 0x0101010101010101, 0x8080808080808080
	end := len(to) + len(text)
	to = append(append(to, text...), make([]byte, 7)...)
	for i := end - len(text); i < end; i += 8 {
		word := binary.LittleEndian.Uint64(to[i:])
		low := word &^ top
		// The top bit of a byte is set if it is at least A, not past Z, and ASCII.
		upper := (low + (0x80-'A')*each) &^ (low + (0x80-'Z'-1)*each) &^ word & top
		binary.LittleEndian.PutUint64(to[i:], word|upper>>2)
	}
	return to[:end]
}
