package slack

import (
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func (r *fixture) told(user string, fragments ...string) {
	r.t.Helper()
	r.slack.WaitEphemeralMatch(user, func(m slacktest.Message) bool { return m.Has(fragments...) })
}

func TestDeletedYesNoLongerCounts(t *testing.T) {
	t.Parallel()
	for name, duringGap := range map[string]bool{"while listening": false, "during a gap": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := start(t, nil)
			people := map[string]string{"ann": ann, "bob": bob}
			r.Require(2, people)
			id, card := r.ask(yesNo("Ship it?"))
			kept, keptCard := r.ask(yesNo("Run the tests?"))
			yes := r.slack.Reply(ann, card, "yes")
			r.slack.Reply(bob, keptCard, "yes")
			r.told(ann, "counted: 1 of 2 (ann)")
			r.told(bob, "counted: 1 of 2 (bob)")
			if duringGap {
				r.stop()
			}
			r.slack.Delete(yes)
			if duringGap {
				r.Restart(r.route())
				r.Require(2, people)
			}
			r.told(ann, "was deleted", "Ship it?")
			r.slack.Reply(bob, card, "yes")
			votes := r.Wait(id, func(w bridge.Wait) bool { return len(w.Quorum.Votes) > 0 }).Quorum.Voters()
			same(t, "voters", votes, "bob")
			r.slack.Reply(ann, keptCard, "yes")
			equal(t, "approved with the yes that was not deleted", r.Closed(kept).Approved(), true)
		})
	}
}

func TestLongTextIsSentThoughTheListenerNeverCatchesUp(t *testing.T) {
	t.Parallel()
	r := start(t, direct())
	id, card := r.ask(whatNow())
	r.stop()
	defer r.slack.Hang("conversations.replies")()
	r.timing.Quiet = 10 * time.Millisecond
	r.Restart(r.route())
	r.slack.WaitSocket()

	long := strings.Repeat("x", splitAt/2)
	r.slack.Reply(ann, card, long)
	equal(t, "the text arrived", r.Closed(id).Answer.Text == long, true)
	r.told(ann, "is saved", "could not check for more")
}
