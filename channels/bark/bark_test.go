package bark_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/channeltest"
)

const (
	name      = "iphone"
	publicURL = "https://askbridge.example"
)

type settings = channeltest.Settings

// spec returns the spec of a channel with a public address that pushes to url.
func spec(url string, extra settings) channels.Spec {
	keys := settings{"url": url, "device_key": barktest.DeviceKey}
	maps.Copy(keys, extra)
	s := channeltest.Spec(name, keys)
	s.PublicURL = publicURL
	return s
}

func start(t *testing.T, s channels.Spec) *channeltest.Service {
	t.Helper()
	return channeltest.Start(t, channeltest.Open(t, bark.Open, s))
}

// post asks q, and returns its id once the channel is done with it.
func post(s *channeltest.Service, q bridge.Question) string { return s.Synced(s.Post(q), name).ID }

func answer(t *testing.T, s *channeltest.Service, id, text string) {
	t.Helper()
	if _, _, err := s.Answer(t.Context(), id, bridge.Answer{Text: text}, bridge.Actor{By: "Ada", Via: "console"}); err != nil {
		t.Fatal(err)
	}
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func TestTapOpensTheReplyLink(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, nil))
	id := s.Post(bridge.Question{Text: "Which database?", Context: "We need **joins**.", Options: []string{"Postgres", "Redis"}})

	push := phone.Wait(nil)
	if push.Title != "shop · main: Which database?" || strings.Contains(push.Body, "Which database?") || !push.Sounds() {
		t.Errorf("got %+v", push)
	}
	contains(t, push.Body, "We need joins.", "1. Postgres\n2. Redis", "⏳ until", "Tap to answer.")
	w, link, err := s.OpenLink(t.Context(), strings.TrimPrefix(push.URL, publicURL+"/r/"))
	if err != nil || w.ID != id || link != (bridge.Link{Channel: name}) {
		t.Errorf("%s opens %s as %+v: %v", push.URL, w.ID, link, err)
	}
}

func TestOnlyTheFirstPushSounds(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, settings{
		"level": "Critical", "volume": 8, "sound": "bell", "call": true, "icon": "https://askbridge.example/i.png", "group": "agents",
	}))
	id := post(s, bridge.Question{Text: "Ship it?", YesNo: true})
	if _, err := s.Extend(t.Context(), id, time.Hour, bridge.Actor{}); err != nil {
		t.Fatal(err)
	}
	s.Synced(id, name)
	answer(t, s, id, "yes")
	s.Synced(id, name)
	s.Collect(id)
	s.Synced(id, name)

	pushes := phone.All()
	if len(pushes) != 4 {
		t.Fatalf("got %d pushes, want 4", len(pushes))
	}
	if f := pushes[0].Fields; f["level"] != "critical" || f["volume"] != "8" || f["sound"] != "bell" || f["call"] != "1" {
		t.Errorf("the first push has %v", f)
	}
	for _, push := range pushes[1:] {
		if push.Sounds() || push.ID != pushes[0].ID || push.Fields["group"] != "agents" || push.Fields["icon"] == "" {
			t.Errorf("a later push has %v", push.Fields)
		}
	}
	if !strings.HasPrefix(pushes[2].Body, "✅ Answered by Ada via console · saved\n> Yes") {
		t.Errorf("the settled push reads:\n%s", pushes[2].Body)
	}
	contains(t, pushes[3].Body, "received by the agent")
}

func TestReceiptThatWasTakenBackIsShownAgainThoughItsLastPushWasNotRecorded(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	channel, now := channeltest.Open(t, bark.Open, spec(phone.URL, nil)).Channel, time.Now()
	sync := func(w bridge.Wait, last bridge.Receipt) bridge.Receipt {
		receipt, err := channel.Sync(t.Context(), w.View(name), last)
		if err != nil {
			t.Fatal(err)
		}
		return receipt
	}
	w := openWait()
	receipt := sync(w, bridge.Receipt{})
	w.Status, w.Answer.Text, w.Call = bridge.Answered, "Go", "call"
	receipt = sync(w, receipt)
	w = w.Collect("call", now)
	sync(w, receipt) // A crash loses this receipt.
	sync(w.Abandon("call", now), receipt)

	pushes := phone.All()
	if last := pushes[len(pushes)-1].Body; !strings.Contains(last, "saved") {
		t.Errorf("the phone shows %q", last)
	}
}

func TestChangeThatShowsNothingNewSendsNothing(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, nil))
	id := post(s, bridge.Question{Text: "Which?", Options: []string{"a", "b"}, Multiple: true})
	if _, err := s.Pick(t.Context(), id, 0, 0, true, bridge.Actor{Via: name}); err != nil {
		t.Fatal(err)
	}
	s.Synced(id, name)
	if n := len(phone.All()); n != 1 {
		t.Errorf("got %d pushes, want 1", n)
	}
}

func TestWaitClosedBeforeItsTurnIsSkippedButANotificationIsNot(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, settings{"call": true}))
	s.Stop()
	id := s.Post(bridge.Question{Text: "Ship it?"})
	answer(t, s, id, "ok")
	note, err := s.Notify(t.Context(), bridge.Asker{Project: "shop"}, "Deployed", "All 12 checks passed.")
	if err != nil {
		t.Fatal(err)
	}
	s.Restart(s.Routes()...)
	s.Synced(note, name)

	if state := s.Synced(id, name).DeliveryState(name); state != bridge.DeliverySkipped {
		t.Errorf("the closed wait is %s", state)
	}
	pushes := phone.All()
	if len(pushes) != 1 {
		t.Fatalf("got %+v", pushes)
	}
	if p := pushes[0]; p.Title != "shop: Deployed" || p.Body != "All 12 checks passed." || !p.Sounds() || p.URL != "" || p.Fields["call"] != "" {
		t.Errorf("got %+v", p)
	}
}

