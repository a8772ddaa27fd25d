package queue

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

// passesDecoded is the filter as its documentation gives it.
func passesDecoded(f bridge.Filter, w bridge.Wait) bool {
	return strings.Contains(w.Asker.Session, f.Session) && (f.Status == "" || f.Status == w.Status) &&
		w.HistoryViewUnder("chat", bridge.Plan{Unmasked: true}, nil).Matches(f.Query)
}

func FuzzMatcherAgreesWithDecoding(f *testing.F) {
	const context = "Line one\n\"Quoted\" <b> C:\\new\\ ÉTÉ 部署 [@`{"
	for _, text := range []string{
		"", "LINE", "one\n\"q", "été", "部署", "<B>", `\new\`, "[@`{", "a, b", "b\n\ntyped", // there
		"n\"", "003c", "u003", "nn", `\"`, "hidden", "status", "context", "{`@", "ÈTÈ", // only in the encoding, or elsewhere
		"typed go? one", "typed go? two", `"one line"`, `"a, b"`, "project:shop by:ada", "project:ada", "agent:heron line", "heron:",
	} {
		f.Add(text, "", "", context, "A", "Typed")
	}
	f.Add("", `ion"`, "answered", context, "", "")
	f.Add("İptal", "", "", "İptal edilsin mi?", "", "")
	f.Add(`by:me agent:"a b" say "hi`, "", "", `by:me agent:"a b" say "hi`, "", "")
	f.Add("", "ION", "", context, "", "")
	f.Add("line", "", "expired", context, `",`, "")
	f.Fuzz(func(t *testing.T, text, session, status, context, label, typed string) {
		if !utf8.ValidString(strings.Join([]string{text, session, status, context, label, typed}, " ")) {
			t.Skip()
		}
		filter := bridge.Filter{Query: bridge.ParseQuery(text), Session: session, Status: bridge.Status(status)}
		w := bridge.Wait{
			Question: bridge.Question{Text: "Go?", Context: context, Placeholder: "hidden", Labels: map[string]string{"text": "hidden", "status": "expired"}},
			Asker:    bridge.Asker{Session: `a "session" ` + typed, Project: "Shop"}, Status: bridge.Answered, Answer: bridge.Answer{Text: typed},
			Agent: bridge.AgentRef{Name: "codex-heron"}, ClosedBy: bridge.Actor{By: "Ada"}, Deliveries: map[string]bridge.Delivery{"chat": {Unmasked: true}},
		}
		if label != "" {
			w.Answer.Selected = []string{label, "B"}
		}
		record, err := EncodeWait(&w)
		if err != nil {
			t.Fatal(err)
		}
		matcher := NewMatcher(filter)
		for range 2 { // A matcher carries buffers and an order of terms from one record to the next.
			if got, want := matcher.Match(record), passesDecoded(filter, w); got != want {
				t.Errorf("%+v passes %s: %v, want %v", filter, record, got, want)
			}
		}
		if asPhrase := strings.Contains(strings.ToLower(context), strings.ToLower(text)); asPhrase && !NewMatcher(bridge.Filter{Query: filter.Query}).Match(record) {
			t.Errorf("%q does not find the context %q", text, context)
		}
		// A damaged record may pass or not, but must not panic.
		NewMatcher(filter).Match(append(record[:len(context)*7%len(record)], label...))
	})
}

// notSearched lists the text fields of a wait that a search leaves out. A path covers all that is under it.
func notSearched() []string {
	return strings.Fields(`
		id fingerprint matches secret status atDesk call secondCall abandoned presence deliveries events
		question.options question.recommended question.placeholder question.labels
		question.thread.id question.steps.header question.steps.options
		asker.credential asker.owner sharedWith shares asker.session asker.host asker.dir
		closedBy.user closedBy.via
		answer.source answer.attachments question.attachments answer.steps quorum.approvers quorum.votes.user quorum.votes.via quorum.votes.answer progress
		late.by late.user late.person late.via late.source question.scope grant
		asker.conversation corrections.by corrections.user corrections.person corrections.via corrections.source`)
}

// fillText sets each stored text field under v to its own path in brackets, and returns the paths.
func fillText(v reflect.Value, path string) (paths []string) {
	switch v.Kind() {
	case reflect.String:
		v.SetString("[" + path + "]")
		return []string{path}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return fillText(v.Elem(), path)
	case reflect.Slice:
		if v.Type().Elem().Kind() != reflect.Uint8 {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
			fillText(v.Index(0), "first")
			return fillText(v.Index(1), path)
		}
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		paths = fillText(value, path+".key")
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key").Convert(v.Type().Key()), value)
	case reflect.Struct:
		for field, value := range v.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case !field.IsExported() || name == "-":
			case field.Anonymous && name == "":
				paths = append(paths, fillText(value, path)...)
			default:
				paths = append(paths, fillText(value, strings.TrimPrefix(path+"."+cmp.Or(name, field.Name), "."))...)
			}
		}
	}
	return paths
}

func TestEveryTextFieldIsSearchedOrListedAsNot(t *testing.T) {
	var w bridge.Wait
	paths := fillText(reflect.ValueOf(&w).Elem(), "")
	record := storetest.Must(EncodeWait(&w))
	covers := func(listed, path string) bool { return strings.HasPrefix(path+".", listed+".") }
	for _, path := range paths {
		scope, searched := bridge.SearchedFields()[path]
		if searched == slices.ContainsFunc(notSearched(), func(listed string) bool { return covers(listed, path) }) {
			t.Errorf("name %s in exactly one of bridge.SearchedFields and notSearched", path)
		}
		query := bridge.Query{{{In: cmp.Or(scope, bridge.Anywhere), Text: strings.ToLower("[" + path + "]")}}}
		if found := NewMatcher(bridge.Filter{Query: query}).Match(record); found != searched {
			t.Errorf("a search finds %s: %v, want %v", path, found, searched)
		}
	}
	for _, listed := range slices.AppendSeq(notSearched(), maps.Keys(bridge.SearchedFields())) {
		if !slices.ContainsFunc(paths, func(path string) bool { return covers(listed, path) }) {
			t.Errorf("%s is listed, and is not a text field of a wait", listed)
		}
	}
}
