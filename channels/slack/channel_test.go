package slack

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestCardSettlesWhenAnsweredElsewhere(t *testing.T) {
	for name, overrides := range map[string]keys{"channel": nil, "direct": direct()} {
		t.Run(name, func(t *testing.T) {
			r := start(t, overrides)
			id, _ := r.ask(yesNo("Ship it?"))
			r.answerInConsole(id, "not today")
			card := r.card(id)
			shows(t, card, "Ship it?", "Answered by Olga via console", "saved", "not today")
			same(t, "buttons", card.Buttons())
			r.Collect(id)
			shows(t, r.card(id), "received by the agent")
			equal(t, "messages", len(r.slack.Messages()), 1)
		})
	}
}

func TestAnswerDuringPostRemovesButtons(t *testing.T) {
	r := start(t, nil)
	release := r.slack.Hang("chat.postMessage")
	id := r.Post(yesNo("Ship it?"))
	r.slack.WaitCalls("chat.postMessage", 1)
	r.answerInConsole(id, "no")
	release()
	same(t, "buttons", r.card(id).Buttons())
}

func TestNotificationIsPostedButAWaitThatClosedFirstIsNot(t *testing.T) {
	r := start(t, nil)
	r.stop()
	closed := r.Post(yesNo("Ship it?"))
	r.answerInConsole(closed, "no")
	id, err := r.Notify(t.Context(), bridge.Asker{Project: "shop"}, "Build", "All green")
	equal(t, "error", err, nil)
	r.Restart(r.route())

	card := r.card(id)
	shows(t, card, "Build", "All green")
	same(t, "buttons", card.Buttons())
	equal(t, "the closed wait", r.Synced(closed, team).DeliveryState(team), bridge.DeliverySkipped)
	equal(t, "messages", len(r.slack.Messages()), 1)
}

func TestRefusedBlocksGiveWayToACardThatStillAnswers(t *testing.T) {
	r := start(t, nil)
	q := bridge.Question{Text: "Which?", Context: strings.Repeat("a & b ", 800), Options: []string{"red", "blue"}}
	tooLong := slacktest.Fault{Code: "msg_blocks_too_long"}

	r.slack.Fail("chat.postMessage", tooLong)
	id, card := r.ask(q)
	r.slack.WaitMessage(func(m slacktest.Message) bool { return m.Thread == card.TS && len(m.Files) == 1 })
	r.slack.Tap(ann, card, "blue")
	same(t, "tapped", r.Closed(id).Answer.Selected, "blue")

	r.slack.Fail("chat.postMessage", tooLong, tooLong)
	id, card = r.ask(q)
	shows(t, card, "red", "blue", "Reply in this thread")
	r.slack.Reply(ann, card, "red")
	same(t, "typed", r.Closed(id).Answer.Selected, "red")
	shows(t, r.card(id), "Answered")
	same(t, "refused calls", r.slack.Refusals())
}

func TestCardLosesItsButtonsEvenIfItsUpdateIsRefused(t *testing.T) {
	r := start(t, nil)
	id, _ := r.ask(yesNo("Ship it?"))
	r.slack.Fail("chat.update", slacktest.Fault{Code: "invalid_blocks"}, slacktest.Fault{Code: "invalid_blocks"})
	r.answerInConsole(id, "no")
	shows(t, r.card(id), "Answered")
	same(t, "buttons", r.card(id).Buttons())
}

func TestDeletedCardIsPostedAgainOnlyWhileOpen(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Delete(card)
	_, err := r.Extend(t.Context(), id, time.Minute, bridge.Actor{})
	equal(t, "error", err, nil)
	card = r.card(id)
	same(t, "buttons", card.Buttons(), "Yes", "No", "Reply…")

	r.slack.Delete(card)
	r.answerInConsole(id, "no")
	equal(t, "delivery error", r.Synced(id, team).Deliveries[team].Error, "")
	equal(t, "messages", len(r.slack.Messages()), 0)
}

func TestFailedAttachmentIsRetriedWithNoSecondCard(t *testing.T) {
	r := start(t, nil)
	r.slack.Fail("files.completeUploadExternal", slacktest.Fault{Status: http.StatusInternalServerError})
	r.ask(bridge.Question{Text: "Read this", Context: strings.Repeat("word ", 3000)})
	equal(t, "posts", r.slack.Calls("chat.postMessage"), 1)
	equal(t, "the card and its file", len(r.slack.Messages()), 2)
}

