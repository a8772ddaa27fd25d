package telegram_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/chat/chattest"
	"github.com/askbridge/askbridge/channels/telegram"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/transcribe"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
)

func TestReplyToAMessageElsewhereIsNotTakenForABareOne(t *testing.T) {
	f := start(t, nil)
	id, _ := f.ask(bridge.Question{Text: "Which table shall I drop?"})
	f.Synced(id, "phone")
	f.tg.Advance(time.Minute)
	sent := f.tg.Send(tg.Post{From: tg.Ada, Quoting: &tg.Message{Chat: tg.Group, ID: 1}, Text: "yes"})
	contains(t, f.replyTo(sent).Text, "Which question")
	f.stillOpen(id)
}

func TestAnotherBotsCardIsNeverEdited(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	w, _ := f.Get(t.Context(), id)
	theirs := bridge.Receipt{
		Refs: []string{fmt.Sprintf("99:%d:%d", card.Chat, card.ID)}, State: fmt.Appendf(nil, `{"card": {"chat": %d, "message": %d}}`, card.Chat, card.ID),
	}
	w.Question.Text = "From the old bot?"
	_, err := f.route().Channel.Sync(t.Context(), w.View(""), theirs)
	equal(t, "error", err, nil)
	equal(t, "the card of this number was reused", f.tg.WaitText("From the old bot?").ID == card.ID, false)
}

func TestWhichLosesItsButtonsOnceOneIsTaken(t *testing.T) {
	f := start(t, nil)
	first, _ := f.askYesNo("Ship it?")
	second, _ := f.ask(bridge.Question{Text: "Which name?"})
	which := f.replyTo(f.tg.Say(tg.Ada, "call it orders"))
	f.stillOpen(second)

	contains(t, f.tg.Tap(tg.Ada, which, "Which name?").Answer(), "Saved")
	equal(t, "answer", f.Closed(second).Answer.Text, "call it orders")
	f.tg.WaitMessage(func(m tg.Message) bool { return m.ID == which.ID && len(m.Buttons()) == 0 })
	f.stillOpen(first)
}

func TestWhatMakesNoAnswerGetsAReplyThatSaysSo(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	for _, post := range []tg.Post{{Fields: tg.Sticker("👍")}, {Video: []byte{}, Text: "yes"}, {Document: &tg.File{Name: "a.pdf", Type: "application/pdf"}}} {
		post.From, post.ReplyTo = tg.Ada, &card
		contains(t, f.replyTo(f.tg.Send(post)).Text, "could not pass on")
	}
	f.stillOpen(id)
}

func TestCommandThatIsForwardedOrForAnotherBotIsNotRun(t *testing.T) {
	f := start(t, nil)
	id, _ := f.askYesNo("Ship it?")
	f.tg.Say(tg.Ada, "/pending@another_bot")
	forwarded := f.tg.Send(tg.Post{From: tg.Ada, Text: "/away on", Fields: tg.Forwarded(tg.Eve)})
	contains(t, f.replyTo(forwarded).Text, "Which question")
	f.stillOpen(id)
	equal(t, "messages", len(f.tg.Messages()), 2)
}

func TestStrangerLearnsTheirIdsAndNothingOfTheWaits(t *testing.T) {
	f := start(t, nil)
	f.askYesNo("Ship it?")
	equal(t, "reply", f.replyTo(f.tg.Say(tg.Eve, "/pending")).Text, "This chat is not set up. Its settings would be:\n\nchat_id = 1666\nallow = [1666]")
}

func TestStartDeliversWhatABlockedBotCouldNot(t *testing.T) {
	f := start(t, nil)
	f.tg.Forbid(tg.Ada, "bot was blocked by the user")
	id := f.Post(bridge.Question{Text: "Ship it?"})
	equal(t, "delivery", f.Synced(id, "phone").DeliveryState("phone"), bridge.DeliveryFailed)
	contains(t, f.Health("phone", false).LastError, "unblock the bot")

	f.tg.Say(tg.Ada, "/start")
	f.tg.WaitText("Ship it?")
	f.Health("phone", true)
}

func TestTalkInATopicAnswersNothingButAReplyDoes(t *testing.T) {
	overrides := inGroup(tg.Forum)
	overrides["thread_id"] = tg.Topic
	f := start(t, overrides)
	f.tg.HearAll()
	id, card := f.askYesNo("Ship it?")
	equal(t, "topic", card.Topic, tg.Topic)

	talk := f.tg.Send(tg.Post{From: tg.Ada, Chat: tg.Forum, Topic: tg.Topic, Text: "yes"})
	f.tg.Reply(tg.Eve, talk, "yes")
	f.stillOpen(id)
	equal(t, "refusals", len(f.Refusals()), 0)

	equal(t, "topic of a reply", f.replyTo(f.tg.Send(tg.Post{From: tg.Bob, ReplyTo: &card, Fields: tg.Sticker("👍")})).Topic, tg.Topic)
	f.tg.Reply(tg.Bob, card, "no")
	equal(t, "answered by", f.Closed(id).ClosedBy.By, "Bob")
	equal(t, "messages", len(f.tg.Messages()), 2)
}

func TestGeneralTopicIsAddressedByNamingNone(t *testing.T) {
	overrides := inGroup(tg.Forum)
	overrides["thread_id"] = 1
	_, card := start(t, overrides).askYesNo("Ship it?")
	equal(t, "topic", card.Topic, 0)
}

