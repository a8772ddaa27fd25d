package operations

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/askbridge/askbridge/internal/harness"
)

// historyLine is a line of turn-mcp-web's history file, for a wait that was answered so long ago.
func historyLine(id string, age time.Duration) string {
	at := time.Now().Add(-age).UnixMilli()
	return fmt.Sprintf(`{"id":%q,"sessionId":"stdio-0","context":"Tests pass","question":"Ship?","options":["Yes","No"],`+
		`"createdAt":%d,"expiresAt":0,"resolvedAt":%d,"resolution":"message","finalMessageLength":9,"userMessage":"好 👍"}`+"\n", id, at-1000, at)
}

func TestImportReadsFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string {
			s, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(s, "\n", "\r\n"))
			return s
		}
	}
	for name, save := range map[string]func(string) string{
		"bom":      func(s string) string { return "\ufeff" + s },
		"joined":   func(s string) string { return strings.ReplaceAll(s, "\n", "\n\n\ufeff") },
		"crlf":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"unended":  strings.TrimSpace,
		"utf-16le": utf16(unicode.LittleEndian),
		"utf-16be": utf16(unicode.BigEndian),
	} {
		r := importText(h, save(historyLine("wait_new-"+name, time.Minute)+historyLine("wait_old-"+name, time.Hour)))
		if result := h.Expect(200, "GET /api/waits/wait_old-"+name+"/result", ""); r.Waits.Added != 2 || result.JSON["answer"] != "好 👍" {
			t.Errorf("%s: %+v, %s", name, r, result.Body)
		}
	}
	if history := h.Expect(200, "GET /api/history?limit=6", "").Body; strings.Contains(history, "wait_old") {
		t.Errorf("the history is not newest first: %s", history)
	}
}

func TestImportNamesEachLineThatItCannotRead(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	good := historyLine("wait_good", time.Minute)
	const open = `{"askbridge":1,"wait":{"id":"wait_x","status":"pending","createdAt":"2026-01-01T00:00:00Z","events":[{"rev":1}],`
	lines := []struct{ text, problem string }{
		{`{"askbridge":1,"start":{}}`, ""},
		{good[:60], "not one whole JSON object"},
		{"", ""},
		{strings.Replace(good, `"message"`, `"maybe"`, 1), "resolution must be"},
		{historyLine("a/b", time.Minute), "id must be"},
		{strings.Replace(good, "好", "\xe9", 1), "not UTF-8"},
		{`{"name":"package"}`, "from neither"},
		{`{"askbridge":3,"wait":{}}`, "format 3"},
		{open + `"veto":true}}`, `unknown field "veto"`},
		{open + `"question":{}}}`, "question must not be blank"},
		{open + `"question":{"text":"?"},"answer":{"selected":["Yes"]}}}`, "answer must be left out"},
		{`{"askbridge":1,"setting":{"group":"channels","name":"x","value":"{\"type\":\"pigeon\"}"}}`, "channel was not saved"},
		{historyLine("wait_ancient", 1000*time.Hour), ""},
		{good, ""},
	}
	var file strings.Builder
	for _, l := range lines {
		file.WriteString(strings.TrimSpace(l.text) + "\n")
	}
	path := filepath.Join(h.Dir, "history.jsonl")
	h.Write(path, file.String())

	run := h.Run(1, "import", path)
	for i, l := range lines {
		_, said, reported := strings.Cut(run.Stderr.String(), fmt.Sprintf("line %d: ", i+1))
		if said, _, _ = strings.Cut(said, "\n"); reported != (l.problem != "") || !strings.Contains(said, l.problem) {
			t.Errorf("line %d: said %q, want %q", i+1, said, l.problem)
		}
	}
	harness.Contains(t, run.Stdout.String(), "Waits: 2 added")
	harness.Contains(t, run.Stderr.String(), "already past retention: 1", "raise waits.retention", "cut short")
	harness.Contains(t, h.Run(0, "import", "-").Stderr.String(), "the file is empty")
	harness.Contains(t, h.Run(2, "import", h.Dir).Stderr.String(), "is a folder")
}