func TestFailureSaysWhetherAndWhenToTryAgain(t *testing.T) {
	for name, test := range map[string]struct {
		overrides keys
		faults    []slacktest.Fault
		says      string
		permanent bool
		pause     time.Duration
	}{
		"not invited":        {overrides: keys{"channel": slacktest.UninvitedChannel}, says: "/invite", permanent: true},
		"archived":           {overrides: keys{"channel": slacktest.ArchivedChannel}, says: "unarchive", permanent: true},
		"no such channel":    {overrides: keys{"channel": "C99"}, says: "check the id", permanent: true},
		"wrong token":        {overrides: keys{"bot_token": "xoxb-wrong"}, says: "copy bot_token again", permanent: true},
		"429":                {faults: []slacktest.Fault{{Status: 429, RetryAfter: 7 * time.Second}}, says: "rate limit", pause: 7 * time.Second},
		"429 with no header": {faults: []slacktest.Fault{{Status: 429}}, says: "rate limit", pause: defaultPause},
		"500":                {faults: []slacktest.Fault{{Status: 500}}, says: "500"},
		"Slack's own fault":  {faults: []slacktest.Fault{{Code: "internal_error"}}, says: "internal_error"},
		"not ok, no code":    {faults: []slacktest.Fault{{}}, says: "neither a result"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.overrides)
			r.slack.Fail("chat.postMessage", test.faults...)
			receipt, err := r.route().Channel.Sync(t.Context(), bridge.Wait{ID: "w", Status: bridge.Pending, Question: yesNo("Ship it?")}.View(""), bridge.Receipt{})
			if err == nil || !strings.Contains(err.Error(), test.says) || !receipt.Empty() {
				t.Fatalf("got %v and %+v, want an error with %q and no receipt", err, receipt, test.says)
			}
			_, isPermanent := errors.AsType[*bridge.PermanentError](err)
			equal(t, "permanent", isPermanent, test.permanent)
			var pause time.Duration
			if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
				pause = throttled.After
			}
			equal(t, "pause", pause, test.pause)
		})
	}
}

func TestMissingScopeIsNamed(t *testing.T) {
	r := newRig(t, nil)
	r.slack.Grant("chat:write")
	r.run().ask(bridge.Question{Text: "Read this", Context: strings.Repeat("word ", 3000)})
	if got := r.Health(team, false).LastError; !strings.Contains(got, "the scope files:write") {
		t.Errorf("health says %q", got)
	}
}

func TestInvitingTheBotSendsTheCardsThatFailed(t *testing.T) {
	r := start(t, nil)
	r.slack.Fail("chat.postMessage", slacktest.Fault{Code: "not_in_channel"})
	id := r.Post(yesNo("Ship it?"))
	equal(t, "delivery", r.Synced(id, team).DeliveryState(team), bridge.DeliveryFailed)
	r.slack.Post(slacktest.Message{Channel: slacktest.Channel, User: slacktest.BotUser, Text: "joined"}, "channel_join")
	r.slack.WaitText("Ship it?")
}

func TestDefaultPaceStaysWithinSlacksRate(t *testing.T) {
	t.Parallel()
	r := start(t, keys{"messages_per_minute": nil})
	r.slack.LimitRates(burst + 1)
	for i := range burst + 3 {
		r.Post(yesNo(fmt.Sprint("Question ", i)))
	}
	r.slack.WaitText(fmt.Sprint("Question ", burst+2))
	same(t, "refused calls", r.slack.Refusals())
}

func TestRoutesOfOneBotShareItsRateForEdits(t *testing.T) {
	r := newRig(t, nil)
	open, throttled := newOpener(r.timing), 0
	for i := range burst + 1 {
		// At this pace no turn comes back while the test runs.
		person := fmt.Sprint("U1", i)
		c := channeltest.Open(t, open, channeltest.Spec(person, validKeys(r.slack.URL(), keys{"channel": person, "allow": nil, "messages_per_minute": 1}))).Channel
		w := bridge.Wait{ID: "wait_1", Status: bridge.Pending, Question: yesNo("Ship it?")}
		receipt, err := c.Sync(t.Context(), w.View(""), bridge.Receipt{})
		equal(t, "error of a post", err, nil)
		w.Status = bridge.Expired
		if _, err := c.Sync(t.Context(), w.View(""), receipt); err != nil {
			throttled++
		}
	}
	equal(t, "edits held back", throttled, 1)
}

func TestProxyCarriesSendsDownloadsAndTheSocket(t *testing.T) {
	for _, scheme := range channeltest.ProxySchemes() {
		t.Run(scheme, func(t *testing.T) {
			r := newRig(t, nil)
			proxy := channeltest.StartProxy(t, scheme, strings.TrimSuffix(r.slack.URL(), "/api/"))
			r.spec = channeltest.Spec(team, validKeys(proxy.ServiceURL+"/api/", nil))
			r.spec.Proxy = proxy.URL
			id, card := r.run().ask(bridge.Question{Text: "Read this", Context: strings.Repeat("word ", 3000)})
			r.slack.WaitSocket()
			r.slack.Reply(ann, card, "see", png("a.png"))
			equal(t, "images", len(r.Closed(id).Answer.Attachments), 1)
			equal(t, "the card and its file", len(r.slack.Messages()), 2)
		})
	}
}
