package card_test

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

func TestGrantIsOfferedOnlyWithItsNoteAndBesideAnAllow(t *testing.T) {
	offered := 0
	for length := 0; length < 1200; length += 20 {
		w := leading("```\nEdit cart.go\n```\n"+strings.Repeat("a", length), true)
		w.Asker.Conversation, w.Question.Scope = "one", bridge.Scope{File: "/shop/cart.go"}
		c := card.Layout{Replies: true, LabelLimit: 30, Limit: 1000}.Card(w.View(""))
		noted := strings.HasSuffix(c.Body.Plain(), "covers only changes to /shop/cart.go")
		if noted != (c.Grant != "") || noted && c.Buttons[0] == "" {
			t.Fatalf("buttons %q and %q under:\n%s", c.Buttons, c.Grant, c.Body.Plain())
		} else if noted {
			offered++
		}
	}
	if offered == 0 {
		t.Error("no card offered a grant")
	}
}
