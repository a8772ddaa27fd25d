package slack

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/chat/chattest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
)

// The name of the route under test, and its people. Ann and Bob are allowed.
const (
	team     = "team"
	ann      = "U01"
	bob      = "U02"
	stranger = "U09"
)

type keys = channeltest.Settings

// fixture is a real service with one route to a fake Slack.
type fixture struct {
	*channeltest.Service
	t     *testing.T
	slack *slacktest.Server
	// spec and timing are read by route, so a test may change them first.
	spec   channels.Spec
	timing timing
	// admitted holds those besides Ann and Bob whom a route has let answer.
	admitted []string
}

func newRig(t *testing.T, overrides keys) *fixture {
	r := &fixture{t: t, slack: slacktest.NewServer(t), timing: defaultTiming()}
	r.timing.Timing, r.timing.retryDelay = chattest.Timing(), 20*time.Millisecond
	r.spec = channeltest.Spec(team, validKeys(r.slack.URL(), overrides))
	t.Cleanup(func() { same(t, "pings", unasked(r.slack.Pings(), r.admitted...)) })
	return r
}

// unasked returns the pings of anyone but Ann, Bob and the others given, whom a card mentions because they may answer.
func unasked(pings []string, others ...string) []string {
	return slices.DeleteFunc(pings, func(ping string) bool {
		return slices.Contains(append([]string{ann, bob}, others...), strings.Trim(ping, "<@>"))
	})
}

func validKeys(apiURL string, overrides keys) keys {
	all := keys{
		"bot_token": slacktest.BotToken, "app_token": slacktest.AppToken, "api_url": apiURL,
		"channel": slacktest.Channel, "allow": []string{ann, bob}, "messages_per_minute": 0,
	}
	maps.Copy(all, overrides)
	maps.DeleteFunc(all, func(_ string, value any) bool { return value == nil })
	return all
}

func (r *fixture) route() bridge.Route { return channeltest.Open(r.t, newOpener(r.timing), r.spec) }

func (r *fixture) run() *fixture {
	r.Service = channeltest.Start(r.t, r.route())
	return r
}

// start runs a fixture, and waits for its socket.
func start(t *testing.T, overrides keys) *fixture {
	r := newRig(t, overrides).run()
	r.slack.WaitSocket()
	return r
}

// direct are the keys of a route that sends Ann direct messages.
func direct() keys { return keys{"channel": ann, "allow": nil} }

func yesNo(text string) bridge.Question { return bridge.Question{Text: text, YesNo: true} }

func whatNow() bridge.Question { return bridge.Question{Text: "What now?"} }

// ask posts q, and returns its wait's id and its card once the receipt is stored.
func (r *fixture) ask(q bridge.Question) (string, slacktest.Message) {
	r.t.Helper()
	id := r.Post(q)
	return id, r.card(id)
}

// card returns a wait's card once it shows the wait as it stands.
func (r *fixture) card(id string) slacktest.Message {
	r.t.Helper()
	at := readReceipt(r.Synced(id, team).Deliveries[team].Receipt).At
	return r.slack.WaitMessage(func(m slacktest.Message) bool { return m.TS == at.TS })
}

func (r *fixture) answerInConsole(id, text string) {
	r.t.Helper()
	if _, _, err := r.Answer(r.t.Context(), id, bridge.Answer{Text: text}, bridge.Actor{By: "Olga", Via: "console"}); err != nil {
		r.t.Fatal(err)
	}
}

func (r *fixture) stillOpen(id string) {
	r.t.Helper()
	if w, err := r.Get(r.t.Context(), id); err != nil || !w.Open() {
		r.t.Fatalf("the wait is %s with %+v (error %v), want it open", w.Status, w.Answer, err)
	}
}

// stop ends the service, and waits until Slack knows.
func (r *fixture) stop() {
	r.Stop()
	r.slack.WaitNoSocket()
}

func png(name string) slacktest.File {
	return slacktest.File{Name: name, Data: []byte("\x89PNG\r\n\x1a\n" + name)}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func same(t *testing.T, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", what, got, want)
	}
}

func shows(t *testing.T, m slacktest.Message, texts ...string) {
	t.Helper()
	if !m.Has(texts...) {
		t.Errorf("the message lacks one of %q:\n%s", texts, m.Body())
	}
}
