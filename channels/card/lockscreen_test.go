package card_test

import (
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// leading asks as a hook does, with a text that only repeats the start of its context.
func leading(context string, permission bool) bridge.Wait {
	return pending(bridge.Question{Text: bridge.Lead(context), FromContext: true, Context: context, YesNo: permission, Permission: permission})
}

func TestCardLeadsWithItsContextAndSaysItOnce(t *testing.T) {
	for _, c := range []struct {
		context     string
		permission  bool
		title, body string
	}{
		{"```sh\nnpm test\n```\n\n```\n(in /shop)\n```", true, "npm test", "npm test\nclaude · laptop\n\n(in /shop)"},
		{"```sh\nls\nrm -rf data\n```", true, "ls ⏎ rm -rf data", "ls ⏎ rm -rf data\nclaude · laptop\n\nls\nrm -rf data"},
		{"All **42** tests pass now.\n\nShall I open a PR?", false, "All 42 tests pass now.", "All 42 tests pass now.\nclaude · laptop\n\nShall I open a PR?"},
		{"## Summary\nThe cart works.", false, "Summary The cart works.", "Summary\nclaude · laptop\n\nThe cart works."},
	} {
		got := card.Layout{}.Card(leading(c.context, c.permission).View(""))
		if got.Title != "shop · main: "+c.title || got.Body.Plain() != "shop · main: "+c.body {
			t.Errorf("%q has title %q and body %q", c.context, got.Title, got.Body.Plain())
		}
	}
}

func TestCardNamesItsAgent(t *testing.T) {
	for chosen, want := range map[string]string{"": "codex-otter · laptop", "reviewer": "reviewer · codex-otter · laptop"} {
		w := pending(bridge.Question{Text: "Ship it?"})
		w.Asker.Agent, w.Asker.Client, w.Agent.Name = chosen, "codex", "codex-otter"
		if got := (card.Layout{}).Card(w.View("")).Body.Plain(); got != "shop · main: Ship it?\n"+want {
			t.Errorf("body = %q", got)
		}
	}
}

func TestLeadIsWithheldWithItsContext(t *testing.T) {
	for _, w := range []bridge.Wait{leading("```sh\nrm PRIVATE\n```", true), leading("PRIVATE is done.", false)} {
		v := w.ViewUnder("", bridge.Plan{Detail: bridge.DetailQuestion})
		if got := (card.Layout{}).Card(v); v.Question.Text != "" || got.Title != "shop · main: An agent has a question." || !got.Partial {
			t.Errorf("the view has %q, and its card is %+v", v.Question.Text, got)
		}
	}
}

func TestAnAskersOwnQuestionIsShownThoughItsContextRepeatsIt(t *testing.T) {
	w := pending(bridge.Question{Text: "Ship it?", Context: "Ship it?\n\nPRIVATE is ready."})
	got := card.Layout{}.Card(w.ViewUnder("", bridge.Plan{Detail: bridge.DetailQuestion}))
	if got.Title != "shop · main: Ship it?" || strings.Contains(got.Text().Plain(), "PRIVATE") {
		t.Errorf("the card is %+v", got)
	}
}

func TestLeadNeverEndsInAPartOfASecret(t *testing.T) {
	for padding := bridge.LeadLength - 50; padding < bridge.LeadLength; padding++ {
		w := leading("```sh\necho "+strings.Repeat("a", padding)+" ghp_"+strings.Repeat("Zq7", 12)+"\n```", true)
		v := w.ViewUnder("", bridge.Plan{})
		if shown := v.Question.Text + (card.Layout{}).Card(v).Text().Plain(); strings.Contains(shown, "Zq") {
			t.Fatalf("the card shows %q", shown)
		}
	}
}

func TestFooterIsShorterThanTheQuestion(t *testing.T) {
	morning := time.Date(2030, 1, 2, 9, 0, 0, 0, time.Local)
	until := "⏳ until " + morning.Add(time.Hour).Format("15:04 MST")
	long := "Shall I drop the legacy_total column from the orders table?"
	for _, c := range []struct {
		question bridge.Question
		shared   bool
		want     string
	}{
		{bridge.Question{Text: "Shall I run the migration?", YesNo: true}, false, until},
		{bridge.Question{Text: long, YesNo: true}, false, until + " · ↩ or reply why not"},
		{bridge.Question{Text: long, YesNo: true}, true, until},
		{bridge.Question{Text: long, Options: []string{"Now", "Later"}}, false, until + " · ↩ or reply"},
		{bridge.Question{Text: long}, false, until},
	} {
		w := pending(c.question)
		w.CreatedAt, w.Deadline = morning, morning.Add(time.Hour)
		if got := (card.Layout{Replies: true, Shared: c.shared, LabelLimit: 20}).Card(w.View("")).Status.Plain(); got != c.want {
			t.Errorf("%+v has footer %q, want %q", c.question, got, c.want)
		}
	}
}

func TestTablesFitAPhoneAndLoseNoCell(t *testing.T) {
	for source, want := range map[string]string{
		"| Table | Rows |\n|---|--:|\n| orders | 4,210 |\n| 订单 | 7 |": "Table  │  Rows\norders │ 4,210\n订单   │     7",
		"Plan:\n| Store | Why |\n|---|---|\n| Redis | It is quick, but one more service to run |\n| `bolt` | None | extra |": "Plan:\n\n" +
			"• Store: Redis\n   Why: It is quick, but one more service to run\n• Store: bolt\n   Why: None | extra",
	} {
		if got := card.Markdown(source).Plain(); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}
