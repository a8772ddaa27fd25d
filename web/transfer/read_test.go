package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/askbridge/askbridge/compat/turn"
)

func FuzzLinesReadAlikeHoweverSavedAndSurviveAnExport(f *testing.F) {
	f.Add(`{"askbridge":1,"wait":{"id":"wait_1","question":{"text":"中"},"status":"answered","createdAt":"2030-01-01T00:00:00Z",` +
		`"answer":{"images":[{"id":"i"}]}},"images":{"i":"AA=="}}` + "\n\n" + `{"askbridge":1,"end":true}`)
	f.Add(`{"askbridge":1,"event":{"type":"a","at":"2030-01-01T00:00:00+08:00","data":{"n":1}}}` + "\r\n\ufeff" + `{"askbridge":2}`)
	f.Add(`{"askbridge":1,"setting":{"group":"g","name":"n","value":"v"}}`)
	f.Add(`{"id":"wait_1","context":"c","options":["a"],"resolvedAt":1780000042000,"resolution":"message","userMessage":"a"}`)
	f.Add(strings.Repeat("a", 4096))
	f.Fuzz(func(t *testing.T, text string) {
		split := func(file string) (lines []string) {
			for line, err := range splitLines(strings.NewReader(file)) {
				if err != nil {
					t.Fatal(err)
				}
				lines = append(lines, string(line))
			}
			return lines
		}
		lines := split(text)
		if utf8.ValidString(text) && strings.Trim(text, "\ufeff") != "" {
			var want []string
			for line := range strings.Lines(text) {
				want = append(want, strings.Trim(line, " \t\r\n\ufeff"))
			}
			wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			if !slices.Equal(lines, want) || !slices.Equal(split(wide), want) {
				t.Fatalf("%.80q splits into %.80q, and from Notepad into %.80q", text, lines, split(wide))
			}
		}
		for _, text := range lines {
			read, err := parse([]byte(text), Foreign{Matches: turn.IsHistory, Read: turn.HistoryWait})
			if err != nil {
				continue
			}
			read.Format = format
			exported, err := json.Marshal(read)
			if err != nil {
				t.Fatalf("%s is taken in, and cannot be written: %v", text, err)
			}
			read, err = parse(exported)
			if again, _ := json.Marshal(read); err != nil || !bytes.Equal(again, exported) {
				t.Fatalf("%s is exported as %s, and then as %s: %v", text, exported, again, err)
			}
		}
	})
}

func TestALineThatCannotBeReadIsToldItsFix(t *testing.T) {
	const end = `{"askbridge":1,"end":true}`
	for text, fix := range map[string]string{
		end + "\r" + end:    "save it with LF or CRLF",
		"```json":           "remove comments and ``` lines",
		"// mine":           "remove comments",
		"[" + end + "]":     "jq -c",
		`{"askbridge":1,}`:  "trailing comma",
		`{"askbridge":"1"}`: `write "askbridge": 2`,
		`{"askbridge":1.0}`: `write "askbridge": 2`,
		`{"askbridge":1,"start":{"at":"2030-01-01 00:00:00Z"}}`: "write it as 2030-01-02T15:04:05Z",
	} {
		if _, err := parse([]byte(text)); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("%q: got %v, want %q", text, err, fix)
		}
	}
}

func TestAProblemKeepsOnlyTheStartOfItsError(t *testing.T) {
	var r report
	r.problem(1, errors.New(strings.Repeat("x", 10*maxProblemChars)))
	if got := r.finish().Problems[0].Error; len(got) != maxProblemChars {
		t.Errorf("it has %d characters", len(got))
	}
}
