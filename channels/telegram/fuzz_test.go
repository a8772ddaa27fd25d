package telegram

import (
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

// offline returns a bot for Ada's private chat whose calls go nowhere.
func offline(t testing.TB) *bot {
	spec := channeltest.Spec("phone", channeltest.Settings{
		"token": telegramtest.Token, "chat_id": telegramtest.Ada, "api_url": "http://127.0.0.1", "messages_per_minute": 0,
	})
	b := channeltest.Open(t, NewOpener(), spec).Listener.(*bot)
	b.api.client.Transport = channeltest.Canned(`{"ok": false, "error_code": 400, "description": "Bad Request"}`)
	return b
}

func FuzzMarkup(f *testing.F) {
	f.Add(strings.Join(channeltest.Awkward(), ""), true)
	f.Add("@**a**b [@cd](http://box/@ef) > `@gh`\n\n> ```go\n> 😀@ij", false)
	c := offline(f).all()[0]
	f.Fuzz(func(t *testing.T, markdown string, formatted bool) {
		v := bridge.View{Status: bridge.Pending, Question: bridge.Question{Text: "Ship it?", Context: markdown}}
		text := c.layout(v).Card(v).Text()
		_, encoded, _ := content(text, keyboard{}, formatted).encode()
		body, _ := io.ReadAll(encoded)
		form, err := url.ParseQuery(string(body))
		if err != nil {
			t.Fatal(err)
		}
		m, err := telegramtest.Read(form)
		if err != nil && !strings.Contains(err.Error(), "ENTITIES_TOO_LONG") || len(m.Pings) > 0 {
			t.Fatalf("error %v, pings %q", err, m.Pings)
		}
		// Telegram's clean-up finds nothing to change, so what is sent is what is read.
		if err == nil && m.Text != form.Get("text") {
			t.Fatalf("sent %q, shown %q", form.Get("text"), m.Text)
		}
		for _, e := range m.Entities {
			if e.URL != "" && !slices.ContainsFunc(text, func(s card.Span) bool { return s.URL == e.URL }) {
				t.Fatalf("a link to %q", e.URL)
			}
		}
	})
}

func FuzzCallbackData(f *testing.F) {
	for _, data := range []string{"c:0:wait_1", "t:99:a:b", "x:-1:", "d:+07:w", "z:0:w", "::"} {
		f.Add(data)
	}
	grammar := regexp.MustCompile(`(?s)^([ctudxa]):(0|[1-9]\d{0,8}):(.*)$`)
	f.Fuzz(func(t *testing.T, data string) {
		a, ok := parseAction(data)
		if grammar.MatchString(data) && (!ok || newButton("", a.Verb, a.Option, a.WaitID).Data != data) {
			t.Fatalf("our own data is read as %+v, %t", a, ok)
		}
		if again, _ := parseAction(newButton("", a.Verb, a.Option, a.WaitID).Data); ok && (again != a || a.Option < 0 || !strings.HasSuffix(data, ":"+a.WaitID)) {
			t.Fatalf("read as %+v, and then as %+v", a, again)
		}
	})
}

// With two waits open, an update answers at most once, only for Ada, and only a wait that it names.
func FuzzUpdate(f *testing.F) {
	const from, card = `"from":{"id":1001}`, `{"message_id":1,"chat":{"id":1001},"from":{"id":4242}}`
	for _, fields := range []string{
		`"callback_query":{"id":"7",` + from + `,"data":"c:1:wait_1","message":` + card + `}`,
		`"callback_query":{"id":"7",` + from + `,"data":"a:0:wait_2","message":{"message_id":9,"chat":{"id":1001},"reply_to_message":{` + from + `,"text":"go"}}}`,
		`"message":{"message_id":5,"chat":{"id":1001},` + from + `,"text":"yes","reply_to_message":` + card + `}`,
		`"message":{"message_id":5,"chat":{"id":1001},` + from + `,"caption":"see","photo":[{"file_id":"f"}],"reply_to_message":` + card + `}`,
		`"message":{"message_id":5,"chat":{"id":1001},` + from + `,"text":"/away on","message_thread_id":7,"is_topic_message":true}`,
		`"message":{"chat":{"id":-5},"sender_chat":{},"migrate_to_chat_id":-6}`,
	} {
		f.Add([]byte(`{"update_id":1,` + fields + `}`))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var u update
		if json.Unmarshal(raw, &u) != nil {
			return
		}
		in := &channeltest.Inbox{Waits: map[string]bridge.Wait{"wait_1": carded(1), "wait_2": carded(2)}}
		b := offline(t)
		b.timing.Quiet = 0
		l, err := b.start(t.Context(), in)
		if err != nil {
			t.Fatal(err)
		}
		l.conversation.Report(t.Context(), nil)
		if err := l.handle(t.Context(), u); err != nil {
			t.Fatalf("would be tried for ever: %v", err)
		}
		l.wait()
		for i, offer := range in.Offers() {
			if i > 0 || offer.By.User != "1001" || !names(u, offer.WaitID) {
				t.Fatalf("answer %d is %+v", i+1, offer)
			}
		}
	})
}

// carded returns wait_n, whose card is message n of Ada's chat.
func carded(n int64) bridge.Wait {
	card := address{Chat: telegramtest.Ada, Message: n}
	return bridge.Wait{
		ID: fmt.Sprint("wait_", n), Status: bridge.Pending, Question: bridge.Question{Text: "Ship it?", YesNo: true},
		Deliveries: map[string]bridge.Delivery{"phone": {SentAt: time.Now(), Receipt: shown{refs: []string{"4242:" + card.ref()}, Card: card}.receipt()}},
	}
}

// names reports whether u is Ada's tap on a button of the wait, or her reply to one of its cards.
func names(u update, id string) bool {
	if u.Tap != nil {
		return u.Tap.From.ID == telegramtest.Ada && strings.HasSuffix(u.Tap.Data, ":"+id)
	}
	if u.Message == nil {
		return false
	}
	card := u.Message.ReplyTo
	return u.Message.From.ID == telegramtest.Ada && !u.Message.anonymous() && card != nil && card.From.ID == telegramtest.BotID &&
		(fmt.Sprint("wait_", card.ID) == id || strings.Contains(fmt.Sprint(card.Keyboard), ":"+id))
}
