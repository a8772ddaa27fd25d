package queue

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// sieve applies a filter to records as they are stored. Decoding them would take seconds for a long history.
type sieve struct {
	// The filter's fields, encoded as they would be in a record.
	session, credential, status, text []byte
	scratch                           []byte
}

func newSieve(f bridge.Filter) *sieve {
	return &sieve{
		session: encodeText(f.Session), credential: encodeText(f.Credential),
		status: encodeText(string(f.Status)), text: encodeText(strings.ToLower(f.Text)),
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
			if len(s.credential) > 0 && !bytes.Equal(inside(member(value, "credential")), s.credential) {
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
	s.scratch = lower(s.scratch, text)
	return containsText(s.scratch, s.text)
}
