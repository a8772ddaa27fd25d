package card_test

import (
	"html"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestContextIsCutBeforeTheQuestionOrTheOptions(t *testing.T) {
	q := bridge.Question{Text: strings.Repeat("Why? ", 200) + "Really?", Context: strings.Repeat("部署 😀 ", 3000) + "the end", Options: []string{"Now", "Later"}}
	layout := card.Layout{Limit: 2000, CutNote: "See the file."}
	card := layout.Card(pending(q).View(""))
	if body := card.Body.Plain(); !card.Cut || !strings.Contains(body, q.Text) || !strings.HasSuffix(body, "…\n\n1. Now\n2. Later\n\n✂ See the file.") {
		t.Errorf("cut = %t, body:\n%s", card.Cut, body)
	}
	if _, file := layout.File(pending(q).View("")); !strings.Contains(string(file), q.Text+"\n\n"+q.Context+"\n\n1. Now\n2. Later") {
		t.Error("the file lacks part of the question")
	}
}

func TestAnyCardFitsAfterEscapingAndSettlesInPlace(t *testing.T) {
	text := channeltest.Text()
	escapedBytes := func(t card.Text) int { return len(html.EscapeString(t.Plain())) }

	channeltest.Check(t, 100, func(t *rapid.T) {
		layout := card.Layout{Limit: 500 + rapid.IntRange(0, 6000).Draw(t, "limit"), Measure: escapedBytes, LabelLimit: 30}
		w := pending(bridge.Question{Text: text.Draw(t, "question"), Context: text.Draw(t, "context"), Options: rapid.SliceOfN(text, 0, 8).Draw(t, "options")})
		whole, open := card.Layout{LabelLimit: 30}.Card(w.View("")), layout.Card(w.View(""))
		w.Status, w.ClosedBy.By, w.Answer.Text = bridge.Answered, "Ada", text.Draw(t, "answer")
		settled := layout.Card(w.View(""))

		for _, card := range []card.Card{open, settled} {
			if size := escapedBytes(card.Text()); size > layout.Limit || !utf8.ValidString(card.Text().Plain()) {
				t.Fatalf("size %d of %d: %q", size, layout.Limit, card.Text().Plain())
			}
		}
		switch body := open.Body.Plain(); {
		case !strings.HasPrefix(body, "shop · main: x"):
			t.Fatalf("the question is lost: %q", body)
		case open.Cut == slices.Equal(open.Body, whole.Body), open.Cut != strings.Contains(body, "✂"):
			t.Fatalf("cut = %t: %q", open.Cut, body)
		case !slices.Equal(open.Body, settled.Body):
			t.Fatal("settling changed the body")
		case !strings.Contains(settled.Status.Plain(), "Answered by Ada · saved"):
			t.Fatalf("no room to settle: %q", settled.Status.Plain())
		}
	})
}