func TestCardsFollowAGroupThatBecomesASupergroup(t *testing.T) {
	const supergroup = -1004001
	f := start(t, inGroup(tg.Group))
	id, _ := f.askYesNo("Ship it?")
	f.tg.Upgrade(tg.Group, supergroup)
	f.tg.WaitIdle()

	// The config still has the old id.
	f.Restart(f.route())
	contains(t, f.replyTo(f.tg.Send(tg.Post{From: tg.Bob, Chat: supergroup, Text: "/pending"})).Text, "Ship it?")
	if _, err := f.Freeze(t.Context(), id, bridge.Actor{}); err != nil {
		t.Fatal(err)
	}
	card := f.tg.WaitText("frozen")
	equal(t, "chat", card.Chat, supergroup)
	f.tg.Tap(tg.Bob, card, "Yes")
	equal(t, "approved", f.Closed(id).Approved(), true)
}

func TestSenderFollowsAnUpgradeThatItsListenerNeverHeardOf(t *testing.T) {
	fake, channel := direct(t, inGroup(tg.Group))
	fake.Upgrade(tg.Group, -1004001)
	_, err := channel.Sync(t.Context(), pending(bridge.Question{Text: "Ship it?"}).View(""), bridge.Receipt{})
	equal(t, "error", err, nil)
	equal(t, "chat", fake.WaitText("Ship it?").Chat, -1004001)
}

func TestRoutesOnOneTokenShareOnePollerAndKeepTheirOwnAllowLists(t *testing.T) {
	t.Parallel()
	fake, open := tg.Start(t), telegram.NewOpener()
	phone := channeltest.Open(t, open, channeltest.Spec("phone", settings(fake.URL, nil)))
	team := channeltest.Open(t, open, channeltest.Spec("team", settings(fake.URL, channeltest.Settings{"chat_id": tg.Group, "allow": []int64{tg.Bob}})))
	equal(t, "listener", team.Listener, phone.Listener)
	equal(t, "its name", team.Listener.Name(), "telegram:4242")

	s := channeltest.Start(t, phone, team)
	id := s.Post(bridge.Question{Text: "Ship it?", YesNo: true})
	card := fake.WaitMessage(func(m tg.Message) bool { return m.Chat == tg.Group })
	fake.WaitMessage(func(m tg.Message) bool { return m.Chat == tg.Ada })
	contains(t, fake.Tap(tg.Ada, card, "Yes").Answer(), "may not answer")
	fake.Tap(tg.Bob, card, "No")
	equal(t, "via", s.Closed(id).ClosedBy.Via, "team")
	fake.WaitMessages(2, func(m tg.Message) bool { return len(m.Buttons()) == 0 })
	equal(t, "conflicts", fake.Polling().Conflicts, 0)
}

func TestPasteThatIsSplitAtBreaksKeepsItsLinesAndItsBlockOfCode(t *testing.T) {
	f := start(t, nil)
	var lines []string
	for i := range 700 {
		lines = append(lines, fmt.Sprint("line number ", i))
	}
	log := strings.Join(lines, "\n")
	for i, text := range []string{log, "```\n" + log + "\n```"} {
		id, card := f.ask(bridge.Question{Text: fmt.Sprint("What does it say, ", i)})
		f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Text: text, SplitAtBreaks: true})
		equal(t, "the whole text arrived", f.Closed(id).Answer.Text == text, true)
	}
}

func TestWhichButtonOfTheFirstReleaseStillGivesTheMessageThatItQuotes(t *testing.T) {
	f := start(t, nil)
	said := f.tg.Say(tg.Ada, "call it orders")
	which := f.replyTo(said)
	id, _ := f.ask(bridge.Question{Text: "Which name?"})
	contains(t, f.tg.TapData(tg.Ada, which, "a:0:"+id).Answer(), "Saved")
	equal(t, "answer", f.Closed(id).Answer.Text, "call it orders")
}

func TestPasteWhoseLaterPartsPrivacyModeHidesGoesOnlyOnceItIsConfirmed(t *testing.T) {
	f := start(t, inGroup(tg.Group))
	id, card := f.ask(bridge.Question{Text: "What does it say?"})
	sent := f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Text: strings.Repeat("several words ", 600), SplitAtBreaks: true, ReplyOnce: true})
	prompt := f.replyTo(sent)
	contains(t, prompt.Text, "Not sent yet", "no later part reached me")
	f.stillOpen(id)
	contains(t, f.tg.Tap(tg.Ada, prompt, "What does it say?").Answer(), "Saved")
	equal(t, "answer", f.Closed(id).Answer.Text, sent.Text)
}

func TestReplyThatOnlyStartsLikeACommandIsAnAnswer(t *testing.T) {
	f := start(t, nil)
	for _, text := range []string{"/help returns a 500", "/start the server", "/away is broken"} {
		id, _ := f.replyWith(bridge.Question{}, tg.Post{Text: text})
		equal(t, "answer", f.Closed(id).Answer.Text, text)
	}
	id, sent := f.replyWith(bridge.Question{}, tg.Post{Text: "/away on"})
	contains(t, f.replyTo(sent).Text, "Away is on")
	f.stillOpen(id)
}

func TestOKUnderATranscriptIsNeitherTheAnswerNorAConfirmation(t *testing.T) {
	f := start(t, nil)
	f.Stop()
	spec := channeltest.Spec("phone", settings(f.tg.URL, nil))
	spec.Transcribe = transcribe.New(transcribetest.Whisper(t, true).URL, "whisper-1", "").Text
	f.Restart(channeltest.Open(t, telegram.NewOpenerWith(chattest.Timing()), spec))
	id, card := f.askYesNo("Drop the table?")
	transcript := f.replyTo(f.tg.Send(tg.Post{From: tg.Ada, ReplyTo: &card, Voice: transcribetest.Ogg("Not before Friday.")}))
	contains(t, f.replyTo(f.tg.Reply(tg.Ada, transcript, "ok")).Text, "could be about the transcript")
	f.stillOpen(id)
}
