package inbox

import (
	"bufio"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/web/client"
)

func TestKeysBecomeLines(t *testing.T) {
	for keys, want := range map[string][]string{
		"ab\x7f中\r\nnext\n":                  {"a中", "next"},
		"ac\x1b[Db\x01>\x05<\r":              {">abc<"},
		"one two \x17three\r":                {"one three"},
		"old\x15new\x1b[1;5C\x1bOP\x00\r":    {"new"},
		"a\x1b\rb\r\x1b[A!\r":                {"a\nb", "a\nb!"},
		"see \x1b[200~a\r\nb\r\x03\x1b[201~": nil,
		"\x1b[200~a\r\nb\r\x1b[201~\r":       {"a\nb\n"},
	} {
		var e editor
		var got []string
		in := bufio.NewReader(strings.NewReader(keys))
		for key, err := readKey(in, true); err == nil; key, err = readKey(in, true) {
			if e.quits(key) {
				t.Errorf("%q quits", keys)
			}
			if entered, ok := e.press(key, true, time.Time{}); ok {
				got = append(got, entered.text)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", keys, got, want)
		}
	}
}

func TestTheRowNeverWraps(t *testing.T) {
	var e editor
	e.insert("abc中文\n\x1b")
	if before, after := e.window(7); before != "c中文↵ " || after != "" {
		t.Errorf("the row shows %q and %q", before, after)
	}
}

func TestALineBecomesAChoiceOrText(t *testing.T) {
	one := client.Prompt{Options: []string{"a", "b", "c"}}
	many := client.Prompt{Options: one.Options, Multiple: true}
	counts := client.Prompt{Options: []string{"3", "2", "1"}}
	yesNo := client.Prompt{YesNo: true}
	for _, c := range []struct {
		prompt client.Prompt
		line   string
		want   client.Reply
	}{
		{one, " 2 ", client.Reply{Options: []string{"b"}}},
		{one, "2 please", client.Reply{Message: "2 please"}},
		{one, "/text 2", client.Reply{Message: "2"}},
		{many, "1, 3", client.Reply{Options: []string{"a", "c"}}},
		{counts, "1", client.Reply{Message: "1"}},
		{counts, "#1", client.Reply{Options: []string{"3"}}},
		{yesNo, "1", client.Reply{Options: []string{"Yes"}}},
		{client.Prompt{}, "1", client.Reply{Message: "1"}},
		{prompt: one, line: "1,2"},
		{prompt: one, line: "0"},
		{prompt: many, line: "1 4"},
		{prompt: yesNo, line: "y", want: client.Reply{Message: "y"}},
	} {
		got, err := parse(client.Wait{Prompt: c.prompt}, c.line)
		if refuse := reflect.ValueOf(c.want).IsZero(); !reflect.DeepEqual(got, c.want) || refuse != (err != nil) {
			t.Errorf("%q for %+v gives %+v, %v", c.line, c.prompt, got, err)
		}
	}
}

func TestThreeAllowsForTheSessionOnlyWhereThatIsOffered(t *testing.T) {
	w := client.Wait{Prompt: client.Prompt{Question: "ls", YesNo: true, Permission: true}}
	if reply, err := parse(w, "3"); err == nil {
		t.Errorf("with no scope, 3 sends %+v", reply)
	}
	w.Scope = client.Scope{File: "/shop/cart.go"}
	if reply, _ := parse(w, "3"); !reply.ForSession || !strings.Contains(card(w, time.Now()), "3  Yes, for this session: any change to /shop/cart.go") {
		t.Errorf("3 sends %+v, under:\n%s", reply, card(w, time.Now()))
	}
}

func TestWordsThatCountAsNoAreConfirmedAsNo(t *testing.T) {
	for _, prompt := range []client.Prompt{{YesNo: true}, {Options: []string{"yes", "NO"}}} {
		for typed, want := range map[string]string{"ok": "Saved: ok", "no": "Saved: no", "yes, but later": "Saved as a no: yes, but later"} {
			if got := saved(client.Wait{Prompt: prompt}, client.Reply{Message: typed}); got != want {
				t.Errorf("%q for %+v gives %q, want %q", typed, prompt, got, want)
			}
		}
	}
}
