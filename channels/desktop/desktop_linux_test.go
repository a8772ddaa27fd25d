package desktop_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/desktop"
)

const name = "desktop"

func start(t *testing.T, keys channeltest.Settings) *channeltest.Service {
	t.Helper()
	spec := channeltest.Spec(name, keys)
	spec.LocalURL, spec.PublicURL = "http://127.0.0.1:3737", "https://askbridge.example"
	return channeltest.Start(t, channeltest.Open(t, desktop.Open, spec))
}

// post asks q, and returns its id once the channel is done with it.
func post(s *channeltest.Service, q bridge.Question) string { return s.Synced(s.Post(q), name).ID }

func answer(t *testing.T, s *channeltest.Service, id string) {
	t.Helper()
	if _, _, err := s.Answer(t.Context(), id, bridge.Answer{Text: "go"}, bridge.Actor{By: "Ada", Via: "phone"}); err != nil {
		t.Fatal(err)
	}
}

func TestAnswerReplacesTheNotificationQuietly(t *testing.T) {
	startBus(t)
	screen, s := serveNotifications(t), start(t, nil)
	id := post(s, bridge.Question{Text: "Which?", Options: []string{"a", "b"}, Multiple: true})
	// A tick is a change that this channel does not show.
	if _, err := s.Pick(t.Context(), id, 0, 0, true, bridge.Actor{Via: name}); err != nil {
		t.Fatal(err)
	}
	s.Synced(id, name)
	answer(t, s, id)
	s.Synced(id, name)

	shown := screen.want(t, 2)
	first, second := shown[0], shown[1]
	if first.title != "shop · main: Which?" || !first.sounds || !strings.HasSuffix(first.body, "Answer at http://127.0.0.1:3737") {
		t.Errorf("got %+v", first)
	}
	if second.replaces != first.id || second.sounds || !strings.HasPrefix(second.body, "✅ Answered by Ada via phone · saved\n> go") {
		t.Errorf("got %+v", second)
	}
}

func TestIDFromAnEarlierServiceReplacesNothing(t *testing.T) {
	startBus(t)
	serveNotifications(t)
	s := start(t, nil)
	id := post(s, bridge.Question{Text: "Ship it?"})
	restarted := serveNotifications(t)
	answer(t, s, id)
	s.Synced(id, name)
	if n := restarted.want(t, 1)[0]; n.replaces != 0 || n.sounds {
		t.Errorf("got %+v", n)
	}
}

func TestWaitClosedBeforeItsTurnIsSkippedButANotificationIsNot(t *testing.T) {
	startBus(t)
	screen, s := serveNotifications(t), start(t, channeltest.Settings{"sound": false})
	s.Stop()
	id := s.Post(bridge.Question{Text: "Ship it?"})
	answer(t, s, id)
	note, err := s.Notify(t.Context(), bridge.Asker{Project: "shop"}, "Deployed", "All green.")
	if err != nil {
		t.Fatal(err)
	}
	s.Restart(s.Routes()...)
	s.Synced(id, name)
	s.Synced(note, name)
	if n := screen.want(t, 1)[0]; n.title != "shop: Deployed" || n.body != "All green." || n.sounds {
		t.Errorf("got %+v", n)
	}
}

func TestTextIsEscapedOnlyWhereMarkupIsRead(t *testing.T) {
	startBus(t)
	s := start(t, nil)
	for capability, want := range map[string]string{
		"body":        "Rename Vec<T> && <b>it</b>",
		"body-markup": "Rename Vec&lt;T&gt; &amp;&amp; &lt;b&gt;it&lt;/b&gt;",
	} {
		screen := serveNotifications(t, capability)
		post(s, bridge.Question{Text: "Go on?", Context: "**Rename** Vec<T> && <b>it</b>\n```\nunclosed"})
		if body := screen.want(t, 1)[0].body; !strings.Contains(body, want) {
			t.Errorf("with %s, got:\n%s", capability, body)
		}
	}
}

func TestLongWaitIsCut(t *testing.T) {
	startBus(t)
	screen := serveNotifications(t)
	post(start(t, nil), bridge.Question{Text: "Ship it?", Context: strings.Repeat("数据🚀", 4000)})
	if body := screen.want(t, 1)[0].body; channels.UTF16Len(body) > 600 || !strings.Contains(body, "✂") || !strings.Contains(body, "Answer at") {
		t.Errorf("got:\n%s", body)
	}
}

func TestMissingServiceStopsAndSaysWhatToStart(t *testing.T) {
	startBus(t)
	s := start(t, nil)
	w := s.Synced(s.Post(bridge.Question{Text: "Ship it?"}), name)
	if got := w.Deliveries[name].Error; w.DeliveryState(name) != bridge.DeliveryFailed || !strings.Contains(got, "start one, such as dunst") {
		t.Errorf("the delivery is %s: %s", w.DeliveryState(name), got)
	}
}

func TestNoSecretLeaks(t *testing.T) {
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unix:path="+filepath.Join(t.TempDir(), "no-bus"))
	channeltest.NoLeaks(t, desktop.Open, func(string) channeltest.Settings { return nil })
}

func TestAvailableNeedsADisplayAndNoSSH(t *testing.T) {
	for set, want := range map[string]bool{"": false, "DISPLAY": true, "WAYLAND_DISPLAY": true, "DISPLAY SSH_CONNECTION": false} {
		for _, variable := range []string{"DISPLAY", "WAYLAND_DISPLAY", "SSH_CONNECTION", "SSH_CLIENT", "SSH_TTY"} {
			t.Setenv(variable, "")
		}
		for _, variable := range strings.Fields(set) {
			t.Setenv(variable, "1")
		}
		hint := channeltest.Open(t, desktop.Open, channeltest.Spec(name, nil)).Hint
		if got := desktop.Available(); got != want || (hint == "") != want {
			t.Errorf("with %q: available is %t, and the hint %q", set, got, hint)
		}
	}
}
