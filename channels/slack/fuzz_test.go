package slack

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

// offline returns a channel whose calls go nowhere.
func offline(t testing.TB) *channel {
	c := channeltest.Open(t, NewOpener(), channeltest.Spec(team, validKeys("http://127.0.0.1/", nil))).Channel.(*channel)
	c.api = slack.New(slacktest.BotToken, slack.OptionAPIURL("http://127.0.0.1/"),
		slack.OptionHTTPClient(&http.Client{Transport: channeltest.Canned(`{"ok": true, "user_id": "UBOT", "ts": "1.000000"}`)}))
	return c
}

// receiving returns a run of a listener for an offline channel, which has no socket.
func receiving(t *testing.T, in bridge.Inbox) *receiver {
	r, err := (&listener{routes: []*channel{offline(t)}}).start(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	r.conversation.Report(t.Context(), nil)
	return r
}

func FuzzRichText(f *testing.F) {
	f.Add(strings.Join(channeltest.Awkward(), ""))
	f.Add("> ```\n>\n> ```\n\n- ```\n  a\n  ```\n- > [b](mailto:c@d)")
	c := offline(f)
	squeeze := strings.NewReplacer("\n", "", " ", "").Replace
	f.Fuzz(func(t *testing.T, markdown string) {
		w := bridge.View{Status: bridge.Pending, Question: bridge.Question{Text: "Ship it?", Context: markdown}}
		drawn := c.card(w, rich, shown{})
		blocks, _ := json.Marshal(drawn.blocks)
		m, pings, problems := slacktest.ReadBlocks(blocks)
		if len(unasked(pings))+len(problems) > 0 {
			t.Fatalf("pings %q, problems %q", pings, problems)
		}
		var want strings.Builder
		for _, span := range card.Markdown(markdown) {
			want.WriteString(span.Text)
		}
		if !drawn.cut && !strings.Contains(squeeze(m.Body()), squeeze(want.String())) {
			t.Fatalf("%q lacks %q", m.Body(), want.String())
		}
	})
}

func FuzzTyped(f *testing.F) {
	f.Add("a <b|c> &amp; ", "go.dev/?a=1&b=2", "<@U01>")
	c := offline(f)
	f.Fuzz(func(t *testing.T, before, address, after string) {
		c.markdown(t.Context(), before, json.RawMessage(address), json.RawMessage(after)) // Any message at all is read without a panic.
		// This is what Slack makes of typed text with an address in it. Colons could make an emoji.
		drop := strings.NewReplacer("|", "", ":", "").Replace
		before, address, after = drop(before), "https://"+drop(address), drop(after)
		markup := channels.Escape(before) + "<" + channels.Escape(address) + ">" + channels.Escape(after)
		if got, _ := c.markdown(t.Context(), markup, nil, nil); got != before+address+after {
			t.Fatalf("%q reads %q, want %q", markup, got, before+address+after)
		}
	})
}

// An envelope is acknowledged once, and answers only for an allowed person, and only a wait that it names.
func FuzzEnvelope(f *testing.F) {
	id := cardID{Route: channels.ShortDigest(team), Wait: "wait_1"}
	metadata, _ := json.Marshal(dialogState{Card: id, Ticked: []int{0}})
	for _, payload := range []string{
		`"interactive","payload":{"user":{"id":"U01"},"actions":[{"action_id":"choose:1","block_id":"` + id.block(1, 1) + `"}]}`,
		`"interactive","payload":{"user":{"id":"U02"},"actions":[null,{"action_id":"done","block_id":"` + id.block(1, 2) + `"}],"state":{"values":{"b":{"tick:0":{"selected_options":[{"value":"1"}]}}}}}`,
		fmt.Sprintf(`"interactive","payload":{"type":"view_submission","user":{"id":"U01"},"view":{"private_metadata":%q,"state":{"values":{"answer":{"answer":{"value":"go"}}}}}}`, metadata),
		`"events_api","payload":{"event":{"type":"message","user":"U01","channel":"C01","ts":"9.000000","thread_ts":"2.000000","text":"<@U02>","files":[{"size":1}]}}`,
		`"events_api","payload":{"event":{"type":"message","user":"U01","channel":"D01","ts":"9.000000","text":"yes"}}`,
	} {
		f.Add([]byte(`{"envelope_id":"e","type":` + payload + `}`))
	}
	f.Fuzz(func(t *testing.T, frame []byte) {
		var envelope socketmode.Request
		if json.Unmarshal(frame, &envelope) != nil {
			return
		}
		in := &channeltest.Inbox{Waits: map[string]bridge.Wait{"wait_1": carded(1), "wait_2": carded(2)}}
		r := receiving(t, in)
		var acks atomic.Int32
		r.dispatch(t.Context(), envelope, func(any) { acks.Add(1) })
		r.wait()
		if acks.Load() != 1 {
			t.Fatalf("%d acknowledgements", acks.Load())
		}
		said := spelledOut(envelope.Payload)
		for _, offer := range in.Offers() {
			named := strings.Contains(said, offer.WaitID) || strings.Contains(said, heads(in.Waits[offer.WaitID].Deliveries[team])[0].TS)
			if !named || offer.By.User != ann && offer.By.User != bob || !strings.Contains(said, offer.By.User) {
				t.Fatalf("answered with %+v", offer)
			}
		}
	})
}

// carded returns wait_n, whose card has the timestamp n.
func carded(n int) bridge.Wait {
	card := shown{At: address{slacktest.Channel, fmt.Sprint(n, ".000000")}}
	return bridge.Wait{
		ID: fmt.Sprint("wait_", n), Status: bridge.Pending, Question: bridge.Question{Text: "Which?", Options: []string{"a", "b"}, Multiple: true},
		Deliveries: map[string]bridge.Delivery{team: {SentAt: time.Now(), Receipt: card.receipt()}},
	}
}

// spelledOut returns every string in a JSON text with its escapes undone, and those of any JSON inside them.
func spelledOut(text []byte) (all string) {
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if s, ok := token.(string); ok {
			all += s + "\n" + spelledOut([]byte(s))
		}
	}
	return all
}
