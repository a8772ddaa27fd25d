package telegram_test

import (
	"errors"
	"fmt"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/telegram"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

// direct returns a channel whose Sync the test calls itself.
func direct(t *testing.T, overrides channeltest.Settings) (*tg.Server, bridge.Channel) {
	t.Parallel()
	fake := tg.Start(t)
	return fake, channeltest.Open(t, telegram.NewOpener(), channeltest.Spec("phone", settings(fake.URL, overrides))).Channel
}

func pending(q bridge.Question) bridge.Wait {
	return bridge.Wait{ID: "wait_01890a5d-ac96-774b-bcce-b302099a8057", Status: bridge.Pending, Question: q, Deadline: time.Now().Add(time.Hour)}
}

func public(url string) func(*channels.Spec) { return func(s *channels.Spec) { s.PublicURL = url } }

func TestWhatAnAgentWritesStaysReadableAndPingsNobody(t *testing.T) {
	f := start(t, inGroup(tg.Group))
	const tricky = "**Rename** user_id in a.b-c (v1.2)! Vec<T> && <!channel> @admin"
	id, card := f.ask(bridge.Question{Text: "😀 " + tricky, Context: tricky + " @**split** [docs](https://go.dev) [box](http://mybox/x) [me](tg://user?id=1)\n```go\nif a < b {"})
	contains(t, card.Text, "Rename user_id in a.b-c (v1.2)! Vec<T> && <!channel> @admin", "box (http://mybox/x)", "[me](tg://user?id=1)")
	equal(t, "styles", fmt.Sprint(card.Styled("bold"), card.Styled("text_link"), card.Styled("pre")), "[shop · main: Rename] [docs] [if a < b {]")
	equal(t, "pings", len(card.Pings), 0)

	f.answerInConsole(id, "ask @everyone <b>")
	equal(t, "pings once settled", len(f.tg.WaitText("ask @everyone <b>").Pings), 0)
}

func TestMoreMentionsThanEntitiesStillPingNobody(t *testing.T) {
	f := start(t, nil)
	_, card := f.ask(bridge.Question{Text: "Who?", Context: strings.Repeat("@someone and ", 150)})
	equal(t, "names shown", strings.Count(card.Text, "someone"), 150)
	equal(t, "pings", len(card.Pings), 0)
}

func TestLongCardIsCutAndItsFullTextFollowsAsAFile(t *testing.T) {
	f := start(t, nil)
	context := strings.Repeat("部署 😀 step\n", 1200) + "the end"
	id, card := f.ask(bridge.Question{Text: "Ship it?", Context: context, YesNo: true})
	contains(t, card.Text, "✂ Cut to fit")
	file := f.tg.WaitMessage(func(m tg.Message) bool { return m.Document != nil })
	contains(t, string(file.Document.Data), "Ship it?", context)
	equal(t, "file replies to", file.ReplyTo, card.ID)
	equal(t, "buttons on the file", len(file.Buttons()), 0)

	f.Synced(id, "phone")
	f.tg.Reply(tg.Ada, file, strings.Repeat("字", 4000))
	f.tg.WaitText("Ship it?", "Answered by Ada", "字…")
	f.Synced(id, "phone")
	equal(t, "messages", len(f.tg.Messages()), 2)
}

func TestRefusedFormattingIsSentPlainEvenAtASlowPace(t *testing.T) {
	fake, channel := direct(t, channeltest.Settings{"messages_per_minute": 1})
	w := pending(bridge.Question{Context: "**Ship** it, @admin?", YesNo: true})
	for turn := range 3 {
		if turn == 2 {
			fake.Fail("sendMessage", tg.BadRequest("ENTITIES_TOO_LONG"))
		}
		if _, err := channel.Sync(t.Context(), w.View(""), bridge.Receipt{}); err != nil {
			t.Fatal(err)
		}
	}
	card := fake.Messages()[2]
	contains(t, card.Text, "Ship it")
	equal(t, "entities, pings and buttons", fmt.Sprint(len(card.Entities), len(card.Pings), len(card.Buttons())), "0 0 2")

	_, err := channel.Sync(t.Context(), w.View(""), bridge.Receipt{})
	if throttled, ok := errors.AsType[*bridge.ThrottledError](err); !ok || throttled.Err != nil || throttled.After < 30*time.Second {
		t.Errorf("past the burst, Sync returns %v", err)
	}
}

func TestClosedWaitIsNotPostedButANotificationIs(t *testing.T) {
	f := start(t, nil)
	f.Stop()
	id := f.Post(bridge.Question{Text: "Ship it?"})
	f.answerInConsole(id, "go")
	if _, err := f.Notify(t.Context(), bridge.Asker{Project: "shop"}, "Deployed", "v2 is live"); err != nil {
		t.Fatal(err)
	}
	f.Restart(f.route())
	equal(t, "buttons", len(f.tg.WaitText("shop: Deployed", "v2 is live").Buttons()), 0)
	equal(t, "delivery", f.Synced(id, "phone").DeliveryState("phone"), bridge.DeliverySkipped)
	equal(t, "messages", len(f.tg.Messages()), 1)
}

func TestDeletedCardOfAnOpenWaitIsPostedAgain(t *testing.T) {
	f := start(t, nil)
	id, card := f.askYesNo("Ship it?")
	f.tg.Delete(card)
	if _, err := f.Freeze(t.Context(), id, bridge.Actor{}); err != nil {
		t.Fatal(err)
	}
	f.tg.Tap(tg.Ada, f.tg.WaitText("Ship it?", "frozen"), "Yes")
	equal(t, "approved", f.Closed(id).Approved(), true)
}

func TestFailuresAreSortedAndNameTheFix(t *testing.T) {
	fake, channel := direct(t, nil)
	for _, c := range []struct {
		fault      tg.Fault
		kind, says string
	}{
		{tg.TooManyRequests(7), "pause 7s", "messages_per_minute"},
		{tg.Fault{Status: http.StatusTooManyRequests, RetryAfter: 3}, "pause 3s", "HTTP 429"},
		{tg.Restarting(), "retry", "restart"},
		{tg.Fault{Status: http.StatusBadGateway}, "retry", "HTTP 502"},
		{tg.BadRequest("chat not found"), "stop", "send /start"},
		{tg.BadRequest("message thread not found"), "stop", "thread_id"},
		{tg.Fault{Status: http.StatusUnauthorized, Description: "Unauthorized"}, "stop", "@BotFather"},
		{tg.Fault{Status: http.StatusForbidden, Description: "Forbidden: bot was kicked from the group chat"}, "stop", "add the bot"},
	} {
		for _, method := range []string{"sendMessage", "sendDocument"} {
			fake.Fail(method, c.fault)
			receipt, err := channel.Sync(t.Context(), pending(bridge.Question{Text: strings.Repeat("long ", 1000)}).View(""), bridge.Receipt{})
			kind := "retry"
			if throttled, ok := errors.AsType[*bridge.ThrottledError](err); ok {
				kind = "pause " + throttled.After.String()
			} else if _, ok := errors.AsType[*bridge.PermanentError](err); ok {
				kind = "stop"
			}
			equal(t, fmt.Sprint(method, " after ", err), kind, c.kind)
			contains(t, fmt.Sprint(err), c.says)
			equal(t, "card kept in the receipt", !receipt.Empty(), method == "sendDocument")
		}
	}
}

func TestReplyLinkAnswersOnlyInAPrivateChat(t *testing.T) {
	for name, overrides := range map[string]channeltest.Settings{"private": nil, "group": inGroup(tg.Group)} {
		t.Run(name, func(t *testing.T) {
			f := start(t, overrides, public("https://ask.example"))
			_, card := f.askYesNo("Ship it?")
			button, _ := card.Button("Open in browser")
			_, link, err := f.OpenLink(t.Context(), path.Base(button.URL))
			equal(t, "error", err, nil)
			equal(t, "link", link, bridge.Link{Channel: "phone", ReadOnly: name == "group"})
		})
	}
}

func TestAddressThatAPhoneOrTelegramCannotUseGivesNoLink(t *testing.T) {
	for _, url := range []string{"http://127.0.0.1:3737", "http://mybox:3737"} {
		t.Run(url, func(t *testing.T) {
			f := start(t, nil, public(url))
			_, card := f.askYesNo("Ship it?")
			equal(t, "buttons", strings.Join(card.Buttons(), "|"), "Yes|No")
			equal(t, "sends", f.tg.Calls("sendMessage"), 1)
		})
	}
}

func TestChineseCardIsAnsweredInChinese(t *testing.T) {
	f := start(t, nil, func(s *channels.Spec) { s.Language = "zh" })
	id, card := f.askYesNo("发布吗？")
	contains(t, f.tg.Tap(tg.Ada, card, "是").Answer(), "已保存")
	equal(t, "approved", f.Closed(id).Approved(), true)
	f.tg.WaitText("已回答")
}
