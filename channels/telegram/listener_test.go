package telegram_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/telegram"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func TestAnotherPollerIsNamedInHealthUntilItStops(t *testing.T) {
	f := start(t, nil)
	f.tg.WaitIdle()
	rival := channeltest.Start(t, f.route())
	contains(t, f.Health("phone", false).LastError, "409", "another program is polling this bot")
	rival.Stop()
	f.Health("phone", true)

	// The rival's cards cannot be seen from here, so a message that replies to nothing may be for one of them.
	id, _ := f.ask(bridge.Question{Text: "Which name?"})
	f.Synced(id, "phone")
	f.tg.Advance(time.Minute)
	contains(t, f.replyTo(f.tg.Say(tg.Ada, "orders")).Text, "Which question")
	f.stillOpen(id)
}

func TestWebhookOnTheBotIsNamedInHealth(t *testing.T) {
	f := start(t, nil)
	f.tg.SetWebhook(true)
	contains(t, f.Health("phone", false).LastError, "deleteWebhook")
}

func TestWrongTokenIsNamedInHealth(t *testing.T) {
	f := start(t, channeltest.Settings{"token": "4242:revoked"})
	contains(t, f.Health("phone", false).LastError, "401", "@BotFather")
}

func TestFailedPollsBackOffAndHonorRetryAfter(t *testing.T) {
	f := start(t, nil)
	f.Stop()
	before, started := f.tg.Calls("getUpdates"), time.Now()
	f.tg.Fail("getUpdates", tg.TooManyRequests(1), tg.Restarting(), tg.Restarting(), tg.Restarting(), tg.Fault{Status: http.StatusBadGateway})
	f.Restart(f.route())
	f.tg.WaitCalls("getUpdates", before+6)
	// A second for the 429, then at least half of 40, 80, 160 and 320 ms.
	if took := time.Since(started); took < 1300*time.Millisecond {
		t.Errorf("five failures were followed by only %s of rest", took)
	}
}

func TestPollThatHangsIsMarkedDownAndReplaced(t *testing.T) {
	if telegram.HangNoticedAfter() >= time.Minute {
		t.Errorf("by default a hang goes unnoticed for %s", telegram.HangNoticedAfter())
	}
	f := start(t, nil)
	f.Stop()
	release := f.tg.Hang("getUpdates")
	f.Restart(channeltest.Open(t, telegram.NewQuickOpener(time.Second), f.spec))
	id, card := f.askYesNo("Ship it?")
	contains(t, f.Health("phone", false).LastError, "no response in time")

	f.tg.Tap(tg.Ada, card, "Yes")
	release()
	equal(t, "approved", f.Closed(id).Approved(), true)
	f.Health("phone", true)
}

func TestNothingIsConfirmedOrLostWhileTheStoreIsDown(t *testing.T) {
	f := start(t, nil)
	tapped, card := f.askYesNo("Ship it?")
	shown, other := f.ask(bridge.Question{Text: "What do you see?"})
	f.Synced(shown, "phone")
	f.FailWrites(true)
	tap := f.tg.Tap(tg.Ada, card, "Yes")
	f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &other, Photo: []byte(png + "photo")})
	contains(t, tap.Answer(), "Not saved")
	f.tg.WaitCalls("getUpdates", f.tg.Calls("getUpdates")+2)
	equal(t, "unconfirmed updates", f.tg.Polling().Unconfirmed, 2)

	f.FailWrites(false)
	equal(t, "approved", f.Closed(tapped).Approved(), true)
	equal(t, "images", f.images(shown), "photo")
}

func TestRestartDoesNotRepeatAnUpdateThatWasStoredButNotConfirmed(t *testing.T) {
	f := start(t, nil)
	f.Timeout(10 * time.Minute)
	id, card := f.askYesNo("Ship it?")
	deadline := f.Synced(id, "phone").Deadline
	f.tg.WaitIdle()
	polls := f.tg.Calls("getUpdates")
	release := f.tg.Hang("getUpdates")
	f.tg.Tap(tg.Ada, card, "+10 min")
	f.tg.WaitCalls("getUpdates", polls+1)
	f.Stop()
	release()

	f.Restart(f.route())
	f.tg.Tap(tg.Ada, card, "Yes")
	equal(t, "time added", f.Closed(id).Deadline.Sub(deadline), 10*time.Minute)
}

func TestEverythingGoesThroughTheProxy(t *testing.T) {
	for _, scheme := range channeltest.ProxySchemes() {
		t.Run(scheme, func(t *testing.T) {
			t.Parallel()
			f := &fixture{t: t, tg: tg.Start(t)}
			proxy := channeltest.StartProxy(t, scheme, f.tg.URL)
			f.spec = channeltest.Spec("phone", settings(proxy.ServiceURL, nil))
			f.spec.Proxy = proxy.URL
			f.Service = channeltest.Start(t, f.route())

			id, card := f.ask(bridge.Question{Text: "What do you see?"})
			f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Photo: []byte(png + "photo")})
			equal(t, "images", f.images(id), "photo")
		})
	}
}

func TestNoSecretLeaks(t *testing.T) {
	t.Parallel()
	_, secret, _ := strings.Cut(tg.Token, ":")
	open := func(spec channels.Spec) (bridge.Route, error) { return telegram.NewOpener()(spec) }
	channeltest.NoLeaks(t, open, func(url string) channeltest.Settings { return settings(url, nil) }, secret)
}
