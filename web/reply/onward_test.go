package reply

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/telegram"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook"
)

// serveChannels gives the fixture one channel of each sort. None of them runs.
func (f *fixture) serveChannels() {
	const nowhere = "http://127.0.0.1:1/"
	chat := func(name string, id int64) bridge.Route {
		return channeltest.Open(f.t, telegram.NewOpener(), channeltest.Spec(name, channeltest.Settings{
			"token": telegramtest.Token, "api_url": nowhere, "chat_id": id, "allow": []int64{telegramtest.Ada},
		}))
	}
	f.SetRoutes([]bridge.Route{
		channeltest.Open(f.t, bark.Open, channeltest.Spec("iphone", channeltest.Settings{"url": nowhere + "key"})),
		channeltest.Open(f.t, webhook.Open, channeltest.Spec("ops", channeltest.Settings{"url": nowhere})),
		channeltest.Open(f.t, webhook.Open, channeltest.Spec("android", channeltest.Settings{"url": nowhere + "topic", "format": "ntfy"})),
		chat("private", telegramtest.Ada), chat("group", telegramtest.Group),
	})
}

func (f *fixture) change(id string, t bridge.Transition) {
	f.t.Helper()
	_, err := f.Records.Update(f.t.Context(), id, t)
	must(f.t, err)
}

// askOn asks q, and records that the channels have shown it.
func (f *fixture) askOn(q bridge.Question, channels ...string) (id, link string) {
	id, link = f.ask(q)
	for _, channel := range channels {
		f.change(id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			return w.Synced(channel, bridge.Attempt{Cards: []bridge.Receipt{{Refs: []string{id}}}}, now), nil
		})
	}
	return id, link
}

// linksOn returns the links that a page offers to other waits.
func (f *fixture) linksOn(link string) (links []string) {
	for _, match := range regexp.MustCompile(`href="([^"]+)#next"`).FindAllStringSubmatch(f.get(link).has(200).content(), -1) {
		links = append(links, f.url+"/r/"+match[1])
	}
	return links
}

func TestWayOnGivesNoRightThatTheChannelLacks(t *testing.T) {
	f := start(t)
	f.serveChannels()
	all := []string{"iphone", "ops", "android", "private", "group"}
	id, _ := f.askOn(migration(), all...)
	other, _ := f.askOn(retries(), all...)
	f.ask(backoff()) // No channel has had its turn at this one.

	for from, to := range map[bridge.Link]*bridge.Link{
		{Channel: "iphone"}:                 {Channel: "iphone"},
		{Channel: "iphone", ReadOnly: true}: {Channel: "iphone", ReadOnly: true},
		{Channel: "private"}:                {Channel: "private"},
		{Channel: "group", ReadOnly: true}:  {Channel: "group", ReadOnly: true},
		// This link dates from when the channel was a private chat.
		{Channel: "group"}:   {Channel: "group", ReadOnly: true},
		{Channel: "ops"}:     nil,
		{Channel: "android"}: nil,
		{Channel: "removed"}: nil,
	} {
		var want []string
		if to != nil {
			to.From = id
			want = []string{f.link(other, *to)}
		}
		if got := f.linksOn(f.link(id, from)); !slices.Equal(got, want) {
			t.Errorf("%+v leads to %q, not %q", from, got, want)
		}
	}
}

func TestChainOfLinksEndsWithItsFirstWait(t *testing.T) {
	f := start(t)
	f.serveChannels()
	first, link := f.askOn(migration(), "iphone")
	second, _ := f.askOn(retries(), "iphone")
	f.askOn(regions(), "iphone")
	toSecond := f.linksOn(link)[0]
	toThird := f.linksOn(toSecond)[1]
	if len(f.linksOn(toThird)) != 2 {
		t.Error("a link that a page offered does not lead on")
	}

	f.change(first, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		return w.Accept(bridge.Answer{Text: "no"}, bridge.Actor{}, now.Add(-11*time.Minute))
	})
	if links := append(f.linksOn(toSecond), f.linksOn(toThird)...); len(links) > 0 {
		t.Errorf("an old link still leads to %q", links)
	}
	f.get(toSecond).has(200, "<form")
	bare := strings.TrimSuffix(toThird, "."+first)
	for _, altered := range []string{bare, bare + ".", bare + "." + second} {
		f.get(altered).has(404)
	}
}

func TestWayOnEndsSoonAfterTheWait(t *testing.T) {
	f := start(t)
	f.serveChannels()
	id, link := f.askOn(migration(), "iphone")
	f.askOn(retries(), "iphone")
	f.answerInChat(id, bridge.Answer{Text: "no"})
	if len(f.linksOn(link)) != 1 {
		t.Error("a wait that has just closed does not lead on")
	}

	old, link := f.askOn(regions(), "iphone")
	f.change(old, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
		return w.Accept(bridge.Answer{Text: "none"}, bridge.Actor{}, now.Add(-11*time.Minute))
	})
	f.get(link).has(200, "Already answered").lacks("#next", "charge()")

	notification, err := f.Notify(t.Context(), shop(), "Done", "All green.")
	must(t, err)
	f.get(f.link(notification, bridge.Link{Channel: "iphone", ReadOnly: true})).has(200).lacks("#next")
}

func TestTwoAgentsOfOneKindAreToldApart(t *testing.T) {
	f := start(t)
	f.serveChannels()
	var link string
	for i, name := range []string{"codex-heron", "codex-otter"} {
		var id string
		id, link = f.askOn(bridge.Question{Text: "Ship part " + strconv.Itoa(i)}, "iphone")
		f.change(id, func(w bridge.Wait, now time.Time) (bridge.Wait, error) {
			w.Agent.Name = name
			return w.Extend(time.Minute, now)
		})
	}
	f.get(link).has(200, "Claude Code · codex-otter on ada-laptop", "Claude Code · codex-heron")
}
