package queue

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// Matcher applies a [bridge.Filter] to records without decoding them, which would take over ten times
// as long. It compares text as JSON encodes it, escapes and all. It is for one goroutine at a time.
type Matcher struct {
	// These are the filter's fields, encoded.
	session, credential, status []byte
	terms                       [][]pattern
	reach                       bridge.Reach

	scopes map[string]bridge.SearchScope
	// fields holds the searched fields of the record so far. They have each term before terms[missing].
	fields  []field
	missing int
}

// pattern is a [bridge.Pattern], encoded.
type pattern struct {
	in   bridge.SearchScope
	text []byte
}

type field struct {
	scope   bridge.SearchScope
	lowered []byte
}

// NewMatcher returns a Matcher for f.
func NewMatcher(f bridge.Filter) *Matcher {
	m := &Matcher{
		session: encodeText(f.Session), credential: encodeText(f.Credential), status: encodeText(string(f.Status)),
		terms: make([][]pattern, len(f.Query)), scopes: bridge.SearchedFields(), reach: f.Reach,
	}
	for i, term := range f.Query {
		for _, p := range term {
			m.terms[i] = append(m.terms[i], pattern{p.In, encodeText(p.Text)})
		}
	}
	return m
}

// encodeText returns text as a JSON string, without the quotes.
func encodeText(text string) []byte {
	encoded, _ := json.Marshal(text) // This cannot fail for a string.
	return encoded[1 : len(encoded)-1]
}

// Match reports whether the wait in a record matches the filter.
func (m *Matcher) Match(record []byte) bool {
	m.fields, m.missing = m.fields[:0], 0
	var labels [][]byte
	var typed []byte
	var audience bridge.Audience
	for path, value := range jsonStrings(record) {
		if !m.hasAll() {
			m.read(m.scopes[string(path)], value)
		}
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
			if m.hasAll() && m.reach.All() {
				return true // A record has its asker before its status, so nothing is left to check.
			}
		// People's names have nothing that JSON escapes.
		case "asker.owner":
			audience.Owner = string(value)
		case "quorum.approvers":
			audience.Approvers = append(audience.Approvers, string(value))
		case "sharedWith":
			audience.SharedWith = append(audience.SharedWith, string(value))
		case "answer.selected":
			labels = append(labels, value)
		case "answer.text":
			typed = value
		}
		if bytes.HasPrefix(path, []byte("deliveries.")) || bytes.HasPrefix(path, []byte("events.")) {
			break // These end a record. They are long, and nothing in them is searched.
		}
	}
	if !m.reach.Includes(audience) {
		return false
	}
	if len(labels) > 0 && !m.hasAll() {
		m.read(bridge.InText, message(labels, typed))
	}
	if m.hasAll() {
		return true
	}
	// The next record is likely to lack the same term. Trying that first makes many words cost about as much as one.
	m.terms[0], m.terms[m.missing] = m.terms[m.missing], m.terms[0]
	return false
}

func (m *Matcher) hasAll() bool { return m.missing == len(m.terms) }

// read looks in one more field for the missing term. Once that is found, it looks in all the fields for the next.
func (m *Matcher) read(scope bridge.SearchScope, value []byte) {
	if scope == 0 {
		return
	}
	// Growing within the slice's capacity reuses the buffers of earlier records.
	n := len(m.fields)
	m.fields = slices.Grow(m.fields, 1)[:n+1]
	m.fields[n] = field{scope, toLower(m.fields[n].lowered, value)}
	for unread := m.fields[n:]; !m.hasAll() && hasTerm(unread, m.terms[m.missing]); unread = m.fields {
		m.missing++
	}
}

func hasTerm(fields []field, term []pattern) bool {
	for _, f := range fields {
		for _, p := range term {
			switch {
			case p.in&f.scope == 0:
			case f.scope == bridge.InAgentID:
				if bytes.Equal(f.lowered, p.text) {
					return true
				}
			case containsText(f.lowered, p.text):
				return true
			}
		}
	}
	return false
}

// message joins the parts of an answer as [bridge.Wait.Message] does, so that a search for the whole of it succeeds.
func message(labels [][]byte, typed []byte) []byte {
	chosen := bytes.Join(labels, []byte(", "))
	if len(typed) == 0 {
		return chosen
	}
	return slices.Concat(chosen, []byte(`\n\n`), typed)
}
