package edit

import (
	"fmt"
	"strings"
	"testing"
)

func TestSetKeepsTheRestAndDeleteUndoesIt(t *testing.T) {
	for name, c := range map[string]struct {
		format        Format
		before, after string
	}{
		"tabs":              {JSON{}, "{\n\t\"s\": {\n\t\t\"a\": 1\n\t}\n}", "{\n\t\"s\": {\n\t\t\"a\": 1,\n\t\t\"k\": true\n\t}\n}"},
		"a last comment":    {JSON{}, "{\"s\": {\n  \"a\": 1 // why \n}} // end", "{\"s\": {\n  \"a\": 1, // why \n  \"k\": true\n}} // end"},
		"trailing commas":   {JSON{}, "{\"s\": {\n  \"a\": 1,\n  /* off */\n},}", "{\"s\": {\n  \"a\": 1,\n  /* off */\n  \"k\": true,\n},}"},
		"one line":          {JSON{}, `{"n":1.50,"s":{"a":12345678901234567890}}`, `{"n":1.50,"s":{"a":12345678901234567890, "k": true}}`},
		"an empty object":   {JSON{}, "{\n    \"s\": {}\n}\n", "{\n    \"s\": {\n        \"k\": true\n    }\n}\n"},
		"only a comment":    {JSON{}, "{\"s\": {\n  // none\n}}", "{\"s\": {\n  // none\n  \"k\": true\n}}"},
		"a new table":       {TOML{}, "# top\n[t] # mine\na = 1\n", "# top\n[t] # mine\na = 1\n\n[s]\nk = true\n"},
		"a table":           {TOML{}, "[ \"s\" ]\n  a = [\n 1,\n ] # why\n\n# next\n[t]\n", "[ \"s\" ]\n  a = [\n 1,\n ] # why\n  k = true\n\n# next\n[t]\n"},
		"dotted keys":       {TOML{}, "s.a = 1\n[t]\n", "s.a = 1\ns.k = true\n[t]\n"},
		"a header, as text": {TOML{}, "a = '''\n[s]\nk = 1\n'''\n", "a = '''\n[s]\nk = 1\n'''\n\n[s]\nk = true\n"},
	} {
		for _, lineEnd := range []string{"\n", "\r\n"} {
			before, after := strings.ReplaceAll(c.before, "\n", lineEnd), strings.ReplaceAll(c.after, "\n", lineEnd)
			path := []string{"s", "k"}
			for _, from := range []string{before, after} {
				if got, err := c.format.Set(from, path, true); got != after {
					t.Errorf("%s: Set gave %q, %v", name, got, err)
				}
			}
			if document, _ := c.format.Decode(before); document["s"] == nil {
				path = path[:1]
			}
			if got, err := c.format.Delete(after, path); got != before {
				t.Errorf("%s: Delete gave %q, %v", name, got, err)
			}
		}
	}
}

func TestSetFindsItsPlace(t *testing.T) {
	for _, c := range []struct {
		format              Format
		path, before, after string
	}{
		{JSON{}, "k", "", "{\n  \"k\": \"v\"\n}\n"},
		{JSON{}, "k", "// mine", "// mine\n{\n  \"k\": \"v\"\n}\n"},
		{JSON{}, "s.k", `{"s": null}`, "{\"s\": {\n  \"k\": \"v\"\n}}"},
		{JSON{}, "s.1", `{"s": ["a"]}`, `{"s": ["a", "v"]}`},
		{JSON{}, "k", `{"k": /* a */ 1 /* b */}`, `{"k": /* a */ "v" /* b */}`},
		{TOML{}, "k", "k   = 'old' # why\n", "k   = \"v\" # why\n"},
		{TOML{}, "k", "# Help.\n#k = \"\"\n# More.\n", "# Help.\n#k = \"\"\nk = \"v\"\n# More.\n"},
		{TOML{}, "k", "[t]\n#k = 1", "k = \"v\"\n[t]\n#k = 1\n"},
	} {
		if got, err := c.format.Set(c.before, strings.Split(c.path, "."), "v"); got != c.after {
			t.Errorf("%q became %q, %v", c.before, got, err)
		}
	}
}

func TestWhatCannotBeEditedIsRefusedWithoutQuotingIt(t *testing.T) {
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON{}, "{\n\"key\": hunter2}", "line 2"},
		{JSON{}, `["hunter2"]`, "one JSON object"},
		{JSON{}, `{"s": "hunter2"}`, "wrong kind of value"},
		{JSON{}, `{"s": {}, "s": {}}`, "twice"},
		{JSON{}, "```json\n{\"key\": \"hunter2\"}\n```", "remove the ``` lines"},
		{JSON{}, "{\n\"key\":\u00a0\"hunter2\"}", "no-break"},
		{JSON{}, `{"hunter2": NaN}`, "NaN and Infinity"},
		{TOML{}, "\nkey = hunter2", "line 2"},
		{TOML{}, "# mine\rkey = 'hunter2'\r", "CR alone"},
		{TOML{}, "\nkey =\u00a0'hunter2'", "no-break"},
		{TOML{}, "s = { a = 'hunter2' }", "inline"},
	} {
		_, err := c.format.Set(c.text, []string{"s", "k"}, true)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", c.text, err, c.want)
		}
	}
}

func FuzzAnEditChangesOneValue(f *testing.F) {
	for _, seed := range []string{"{\"a\":1, // c\n\"s\":{\"k\":2 , \"z\":[]}}", "{ // c\n \"s\": {\"a\":1, // d\n \"k\":1}}", "a = 1\n[s]\nk = 2\n[s.t]\n", "[[a]]\ns.k = 1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{JSON{}, TOML{}} {
			set, err := format.Set(text, []string{"s", "k"}, "v")
			if err != nil {
				continue
			}
			deleted, err := format.Delete(set, []string{"s", "k"})
			if err != nil {
				t.Fatalf("%q became %q: %v", text, set, err)
			}
			middle, _ := format.Decode(set)
			after, err := format.Decode(deleted)
			if err != nil || Get(middle, "s", "k") != "v" || Get(after, "s", "k") != nil {
				t.Fatalf("%q became %q, then %q: %v", text, set, deleted, err)
			}
			if want := others(format, text); others(format, set) != want || others(format, deleted) != want {
				t.Fatalf("another value changed: %q became %q, then %q", text, set, deleted)
			}
			if again, err := format.Set(set, []string{"s", "k"}, "v"); again != set {
				t.Fatalf("%q became %q, and the same edit again gave %q: %v", text, set, again, err)
			}
		}
	})
}

// others prints all that a document holds apart from s.k.
func others(format Format, text string) string {
	document, _ := format.Decode(text)
	s, isTable := document["s"].(map[string]any)
	if delete(s, "k"); document["s"] == nil || isTable && len(s) == 0 {
		delete(document, "s")
	}
	return fmt.Sprintf("%q", document)
}
