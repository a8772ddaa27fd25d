package telegram_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/telegram"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func TestPermissionShowsTheExactCommandAndAReplyDenies(t *testing.T) {
	const command = "printf '*a* &amp; <b> \\_' @ada <<EOF\n\t[x](y)  `z`\nEOF"
	f := start(t, nil)
	id, card := f.ask(channeltest.Permission(command))
	equal(t, "code", strings.Join(card.Styled("pre"), "|"), strings.ReplaceAll(command, "\t", "⇥"))
	equal(t, "buttons", strings.Join(card.Buttons(), "|"), "Allow|Deny")
	equal(t, "styles", card.Keyboard[0][0].Style+" "+card.Keyboard[0][1].Style, "success danger")
	contains(t, card.Text, "or reply why not")
	f.tg.Reply(tg.Ada, card, "not on Friday")
	equal(t, "approved", f.Closed(id).Approved(), false)
	f.tg.WaitText("Denied, with this reason:\nnot on Friday")
}

func TestCutCommandCannotBeAllowed(t *testing.T) {
	f := start(t, nil, public("https://ask.example"))
	id, card := f.ask(channeltest.Permission(channeltest.LongCommand()))
	equal(t, "partial", f.Synced(id, "phone").Deliveries["phone"].Receipt.Partial, true)
	equal(t, "buttons", strings.Join(card.Buttons(), "|"), "Deny|Open in browser")
	contains(t, card.Text, "read and allow it in the browser")

	contains(t, f.tg.TapData(tg.Ada, card, "c:0:"+id).Answer(), "does not show all")
	f.stillOpen(id)
	f.tg.Tap(tg.Ada, card, "Deny")
	equal(t, "answer", f.Closed(id).Chosen(), "no")
}

func TestLinkOnlyReadsUnderARule(t *testing.T) {
	f := start(t, nil, public("https://ask.example"), func(spec *channels.Spec) { spec.People = []string{"1002"} })
	f.Require(1, map[string]string{"ada": "1001"})
	id, card := f.askYesNo("Ship it?")
	link, _ := card.Button("Open in browser")
	contains(t, link.URL, f.Synced(id, "phone").Token(bridge.Link{Channel: "phone", ReadOnly: true}))
	// Naming other people does not shut out a private chat's own user.
	contains(t, f.tg.Tap(tg.Ada, card, "Yes").Answer(), "Saved")
}

func TestRemindersSoundAnswerAndSettleAtASlowPace(t *testing.T) {
	f := start(t, channeltest.Settings{"messages_per_minute": 600})
	f.Restart(channeltest.Reminding(f.route(), 4))
	id := f.Post(bridge.Question{Text: "Ship it?", YesNo: true})
	f.Reminded(id, "phone", 4)
	reminder := f.tg.Messages()[4]
	contains(t, reminder.Text, "🔔 Reminder · shop · main: Ship it?")
	equal(t, "silent", reminder.Silent, false)

	f.tg.Tap(tg.Ada, reminder, "Yes")
	f.Synced(f.Closed(id).ID, "phone")
	f.Stop()
	equal(t, "messages", len(f.tg.Messages()), 5)
	for _, m := range f.tg.Messages() {
		contains(t, m.Text, "Answered by Ada")
		equal(t, "edits", m.Edits, 1)
	}
}

func TestOpenCardsArePostedInTheSupergroupAtOnce(t *testing.T) {
	const supergroup = -1004001
	f := start(t, inGroup(tg.Group))
	f.Restart(channeltest.Reminding(f.route(), 1))
	id := f.Reminded(f.Post(bridge.Question{Text: "Ship it?", YesNo: true}), "phone", 1).ID
	f.tg.Upgrade(tg.Group, supergroup)
	card := func(m tg.Message) bool { return m.Chat == supergroup && strings.Contains(m.Text, "Ship it?") }
	f.tg.Tap(tg.Bob, f.tg.WaitMessage(card), "Yes")
	equal(t, "delivery error", f.Synced(f.Closed(id).ID, "phone").Deliveries["phone"].Error, "")
	equal(t, "cards there", len(f.tg.WaitMessages(1, card)), 1)
}

func TestWithheldTextNeverReachesTelegram(t *testing.T) {
	channeltest.Withholds(t, func(t *testing.T) channeltest.Fake {
		fake := tg.Start(t)
		spec := channeltest.Spec("phone", settings(fake.URL, nil))
		spec.PublicURL = "https://ask.example"
		replyTo := func(sent tg.Message) tg.Message {
			return fake.WaitMessage(func(m tg.Message) bool { return m.ReplyTo == sent.ID })
		}
		var twin, which tg.Message
		return channeltest.Fake{
			Route: channeltest.Open(t, telegram.NewOpener(), spec),
			Seen: func(_ *channeltest.Service, w bridge.Wait) (toasts string) {
				switch w.Status {
				case bridge.Pending:
					twin = fake.Twin(fake.Messages()[0])
					list := replyTo(fake.Say(tg.Ada, "/pending"))
					which = replyTo(fake.Reply(tg.Ada, list, "for which?"))
				case bridge.Answered:
					toasts = fake.Tap(tg.Ada, twin, "+10 min").Answer() + fake.Tap(tg.Ada, which, "1.").Answer()
					fake.WaitMessages(2, func(m tg.Message) bool { return (m.ID == twin.ID || m.ID == which.ID) && m.Edits > 0 })
				}
				all, _ := json.Marshal(fake.Messages())
				return fmt.Sprintf("%s %s", toasts, all)
			},
		}
	})
}
