package telegram_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

// askWith returns the bot's messages once a question with files has been sent.
func (f *fixture) askWith(files ...bridge.Attachment) []tg.Message {
	f.Synced(f.Post(bridge.Question{Text: "Does this look right?", YesNo: true, Attachments: files}), "phone")
	return f.tg.Messages()
}

func TestPictureThatIsRefusedAsAPhotoGoesAsADocument(t *testing.T) {
	f := start(t, nil)
	sent := f.askWith(
		bridge.NewFile("@ada_l.png", channeltest.PNG(4, 3)), bridge.NewFile("page.png", channeltest.PNG(600, 9500)),
		bridge.NewFile("banner.png", channeltest.PNG(210, 10)), bridge.NewFile("broken.png", []byte(png+"half")))
	equal(t, "messages", len(sent), 5)
	equal(t, "the first is a photo that pings nobody", sent[1].Photo != nil && len(sent[1].Pings) == 0, true)
	for _, m := range sent[1:] {
		equal(t, "a silent reply to the card", m.Silent && m.ReplyTo == sent[0].ID, true)
		equal(t, "a document", m.Document != nil, m.ID != sent[1].ID)
	}
}

func TestFileThatCannotBeSentIsNamedOnTheCardAndNeverSentTwice(t *testing.T) {
	f := start(t, nil)
	f.tg.Fail("sendDocument", tg.BadRequest("not enough rights to send documents to the chat"), tg.LostReply(), tg.Restarting())
	sent := f.askWith(bridge.NewFile("refused.log", []byte("a")), bridge.NewFile("unconfirmed.log", []byte("b")), bridge.NewFile("retried.log", []byte("c")))
	equal(t, "messages", len(sent), 3)
	equal(t, "files", sent[1].Document.Name+" "+sent[2].Document.Name, "unconfirmed.log retried.log")
	contains(t, sent[0].Text, "Could not send refused.log: telegram: Bad Request: not enough rights", "unconfirmed.log: the service did not confirm", "console")
	equal(t, "buttons", strings.Join(sent[0].Buttons(), "|"), "Yes|No")
}

func hasAllow(m tg.Message) bool { return slices.Contains(m.Buttons(), "Allow") }

func threePages() bridge.Question {
	return channeltest.Permission(strings.Repeat("echo all is well here\n", 400) + "rm -rf ./data")
}

func TestNothingAllowsUntilTheLastPageHasBeenTaken(t *testing.T) {
	f := start(t, nil)
	f.Stop()
	q := threePages()
	id := f.Post(q)
	// The card and two pages go, and the last is refused for good.
	f.tg.Pass("sendMessage", 3)
	f.tg.Fail("sendMessage", tg.BadRequest("not enough rights to send text messages to the chat"))
	f.Restart(f.route())
	f.Synced(id, "phone")
	card := f.tg.Messages()[0]
	equal(t, "buttons", strings.Join(card.Buttons(), "|"), "Deny")
	contains(t, card.Text, "3 parts", "Allow appears here once")
	contains(t, f.tg.TapData(tg.Ada, card, "c:0:"+id).Answer(), "does not show all")
	contains(t, f.replyTo(f.tg.Reply(tg.Ada, f.tg.WaitText("2/3"), "yes")).Text, "does not show all")

	f.Restart(f.route())
	f.tg.WaitMessage(hasAllow)
	last := f.tg.WaitText("3/3", "rm -rf ./data")
	equal(t, "the card, its pages and a refusal", len(f.tg.Messages()), 5)
	f.tg.Reply(tg.Ada, last, "yes")
	equal(t, "approved", f.Closed(id).Approved(), true)
	f.Synced(id, "phone")
	f.Stop()
	equal(t, "edits of the page", f.tg.WaitText("3/3").Edits, 0)
}

func TestCardThatIsPostedAgainGetsItsPagesAgain(t *testing.T) {
	f := start(t, nil)
	id := f.Synced(f.Post(threePages()), "phone").ID
	for _, m := range f.tg.Messages() {
		f.tg.Delete(m)
	}
	if err := f.Delivery.Redraw(t.Context(), "phone"); err != nil {
		t.Fatal(err)
	}
	f.Synced(id, "phone")
	sent := f.tg.Messages()
	equal(t, "messages, and Allow added by an edit", fmt.Sprint(len(sent), hasAllow(sent[0]), sent[0].Edits), "4 true 1")
}

func TestReminderOfALongChangeAllowsAndRepeatsNoPage(t *testing.T) {
	f := start(t, nil)
	f.Restart(channeltest.Reminding(f.route(), 1))
	id := f.Reminded(f.Post(threePages()), "phone", 1).ID
	equal(t, "messages", len(f.tg.Messages()), 5)
	f.tg.Tap(tg.Ada, f.tg.WaitText("Reminder"), "Allow")
	equal(t, "approved", f.Closed(id).Approved(), true)
}
