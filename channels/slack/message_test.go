package slack

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

func TestOtherTalkIsLeftAlone(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	notification, err := r.Notify(t.Context(), bridge.Asker{}, "", "All green")
	equal(t, "error", err, nil)
	r.slack.Reply(stranger, r.card(notification), "nice")
	r.slack.Reply(ann, r.slack.Say(ann, slacktest.Channel, "yes"), "yes")
	r.slack.Post(slacktest.Message{Channel: card.Channel, Thread: card.TS, User: ann, Text: "yes"}, "message_changed")
	r.slack.Post(slacktest.Message{Channel: card.Channel, Thread: card.TS, User: slacktest.BotUser, Text: "yes"}, "")
	r.slack.Reply(ann, card, "no")

	equal(t, "answer", r.Closed(id).Message(), "no")
	r.card(id)
	r.Stop()
	equal(t, "private notes", r.slack.Calls("chat.postEphemeral"), 0)
}

func TestRetriedEventCountsOnce(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	winner := r.slack.Reply(ann, card, "no", png("a.png"))
	late := r.slack.Reply(bob, card, "yes")
	r.slack.Retry(winner)
	r.slack.Retry(late)
	// A thread is taken in order, so this one is told last.
	r.slack.Reply(stranger, card, "hello")
	r.slack.WaitEphemeral(stranger)
	r.slack.WaitEphemeral(bob)

	equal(t, "winner", r.Closed(id).ClosedBy.User, ann)
	equal(t, "downloads", r.slack.Calls(slacktest.Download), 1)
	equal(t, "notes to the winner", len(r.slack.Ephemerals(ann)), 0)
	equal(t, "notes to the latecomer", len(r.slack.Ephemerals(bob)), 1)
	equal(t, "where the note is", r.slack.WaitEphemeral(bob, "Too late", slacktest.Name(ann)).Thread, card.TS)
}

func TestWinnerIsNotToldItIsLateByAProcessThatNeverSawIt(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(yesNo("Ship it?"))
	r.stop()
	reply := r.slack.Reply(ann, card, "no")
	// This is what a crash just after storing the answer leaves.
	_, _, err := r.Answer(t.Context(), id, bridge.Answer{Source: address{reply.Channel, reply.TS}.ref(), Text: "no"}, bridge.Actor{By: ann, User: ann, Via: team})
	equal(t, "error", err, nil)
	r.Restart(r.route())
	r.slack.Retry(reply)
	r.slack.Reply(bob, card, "yes")
	r.slack.WaitEphemeral(bob, "Too late")
	equal(t, "notes to the winner", len(r.slack.Ephemerals(ann)), 0)
}

func TestRepliesTypedWhileDownAreCaughtUp(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.slack.Reply(stranger, card, "before")
	r.slack.WaitEphemeral(stranger)
	r.stop()
	for range 3 {
		r.slack.Reply(stranger, card, "meanwhile")
	}
	r.slack.Reply(ann, card, "first", png("a.png"))
	r.slack.Reply(bob, card, "second")
	r.slack.Fail("conversations.replies", slacktest.Fault{Status: http.StatusInternalServerError})
	r.Restart(r.route())

	w := r.Closed(id)
	equal(t, "text", w.Answer.Text, "first")
	equal(t, "images", len(w.Answer.Attachments), 1)
	r.slack.WaitEphemeral(bob, "Too late")
	equal(t, "notes to the stranger, one for each reply", len(r.slack.Ephemerals(stranger)), 4)
}

func TestReplyOutlastsAStoreThatIsDown(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.FailWrites(true)
	r.slack.Reply(ann, card, "only staging", png("a.png"))
	r.slack.WaitEphemeral(ann, "Not saved yet")
	r.stillOpen(id)

	r.FailWrites(false)
	w := r.Closed(id)
	equal(t, "text", w.Answer.Text, "only staging")
	equal(t, "images", len(w.Answer.Attachments), 1)
	equal(t, "notes", len(r.slack.Ephemerals(ann)), 1)
}

