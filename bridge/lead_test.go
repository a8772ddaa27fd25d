package bridge

import (
	"strings"
	"testing"
	"time"
)

func TestHeadlineIsMaskedAndWithheldWithItsContext(t *testing.T) {
	// The headline ends inside the password, before the @ that marks it as one.
	context := "```sh\npsql\t" + strings.Repeat("x", 90) + " postgres://app:hunter2hunter2@db/shop\n```"
	w := NewNotification(Asker{}, Headline(context), "Stuck."+ContextRule+context, nil, time.Now())
	if !strings.Contains(w.Question.Header, "hunter2") {
		t.Fatalf("the headline is %q", w.Question.Header)
	}
	if got := w.ViewUnder("", Plan{}).Question.Header; !strings.HasPrefix(got, "psql x") || strings.Contains(got, "hunter") {
		t.Errorf("masked, it is %q", got)
	}
	if got := w.ViewUnder("", Plan{Detail: DetailQuestion}).Question; got.Header+got.Text != "Stuck." {
		t.Errorf("with no context, the channel gets %q and %q", got.Header, got.Text)
	}
}

func TestAgentsLastMessageShowsNoPartOfASecret(t *testing.T) {
	for _, command := range []string{
		"psql " + strings.Repeat("x", 90) + " postgres://app:hunter2hunter2@db/shop",
		"cat > .env <<EOF\nSHOP=hunter2hunter2\nEOF",
	} {
		context := "```sh\n" + command + "\n```"
		w := Wait{Question: Question{Text: Lead(context), Context: context, Permission: true}, CreatedAt: time.Now()}
		if card := w.ViewUnder("", Plan{}).Question.Text; strings.Contains(card, "hunter") {
			t.Fatalf("the card shows %q", card)
		}
		if got := (Agent{}).WithWaits(w, w).ViewUnder(Plan{}).LastMessage; strings.Contains(got, "hunter") || !strings.HasPrefix(got, command[:4]) {
			t.Errorf("the list of agents shows %q", got)
		}
	}
}