func TestNoLoopbackLinkGoesToAPhone(t *testing.T) {
	for _, public := range []string{"", "http://127.0.0.1:3737", "http://localhost:3737", "http://[::1]:3737"} {
		phone := barktest.Start(t, barktest.Options{})
		local := spec(phone.URL, nil)
		local.PublicURL, local.LocalURL, local.LANURL = public, "http://127.0.0.1:3737", "http://192.168.1.20:3737"
		s := start(t, local)
		s.Post(bridge.Question{Text: "Ship it?"})

		push := phone.Wait(nil)
		if strings.Contains(push.Request, "http") {
			t.Errorf("with public_url %q the push has a link: %s", public, push.Request)
		}
		contains(t, push.Body, "Answer in the askbridge console")
		contains(t, s.Health(name, true).Hint, "public_url", local.LANURL)
	}
}

func TestTitleTellsWorktreesApart(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, nil))
	for _, branch := range []string{"fix-login", "new-cart"} {
		ticket, err := s.Ask(t.Context(), bridge.Request{
			Question: bridge.Question{Text: "Continue? " + strings.Repeat("It is a long story. ", 10)},
			Asker:    bridge.Asker{Project: "shop", Branch: branch},
		})
		if err != nil {
			t.Fatal(err)
		}
		push := phone.Wait(func(p barktest.Push) bool { return p.ID == ticket.WaitID })
		if !strings.HasPrefix(push.Title, "shop · "+branch+": Continue?") || len([]rune(push.Title)) > 60 {
			t.Errorf("the title is %q", push.Title)
		}
	}
}

func TestAgentsTextStaysReadable(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	start(t, spec(phone.URL, nil)).Post(bridge.Question{
		Text: "Go on?", Context: "**Rename** user_id in a.b-c (v1.2)! Vec<T> && <!channel>\n```go\nunclosed(",
	})
	contains(t, phone.Wait(nil).Body, "Rename user_id in a.b-c (v1.2)! Vec<T> && <!channel>", "unclosed(")
}

func TestLongWaitFitsAPushOpenAndSettled(t *testing.T) {
	for _, filler := range []string{"数据🚀", "<&>", "a\"\n"} {
		for _, o := range []barktest.Options{{}, {Key: "0123456789abcdef", Mode: "cbc"}} {
			phone := barktest.Start(t, o)
			s := start(t, spec(phone.URL, settings{"encryption_key": o.Key, "encryption_mode": o.Mode, "group": strings.Repeat("组", 80)}))
			long := strings.Repeat(filler, 4000)
			id := post(s, bridge.Question{Text: "Ship it? " + long[:120*len(filler)], Context: long, YesNo: true})
			answer(t, s, id, long)
			s.Synced(id, name)

			// The fake has checked their size.
			pushes := phone.All()
			if len(pushes) != 2 {
				t.Fatalf("got %d pushes, want 2", len(pushes))
			}
			contains(t, pushes[0].Body, "Ship it?", "✂ Cut to fit; tap to read it all.", "Tap to answer.")
			contains(t, pushes[1].Body, "Answered by Ada")
		}
	}
}

func TestEncryptionHidesTheQuestionAndTheLink(t *testing.T) {
	for mode, length := range map[string]int{"ecb": 16, "cbc": 24, "gcm": 32} {
		key := strings.Repeat("k", length)
		phone := barktest.Start(t, barktest.Options{Key: key, Mode: mode})
		s := start(t, spec(phone.URL, settings{"encryption_key": key, "encryption_mode": mode}))
		post(s, bridge.Question{Text: "Ship it?"})
		post(s, bridge.Question{Text: "Ship it?"})

		ivs := map[string]bool{}
		for _, push := range phone.All() {
			if push.URL == "" || push.Fields["group"] == "" || strings.Contains(push.Request, "Ship it") || strings.Contains(push.Request, publicURL) {
				t.Errorf("%s: got %+v", mode, push)
			}
			var outside struct{ IV string }
			if err := json.Unmarshal([]byte(push.Request), &outside); err != nil {
				t.Fatal(err)
			}
			ivs[outside.IV] = true
		}
		if fresh := len(ivs) == 2; fresh != (mode != "ecb") {
			t.Errorf("%s: two pushes have the ivs %v", mode, ivs)
		}
	}
}

func TestPushInChinese(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	chinese := spec(phone.URL, nil)
	chinese.Language = "zh"
	start(t, chinese).Post(bridge.Question{Text: "上线吗？", YesNo: true})
	contains(t, phone.Wait(nil).Body, "1. 是", "点按即可回答")
}

func TestQuietWaitNeverSounds(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	channel := channeltest.Open(t, bark.Open, spec(phone.URL, settings{"call": true})).Channel
	w := bridge.Wait{ID: "wait_1", Status: bridge.Pending, Question: bridge.Question{Text: "Reworded?"}, Quiet: true}
	if _, err := channel.Sync(t.Context(), w.View(""), bridge.Receipt{}); err != nil {
		t.Fatal(err)
	}
	if push := phone.Wait(nil); push.Sounds() {
		t.Errorf("got %+v", push)
	}
}
