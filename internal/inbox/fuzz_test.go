package inbox

import (
	"bufio"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/askbridge/askbridge/web/client"
)

func FuzzTypingDrawsOneRowAndApprovesOnlyByNumber(f *testing.F) {
	f.Add("ac\x1b[Db\x01>\x05中\x17\x7f\x1b[3~\x0b\r\x1b[A\x15 01,\r/text 1\n\x1b[200~a\r\n\x1b[201~", uint8(7))
	f.Fuzz(func(t *testing.T, keys string, columns uint8) {
		var e editor
		in := bufio.NewReader(strings.NewReader(keys))
		for key, err := readKey(in, true); err == nil; key, err = readKey(in, true) {
			entered, ok := e.press(key, true, time.Time{})
			before, after := e.window(int(columns))
			if row := before + after; strings.ContainsFunc(row, unicode.IsControl) || len([]rune(row)) > int(columns) {
				t.Fatalf("%q draws %q in %d columns", keys, row, columns)
			}
			if !ok {
				continue
			}
			reply, err := parse(client.Wait{Prompt: client.Prompt{YesNo: true}}, entered.text)
			one := strings.TrimLeft(strings.Join(strings.Fields(strings.NewReplacer(",", " ", "，", " ").Replace(entered.text)), " "), "0") == "1"
			if slices.Contains(reply.Options, "Yes") != one {
				t.Fatalf("%q chooses %q", entered.text, reply.Options)
			}
			if err == nil && reply.Options == nil && reply.Message != strings.TrimPrefix(entered.text, "/text ") {
				t.Fatalf("%q is sent as %q", entered.text, reply.Message)
			}
		}

		if strings.ContainsAny(keys, "\x1b\r") {
			return
		}
		e, in = editor{}, bufio.NewReader(strings.NewReader(pasteStart+keys+pasteEnd))
		for key, err := readKey(in, true); err == nil; key, err = readKey(in, true) {
			if _, ok := e.press(key, true, time.Time{}); ok || e.quits(key) {
				t.Fatalf("pasting %q sends or quits", keys)
			}
		}
		if string(e.text) != string([]rune(keys)) {
			t.Fatalf("pasting %q gives %q", keys, string(e.text))
		}
	})
}