func TestRefusedFileNeverCostsTheText(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a file outside Slack was fetched") }))
	defer elsewhere.Close()
	for name, test := range map[string]struct {
		file slacktest.File
		says string
	}{
		"empty":           {slacktest.File{Name: "a.log"}, "a.log: it is empty"},
		"declared huge":   {slacktest.File{Name: "a.png", Size: bridge.MaxFileBytes + 1}, "over 50 MiB"},
		"on another host": {slacktest.File{Name: "a.png", ExternalURL: elsewhere.URL}, "outside Slack"},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, nil)
			id, card := r.ask(whatNow())
			r.slack.Reply(ann, card, "", test.file)
			r.slack.WaitEphemeral(ann, test.says, "still open")
			r.stillOpen(id)

			good := png("good.png")
			r.slack.Reply(bob, card, "see these", test.file, good)
			r.slack.WaitEphemeral(bob, test.says)
			result := r.Collect(id)
			equal(t, "text", result.Answer, "see these")
			if len(result.Images) != 1 || string(result.Images[0].Data) != string(good.Data) {
				t.Errorf("images: got %+v, want only %s", result.Images, good.Name)
			}
		})
	}
}

func TestDownloadStopsAtTheLimitWhateverSizeWasDeclared(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.slack.Reply(ann, card, "", slacktest.File{Name: "a.bin", Size: 1, Data: make([]byte, bridge.MaxFileBytes+1)})
	r.slack.WaitEphemeral(ann, "over 50 MiB", "still open")
	r.stillOpen(id)
}

func TestNoMoreImagesAreFetchedThanAnAnswerTakes(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	var files []slacktest.File
	for i := range bridge.MaxAttachments + 1 {
		files = append(files, png(fmt.Sprint(i, ".png")))
	}
	r.slack.Reply(ann, card, "", files...)
	r.slack.WaitEphemeral(ann, "10.png", "at most 10")
	equal(t, "images", len(r.Closed(id).Answer.Attachments), bridge.MaxAttachments)
	equal(t, "downloads", r.slack.Calls(slacktest.Download), bridge.MaxAttachments)
}

func TestSignInPageIsNotTakenForAnImage(t *testing.T) {
	r := start(t, nil)
	r.slack.Grant("chat:write", "channels:history")
	id, card := r.ask(whatNow())
	r.slack.Reply(ann, card, "see", png("a.png"))
	r.slack.WaitEphemeral(ann, "files:read")
	equal(t, "text", r.Closed(id).Answer.Text, "see")
}

func TestBareDirectMessageIsStoredBeforeItIsAcknowledged(t *testing.T) {
	r := start(t, direct())
	id, card := r.ask(whatNow())
	if took := r.slack.Send("events_api", event(card.Channel, "9999999999.000001", `"text": "later"`)).Took; took < lookupTimeout/2 {
		w, _ := r.Get(t.Context(), id)
		equal(t, "answer when acknowledged", w.Answer.Text, "later")
	}
	equal(t, "answer", r.Closed(id).Answer.Text, "later")
}

func TestReplyCountsThoughItsOtherFieldsChangeShape(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.slack.Send("events_api", event(card.Channel, "9999999999.000001", `"text": "later", "thread_ts": "`+card.TS+`", "attachments": [{"id": "a1"}]`))
	equal(t, "answer", r.Closed(id).Answer.Text, "later")
}

// event returns the payload of a message of Ann's.
func event(channel, ts, fields string) string {
	return fmt.Sprintf(`{"event": {"type": "message", "user": %q, "channel": %q, "ts": %q, %s}}`, ann, channel, ts, fields)
}

func TestReplyUnderATwinOutlastsSlackNotSayingWhoTheBotIs(t *testing.T) {
	r := newRig(t, nil)
	r.slack.Fail("auth.test", slices.Repeat([]slacktest.Fault{{Status: http.StatusInternalServerError}}, 6)...)
	r.run().slack.WaitSocket()
	id, card := r.ask(whatNow())
	r.slack.Reply(ann, r.slack.Post(card, ""), "later")
	equal(t, "text", r.Closed(id).Answer.Text, "later")
}

