package slack

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/chat"
	"github.com/askbridge/askbridge/channels/chat/chattest"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
)

func TestConversation(t *testing.T) {
	t.Parallel()
	chattest.Run(t, func(t *testing.T, shared bool) chattest.App {
		if shared {
			return &app{r: newRig(t, nil), channel: slacktest.Channel}
		}
		return &app{r: newRig(t, direct()), channel: slacktest.DirectChannel(ann)}
	})
}

// app is Slack as the conversation's suite uses it.
type app struct {
	r       *fixture
	channel string
	// person is set for a direct message that is not the fixture's own route.
	person string
	// unheard holds the messages outside threads that were sent while the bot was away.
	away    bool
	unheard []slacktest.Message
	read    []string
}

func seen(m slacktest.Message) chattest.Message {
	return chattest.Message{ID: m.TS, Text: m.Body(), Buttons: m.Buttons(), Raw: m}
}

func raw(m chattest.Message) slacktest.Message { return m.Raw.(slacktest.Message) }

func (a *app) Opener(conversation chat.Timing) channels.Opener {
	t := a.r.timing
	t.Timing = conversation
	return newOpener(t)
}

func (a *app) Open(with channels.Opener, adjust func(*channels.Spec)) bridge.Route {
	spec := a.r.spec
	if a.person != "" {
		spec = channeltest.Spec(team, validKeys(a.r.slack.URL(), keys{"channel": a.person, "allow": nil}))
	}
	adjust(&spec)
	a.r.admitted = append(a.r.admitted, spec.People...)
	return channeltest.Open(a.r.t, with, spec)
}

func (a *app) Private(p chattest.Person) chattest.App {
	return &app{r: a.r, channel: slacktest.DirectChannel(a.User(p)), person: a.User(p)}
}

func (a *app) Block() (unblock func()) { return a.r.slack.Remove(a.channel) }
func (a *app) Downloads() int          { return a.r.slack.Calls(slacktest.Download) }

func (a *app) Listening() {
	a.r.slack.WaitSocket()
	for _, m := range a.unheard {
		a.r.slack.Retry(m)
	}
	a.away, a.unheard = false, nil
}

func (a *app) Away() {
	a.r.slack.WaitNoSocket()
	a.away = true
}

func (*app) User(p chattest.Person) string { return []string{ann, bob, stranger}[p] }
func (*app) FlatThreads() bool             { return true }
func (*app) Limit() int                    { return 4000 }

func (a *app) Send(p chattest.Post) (last chattest.Message) {
	for text, more := p.Text, true; more; more = text != "" {
		n := min(len(text), a.Limit())
		m := slacktest.Typed(text[:n])
		m.User, m.Channel, m.At, text = a.User(p.From), a.channel, p.At, text[n:]
		if p.ReplyTo != nil {
			m.Thread = p.ReplyTo.ID
		}
		if p.File != "" {
			m.Files = []slacktest.File{{Name: p.File, Data: p.Data}}
		}
		if p.Spoken != "" {
			m.Files = []slacktest.File{{Name: "audio_message.m4a", Type: "audio/mp4", Clip: true, Data: transcribetest.M4A(p.Spoken)}}
		}
		if m = a.r.slack.Post(m, ""); a.away && m.Thread == "" {
			a.unheard = append(a.unheard, m)
		}
		last = seen(m)
	}
	return last
}

func (a *app) Edit(sent chattest.Message, text string) { a.r.slack.Edit(raw(sent), text) }

// Correct types in the transcript's thread, since a private note takes no reply.
func (a *app) Correct(transcript chattest.Message, text string) {
	a.Send(chattest.Post{ReplyTo: &chattest.Message{ID: raw(transcript).Thread}, Text: text})
}

func (a *app) Command(from chattest.Person, text string) {
	a.r.slack.Command(a.User(from), a.channel, "/askbridge", text)
}

func (a *app) Tap(from chattest.Person, m chattest.Message, label string) {
	a.r.slack.Tap(a.User(from), raw(m), label)
}

func (a *app) Tick(from chattest.Person, m chattest.Message, label string) {
	a.r.slack.Tick(a.User(from), raw(m), label)
}

func (a *app) Shown(match func(chattest.Message) bool) chattest.Message {
	a.r.t.Helper()
	return seen(a.r.slack.WaitMessage(func(m slacktest.Message) bool { return m.Channel == a.channel && match(seen(m)) }))
}

func (a *app) Told(p chattest.Person, fragments ...string) chattest.Message {
	a.r.t.Helper()
	m := a.r.slack.WaitEphemeralMatch(a.User(p), func(m slacktest.Message) bool {
		return m.Channel == a.channel && m.Has(fragments...) && !slices.Contains(a.read, m.TS)
	})
	a.read = append(a.read, m.TS)
	return seen(m)
}

func (a *app) Twin(card chattest.Message) chattest.Message {
	m := raw(card)
	m.Channel = a.channel
	return seen(a.r.slack.Post(m, ""))
}

func (a *app) HangDownloads() (started, release func()) {
	return func() { a.r.slack.WaitCalls(slacktest.Download, 1) }, a.r.slack.Hang(slacktest.Download)
}

func (a *app) HangUploads() (started, release func()) {
	return func() { a.r.slack.WaitCalls(slacktest.Upload, 1) }, a.r.slack.Hang(slacktest.Upload)
}

func (a *app) Uploads() (all []chattest.Upload) {
	for _, m := range a.r.slack.Messages() {
		for _, f := range m.Files {
			inline := strings.HasPrefix(http.DetectContentType(f.Data), "image/")
			all = append(all, chattest.Upload{Name: f.Name, Data: f.Data, Inline: inline, In: chattest.Message{ID: m.Thread}})
		}
	}
	return all
}
