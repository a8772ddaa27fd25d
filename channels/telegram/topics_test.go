package telegram_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func asker(conversation string) bridge.Asker {
	return bridge.Asker{Credential: "key", Conversation: conversation, Client: "claude", Project: "shop"}
}

// agentCard makes an agent, and returns it and the card that /agents brings up.
func (f *fixture) agentCard(chat, topic int64, conversation string) (bridge.Agent, tg.Message) {
	f.t.Helper()
	a, err := f.Node.Node.Roster.Report(f.t.Context(), bridge.Report{Asker: asker(conversation), State: bridge.AgentIdle})
	equal(f.t, "error", err, nil)
	list := f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, Chat: chat, Topic: topic, Text: "/agents"}))
	f.tg.TapData(tg.Ada, list, "agent:"+a.ID)
	return a, f.replyTo(list)
}

func TestAgentsTopicTakesPlainMessagesAndItsCards(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		chat, topic int64
		settings    channeltest.Settings
		enable      func(*tg.Server)
	}{
		"private": {tg.Ada, 0, nil, (*tg.Server).EnablePrivateTopics},
		"forum":   {tg.Forum, tg.Topic, channeltest.Settings{"chat_id": tg.Forum, "thread_id": tg.Topic, "allow": []int64{tg.Ada}}, (*tg.Server).LetManageTopics},
	} {
		t.Run(name, func(t *testing.T) {
			f := start(t, c.settings)
			c.enable(f.tg)
			other, _ := f.agentCard(c.chat, c.topic, "other")
			a, card := f.agentCard(c.chat, c.topic, "a")
			f.tg.Tap(tg.Ada, card, "Open a topic")
			topic := f.tg.WaitText("in this topic").Topic
			equal(t, "topic", f.tg.WaitTopic(a.Name), topic)

			queued := func(sent tg.Message) {
				f.tg.WaitMessage(func(m tg.Message) bool { return m.ReplyTo == sent.ID && strings.Contains(m.Text, "Queued for "+a.Name) })
			}
			f.Restart(f.route())
			sent := f.tg.Send(tg.Post{From: tg.Ada, Chat: c.chat, Topic: topic, Text: "use the other database"})
			queued(sent)
			added := f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &sent, Text: "the one on staging"})
			queued(added)
			for id, want := range map[string]int{a.ID: 2, other.ID: 0} {
				got, err := f.Node.Node.Roster.Messages(t.Context(), id)
				equal(t, "error", err, nil)
				equal(t, "messages", len(got), want)
			}
			notified := func(conversation, text string) int64 {
				_, err := f.Notify(t.Context(), asker(conversation), "", text)
				equal(t, "error", err, nil)
				return f.tg.WaitText(text).Topic
			}
			equal(t, "topic of its card", notified("a", "Tests pass"), topic)
			equal(t, "topic of another's", notified("other", "Docs are done"), c.topic)

			f.tg.Tap(tg.Ada, card, "Rename")
			f.tg.Reply(tg.Ada, f.tg.WaitText("new name"), "billing")
			equal(t, "renamed topic", f.tg.WaitTopic("billing"), topic)

			f.tg.DeleteTopic(c.chat, topic)
			equal(t, "topic once its own is deleted", notified("a", "Still here"), c.topic)
			f.tg.Tap(tg.Ada, card, "Open a topic")
			equal(t, "a new topic", f.tg.WaitTopic("billing") != topic, true)
		})
	}
}

func TestTopicIsOfferedOnlyWhereTheChatHasThem(t *testing.T) {
	f := start(t, nil)
	_, card := f.agentCard(tg.Ada, 0, "a")
	equal(t, "offered", slices.Contains(card.Buttons(), "Open a topic"), false)
}

func TestBotThatMayNotMakeATopicNamesTheFix(t *testing.T) {
	f := start(t, inGroup(tg.Forum))
	_, card := f.agentCard(tg.Forum, 0, "a")
	f.tg.Tap(tg.Ada, card, "Open a topic")
	f.tg.WaitText("not opened", "admin who may manage topics")
}

func TestMenuOffersTheCommands(t *testing.T) {
	equal(t, "menu", strings.Join(start(t, nil).tg.WaitMenu(), " "), "agents pending history away help")
}