// interrupted is an inbox whose writes end as they do at shutdown.
type interrupted struct {
	*channeltest.Inbox
	stop func()
}

func (in interrupted) Answer(context.Context, string, bridge.Answer, bridge.Actor) (bridge.Wait, []error, error) {
	in.stop()
	return bridge.Wait{}, nil, context.Canceled
}

func TestReplyWhoseWriteWasCutShortIsNotListedAsHandled(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	r := receiving(t, interrupted{&channeltest.Inbox{Waits: map[string]bridge.Wait{"wait_1": carded(1)}}, stop})
	m := message{Channel: slacktest.Channel, Thread: "1.000000", TS: "2.000000", User: ann, Text: carded(1).Question.Options[0]}
	if r.receive(ctx, m, false); ctx.Err() == nil || r.handled.has(m.source()) {
		t.Errorf("offered %t, handled %t", ctx.Err() != nil, r.handled.has(m.source()))
	}
}

func TestReplyThatIsAlsoSentToTheChannelAnswers(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.slack.Post(slacktest.Message{Channel: card.Channel, Thread: card.TS, User: bob, Text: "roll back"}, "thread_broadcast")
	equal(t, "text", r.Closed(id).Answer.Text, "roll back")
}

func TestLinkPreviewIsNoEditAndARetriedMessageIsAskedAboutOnce(t *testing.T) {
	r := start(t, direct())
	_, card := r.ask(yesNo("Ship it?"))
	said := r.slack.Say(ann, card.Channel, "see https://example.com")
	r.slack.Unfurl(said, "https://example.com")
	r.slack.Retry(said)
	r.slack.Say(ann, card.Channel, "", slacktest.File{Name: "a.pdf", ExternalURL: "https://drive.example/a"})
	r.slack.WaitEphemeral(ann, "a.pdf")
	equal(t, "notes", len(r.slack.Ephemerals(ann)), 2)
}

func TestMentionAndEmojiReachTheAgentAsTheyWereShown(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.stop()
	r.slack.Reply(ann, card, ":+1: ask @U02")
	r.Restart(r.route())
	equal(t, "text", r.Closed(id).Answer.Text, "👍 ask @"+slacktest.Name(bob))
}

func TestMessageThatNamesTheBotIsAskedWhereItGoes(t *testing.T) {
	r := start(t, nil)
	id, card := r.ask(whatNow())
	r.slack.Say(ann, card.Channel, "@U02 lunch?")
	r.slack.Say(ann, card.Channel, "@UBOT roll back")
	r.slack.Tap(ann, r.slack.WaitEphemeral(ann, "Which question"), "What now?")
	equal(t, "text", r.Closed(id).Answer.Text, "roll back")
}

func TestDirectMessagesTypedWhileDownAreCaughtUpOnce(t *testing.T) {
	r := start(t, direct())
	id, card := r.ask(yesNo("Ship it?"))
	r.slack.Say(ann, card.Channel, "before")
	r.slack.WaitEphemeral(ann, "Which question")
	r.stop()
	for range 3 {
		r.slack.Say(ann, card.Channel, "meanwhile")
	}
	r.slack.Say(ann, card.Channel, "", slacktest.File{Name: "last.pdf", ExternalURL: "https://drive.example/a"})
	r.Restart(r.route())
	r.slack.WaitEphemeral(ann, "last.pdf")
	equal(t, "notes, one for each message", len(r.slack.Ephemerals(ann)), 5)
	r.stillOpen(id)
}

func TestPostThatNamesTheBotGoesToAClosedCardsAgentAtOnce(t *testing.T) {
	r := start(t, nil)
	id, err := r.Notify(t.Context(), bridge.Asker{Credential: "key", Conversation: "one"}, "", "Done")
	equal(t, "error", err, nil)
	r.Synced(id, r.spec.Name)
	r.slack.Reply(ann, r.slack.WaitText("Done"), "@"+slacktest.BotUser+" open a PR")
	r.slack.WaitText("Queued for")
}
