package queue

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// Matcher applies a [bridge.Filter] to records without decoding them, which would take over ten times
// as long. It compares text as JSON encodes it, escapes and all. It is for one goroutine at a time.
type Matcher struct {
	// These are the filter's fields, encoded.
	session, credential, status, text []byte

	fields []string
	// lowered is a buffer for hasText.
	lowered []byte
}

// NewMatcher returns a Matcher for f.
func NewMatcher(f bridge.Filter) *Matcher {
	return &Matcher{
		session: encodeText(f.Session), credential: encodeText(f.Credential),
		status: encodeText(string(f.Status)), text: encodeText(strings.ToLower(f.Text)),
		fields: bridge.SearchedFields(),
	}
}

// encodeText returns text as a JSON string, without the quotes.
func encodeText(text string) []byte {
	encoded, _ := json.Marshal(text) // This cannot fail for a string.
	return encoded[1 : len(encoded)-1]
}

// Match reports whether the wait in a record matches the filter.
func (m *Matcher) Match(record []byte) bool {
	found := len(m.text) == 0
	var labels [][]byte
	var typed []byte
	for path, value := range jsonStrings(record) {
		found = found || m.searches(path) && m.hasText(value)
		switch string(path) {
		case "asker.session":
			if !containsText(value, m.session) {
				return false
			}
		case "asker.credential":
			if len(m.credential) > 0 && !bytes.Equal(value, m.credential) {
				return false
			}
		case "status":
			if len(m.status) > 0 && !bytes.Equal(value, m.status) {
				return false
			}
			if found {
				return true // A record has its asker before its status, so nothing is left to check.
			}
		case "answer.selected":
			labels = append(labels, value)
		case "answer.text":
			typed = value
		}
		if bytes.HasPrefix(path, []byte("deliveries.")) || bytes.HasPrefix(path, []byte("events.")) {
			break // These end a record. They are long, and nothing in them is searched.
		}
	}
	return found || len(labels) > 0 && m.hasText(message(labels, typed))
}

func (m *Matcher) searches(path []byte) bool {
	return slices.ContainsFunc(m.fields, func(field string) bool { return field == string(path) })
}

func (m *Matcher) hasText(value []byte) bool {
	m.lowered = toLower(m.lowered, value)
	return containsText(m.lowered, m.text)
}

// message joins the parts of an answer as [bridge.Wait.Message] does, so that a search for the whole of it succeeds.
func message(labels [][]byte, typed []byte) []byte {
	chosen := bytes.Join(labels, []byte(", "))
	if len(typed) == 0 {
		return chosen
	}
	return slices.Concat(chosen, []byte(`\n\n`), typed)
}
