package queue

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
)

// passesDecoded is the filter as its documentation gives it.
func passesDecoded(f bridge.Filter, w bridge.Wait) bool {
	has := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(f.Text)) }
	return strings.Contains(w.Asker.Session, f.Session) && (f.Status == "" || f.Status == w.Status) &&
		(has(w.Question.Text) || has(w.Question.Context) || has(w.Message()))
}

func FuzzSieveAgreesWithDecoding(f *testing.F) {
	const context = "Line one\n\"Quoted\" <b> C:\\new\\ ÉTÉ 部署 [@`{"
	for _, text := range []string{
		"", "LINE", "one\n\"q", "été", "部署", "<B>", `\new\`, "[@`{", "a, b", "b\n\ntyped", // there
		"n\"", "003c", "u003", "nn", `\"`, "hidden", "status", "context", "{`@", "ÈTÈ", // only in the encoding, or elsewhere
	} {
		f.Add(text, "", "", context, "A", "Typed")
	}
	f.Add("", `ion"`, "answered", context, "", "")
	f.Add("İptal", "", "", "İptal edilsin mi?", "", "")
	f.Add("", "ION", "", context, "", "")
	f.Add("line", "", "expired", context, `",`, "")
	f.Fuzz(func(t *testing.T, text, session, status, context, label, typed string) {
		if !utf8.ValidString(strings.Join([]string{text, session, status, context, label, typed}, " ")) {
			t.Skip()
		}
		filter := bridge.Filter{Text: text, Session: session, Status: bridge.Status(status)}
		w := bridge.Wait{
			Question: bridge.Question{Text: "Go?", Context: context, Header: "hidden", Labels: map[string]string{"text": "hidden", "status": "expired"}},
			Asker:    bridge.Asker{Session: `a "session" ` + typed}, Status: bridge.Answered, Answer: bridge.Answer{Text: typed},
		}
		if label != "" {
			w.Answer.Selected = []string{label, "B"}
		}
		record, err := encodeWait(&w)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := newSieve(filter).passes(record), passesDecoded(filter, w); got != want {
			t.Errorf("%+v passes %s: %v, want %v", filter, record, got, want)
		}
		// A damaged record may pass or not, but must not panic.
		newSieve(filter).passes(append(record[:len(context)*7%len(record)], label...))
	})
}
