package slack

import (
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestPermissionShowsTheExactCommand(t *testing.T) {
	const command = "printf '*a* &amp; <!here> \\_' <<EOF\n\t[x](y)  `z`\nEOF"
	r := start(t, nil)
	id, card := r.ask(channeltest.Permission(command))
	shows(t, card, command)
	if got := fmt.Sprint(card.ButtonStyles()); got != "map[Allow:primary Deny:danger]" {
		t.Errorf("styles = %s", got)
	}
	same(t, "buttons", card.Buttons(), "Allow", "Deny", "Reply…")
	r.slack.Tap(ann, card, "Allow")
	equal(t, "approved", r.Closed(id).Approved(), true)
}

func TestCutCommandCannotBeAllowed(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(channeltest.Permission(channeltest.LongCommand()))
	same(t, "buttons", card.Buttons(), "Deny", "Reply…")
	shows(t, card, "read and allow it in the askbridge console")

	r.slack.Tap(bob, card, "Reply")
	equal(t, "dialog refuses", strings.Contains(r.slack.Submit(r.slack.WaitDialog(bob), "yes").Error, "does not show all"), true)
	r.stillOpen(id)
	r.slack.Tap(ann, card, "Deny")
	equal(t, "answer", r.Closed(id).Chosen(), "no")
}

func TestTypedYesThatIsNotTheLastIsToldSo(t *testing.T) {
	r := start(t, keys{"allow": []string{ann, bob, stranger}})
	r.Require(3, map[string]string{"ann": ann, "bob": bob, "sam": stranger})
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Reply(ann, card, "yes")
	r.slack.WaitEphemeral(ann, "counted: 1 of 3")
	r.slack.Tap(bob, r.card(id), "Reply")
	equal(t, "dialog error", r.slack.Submit(r.slack.WaitDialog(bob), "yes").Error, "")
	r.slack.WaitEphemeral(bob, "counted: 2 of 3 (ann, bob)")
}

// remind restarts a fixture with reminders, and returns a new wait's id and its last reminder.
func (r *fixture) remind(n int) (string, slacktest.Message) {
	r.stop()
	r.Restart(channeltest.Reminding(r.route(), n))
	r.slack.WaitSocket()
	w := r.Reminded(r.Post(yesNo("Ship it?")), team, n)
	at := readReceipt(w.Deliveries[team].Reminders[n-1]).At
	return w.ID, r.slack.WaitMessage(func(m slacktest.Message) bool { return m.TS == at.TS })
}

func TestRemindersAnswerAndSettleOnceAtASlowPace(t *testing.T) {
	r := start(t, keys{"messages_per_minute": 600})
	id, reminder := r.remind(4)
	shows(t, reminder, "🔔 Reminder", "Ship it?")
	r.slack.Tap(ann, reminder, "Yes")
	r.Synced(r.Closed(id).ID, team)
	r.Stop()
	equal(t, "cards", len(r.slack.Messages()), 5)
	for _, m := range r.slack.Messages() {
		shows(t, m, "Answered by")
		equal(t, "edits", m.Edits, 1)
	}
}

func TestReplyToAReminderIsCaughtUpOn(t *testing.T) {
	r := start(t, nil)
	id, reminder := r.remind(1)
	r.stop()
	r.slack.Reply(ann, reminder, "No.")
	r.Restart(r.route())
	equal(t, "answer", r.Closed(id).Message(), "No.")
}

func TestWithheldTextNeverReachesSlack(t *testing.T) {
	channeltest.Withholds(t, func(t *testing.T) channeltest.Fake {
		r := newRig(t, nil)
		r.spec.PublicURL = "https://askbridge.example"
		var twin slacktest.Message
		return channeltest.Fake{Route: r.route(), Seen: func(_ *channeltest.Service, w bridge.Wait) (seen string) {
			r.slack.WaitSocket()
			switch w.Status {
			case bridge.Pending:
				card := r.slack.Messages()[0]
				twin = r.slack.Post(card, "")
				r.slack.Tap(ann, card, "Reply")
				seen = r.slack.WaitDialog(ann).Body()
			case bridge.Answered:
				r.slack.Tap(ann, twin, "Reply")
				r.slack.WaitMessage(func(m slacktest.Message) bool { return m.TS == twin.TS && m.Edits > 0 })
			}
			for _, m := range append(r.slack.Messages(), r.slack.Ephemerals(ann)...) {
				seen += fmt.Sprintf("%s %s\n", m.Text, m.Blocks)
				equal(t, "files", len(m.Files), 0)
			}
			return seen
		}}
	})
}
