package slack

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

const openSocket = "apps.connections.open"

// reports waits until the channel's health is as given, with text in its last error.
func (r *fixture) reports(healthy bool, text string) {
	r.t.Helper()
	r.Until("health to say "+text, func() bool {
		all, err := r.Channels(r.t.Context())
		return err == nil && (all[0].State != delivery.ChannelFailing) == healthy && strings.Contains(all[0].LastError, text)
	})
	if strings.Contains(r.Logs(), slacktest.Ticket) {
		r.t.Errorf("the socket's URL is in the log:\n%s", r.Logs())
	}
}

func TestSilentSocketIsMarkedDownAndReplaced(t *testing.T) {
	t.Parallel()
	if worst := defaultTiming().silence + time.Minute/dialRate + callTimeout; worst > time.Minute {
		t.Errorf("a silent socket may last %s", worst)
	}
	r := newRig(t, nil)
	r.timing.silence = time.Second
	id, card := r.run().ask(whatNow())
	r.slack.WaitSocket()
	release := r.slack.Hang(openSocket)
	r.slack.Silence()
	r.slack.Reply(ann, card, "unheard")

	r.reports(false, "stopped answering")
	release()
	r.reports(true, "stopped answering")
	equal(t, "text", r.Closed(id).Answer.Text, "unheard")
}

func TestDroppedSocketIsReplaced(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Drop()
	r.slack.Tap(ann, card, "Yes")
	equal(t, "approved", r.Closed(id).Approved(), true)
	r.reports(true, "the socket closed")
}

func TestRefreshLeavesNoGapForATapToFallIn(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	release := r.slack.Hang(openSocket)
	r.slack.Disconnect("warning")
	r.slack.WaitCalls(openSocket, 2)
	r.slack.Tap(ann, card, "Yes")
	equal(t, "approved", r.Closed(id).Approved(), true)

	release()
	r.slack.WaitSocket()
	r.slack.Send("slash_commands", `{}`)
	equal(t, "last error", r.Health(team, true).LastError, "")
}

func TestHealthNamesWhyNoAnswerCanArrive(t *testing.T) {
	t.Run("wrong app token", func(t *testing.T) {
		newRig(t, keys{"app_token": "xapp-wrong"}).run().reports(false, "copy app_token again")
	})
	t.Run("wrong bot token, before any question", func(t *testing.T) {
		newRig(t, keys{"bot_token": "xoxb-wrong"}).run().reports(false, "copy bot_token again")
	})
	t.Run("Socket Mode turned off", func(t *testing.T) {
		r := start(t, nil)
		r.slack.Hang(openSocket)
		r.slack.Disconnect("link_disabled")
		r.reports(false, "Socket Mode is off")
	})
	t.Run("another installation on the app", func(t *testing.T) {
		r := start(t, nil)
		second := &fixture{t: t, Service: channeltest.Start(t, r.route())}
		second.reports(true, "its own Slack app")
	})
}

func TestConnectingHonorsRetryAfter(t *testing.T) {
	t.Parallel()
	r, began := newRig(t, nil), time.Now()
	r.slack.Fail(openSocket, slacktest.Fault{Status: http.StatusTooManyRequests, RetryAfter: time.Second})
	r.run().slack.WaitSocket()
	if took := time.Since(began); took < time.Second {
		t.Errorf("connected after %s", took)
	}
}

func TestFailedConnectionsArePaced(t *testing.T) {
	t.Parallel()
	r, began := newRig(t, keys{"app_token": "xapp-wrong"}), time.Now()
	r.run().slack.WaitCalls(openSocket, dialBurst+1)
	if took := time.Since(began); took < time.Minute/dialRate {
		t.Errorf("%d tries took %s", dialBurst+1, took)
	}
}

func TestEveryEnvelopeIsAcknowledged(t *testing.T) {
	r := start(t, nil)
	for _, envelope := range [][2]string{
		{"novel", `{}`},
		{"events_api", `{"event": {"type": "novel", "user": {"id": "U01"}}}`},
		{"interactive", `[]`},
		{"interactive", `{"type": "view_submission"}`},
		{"interactive", `{"type": "block_actions", "actions": [{"block_id": "x", "action_id": "y"}]}`},
	} {
		r.slack.Send(envelope[0], envelope[1])
	}
	_, sockets := r.slack.Sockets()
	equal(t, "sockets", sockets, 1)
}
