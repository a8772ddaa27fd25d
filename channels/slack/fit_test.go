package slack

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestAnyWaitMakesACardThatSlackTakesInEachForm(t *testing.T) {
	t.Parallel()
	r := newRig(t, nil)
	channel := r.route().Channel
	channeltest.Check(t, 20, func(t *rapid.T) {
		open, answered := channeltest.Waits(t)
		f := rapid.SampledFrom([]form{rich, rich, short, textOnly}).Draw(t, "form")
		r.slack.Fail("chat.postMessage", slices.Repeat([]slacktest.Fault{{Code: "invalid_blocks"}}, int(f))...)
		earlier := len(r.slack.Messages())
		var receipt bridge.Receipt
		for _, w := range []bridge.Wait{open, answered} {
			var err error
			if receipt, err = channel.Sync(t.Context(), w.View(""), receipt); err != nil || len(r.slack.Refusals())+len(unasked(r.slack.Pings())) > 0 {
				t.Fatalf("a %s card: error %v, refusals %q, pings %q", w.Status, err, r.slack.Refusals(), r.slack.Pings())
			}
			sent := r.slack.Messages()[earlier:]
			channeltest.MarksCuts(t, w, sent[0].Body())
			boxes, _ := sent[0].Checkboxes()
			switch controls := len(sent[0].Buttons()) + len(boxes); {
			case receipt.Partial != (len(sent) == 2):
				t.Fatalf("%d messages for a card whose Partial is %t", len(sent), receipt.Partial)
			case w.Open() && f != textOnly && controls <= len(w.Question.Choices()), !w.Open() && controls > 0:
				t.Fatalf("a %s card of %d choices has %d controls", w.Status, len(w.Question.Choices()), controls)
			}
		}
	})
}
