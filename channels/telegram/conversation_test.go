package telegram_test

import (
	"fmt"
	"mime"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/chat"
	"github.com/askbridge/askbridge/channels/chat/chattest"
	"github.com/askbridge/askbridge/channels/telegram"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/transcribe/transcribetest"
)

func TestConversation(t *testing.T) {
	t.Parallel()
	chattest.Run(t, func(t *testing.T, shared bool) chattest.App {
		a := newApp(t, tg.Start(t), tg.Ada, nil)
		if shared {
			a.chat, a.overrides = tg.Group, inGroup(tg.Group)
			a.tg.HearAll()
		}
		return a
	})
}

// app is Telegram as the conversation's suite uses it.
type app struct {
	t         *testing.T
	tg        *tg.Server
	chat      int64
	overrides channeltest.Settings
	// writers holds who wrote or tapped each message, and taps each person's tap if that is the last thing that they did.
	writers map[int64]chattest.Person
	taps    map[chattest.Person]*tg.Tap
	read    []int64
}

func newApp(t *testing.T, server *tg.Server, chatID int64, overrides channeltest.Settings) *app {
	return &app{t: t, tg: server, chat: chatID, overrides: overrides, writers: map[int64]chattest.Person{}, taps: map[chattest.Person]*tg.Tap{}}
}

func seen(m tg.Message) chattest.Message {
	return chattest.Message{ID: fmt.Sprint(m.ID), Text: m.Text, Buttons: m.Buttons(), Raw: m}
}

func raw(m chattest.Message) tg.Message { return m.Raw.(tg.Message) }

func user(p chattest.Person) int64 { return []int64{tg.Ada, tg.Bob, tg.Eve}[p] }

func (*app) Opener(timing chat.Timing) channels.Opener { return telegram.NewOpenerWith(timing) }

func (a *app) Private(p chattest.Person) chattest.App {
	a.tg.AddChat(user(p))
	return newApp(a.t, a.tg, user(p), channeltest.Settings{"chat_id": user(p)})
}

func (a *app) Block() (unblock func()) {
	a.tg.Forbid(a.chat, "bot was blocked by the user")
	return func() { a.tg.Forbid(a.chat, "") }
}

func (a *app) Downloads() int { return a.tg.Calls(tg.Download) }

func (a *app) Open(with channels.Opener, adjust func(*channels.Spec)) bridge.Route {
	spec := channeltest.Spec("phone", settings(a.tg.URL, a.overrides))
	adjust(&spec)
	return channeltest.Open(a.t, with, spec)
}

// Telegram keeps what the bot has not taken, so there is nothing to wait for.
func (*app) Listening() {}
func (*app) Away()      {}

func (*app) User(p chattest.Person) string { return fmt.Sprint(user(p)) }
func (*app) FlatThreads() bool             { return false }
func (*app) Limit() int                    { return 4096 }

func (a *app) Send(p chattest.Post) chattest.Message {
	// In a private chat the bot also hears the parts of a long text that are no replies.
	post := tg.Post{From: user(p.From), Chat: a.chat, Text: p.Text, At: p.At, ReplyOnce: a.chat > 0}
	if p.ReplyTo != nil {
		post.ReplyTo = new(raw(*p.ReplyTo))
	}
	if p.File != "" {
		post.Document = &tg.File{Name: p.File, Type: mime.TypeByExtension(path.Ext(p.File)), Data: p.Data}
	}
	if p.Spoken != "" {
		post.Voice = transcribetest.Ogg(p.Spoken)
	}
	sent := a.tg.Send(post)
	a.writers[sent.ID] = p.From
	delete(a.taps, p.From)
	return seen(sent)
}

func (a *app) Edit(sent chattest.Message, text string) {
	delete(a.taps, a.writers[raw(sent).ID])
	a.tg.Edit(raw(sent), text)
}

func (a *app) Correct(transcript chattest.Message, text string) {
	a.Send(chattest.Post{ReplyTo: &transcript, Text: text})
}

func (a *app) Command(from chattest.Person, text string) {
	name, arguments, _ := strings.Cut(text, " ")
	if a.chat < 0 {
		name += "@" + tg.Username
	}
	a.Send(chattest.Post{From: from, Text: strings.TrimSpace("/" + name + " " + arguments)})
	a.tg.WaitIdle() // A restart before this would have the command carried out twice.
}

func (a *app) Tap(from chattest.Person, m chattest.Message, label string) {
	a.writers[raw(m).ID] = from
	a.taps[from] = a.tg.Tap(user(from), raw(m), label)
}

func (a *app) Tick(from chattest.Person, m chattest.Message, label string) { a.Tap(from, m, label) }

func (a *app) Shown(match func(chattest.Message) bool) chattest.Message {
	a.t.Helper()
	return seen(a.tg.WaitMessage(func(m tg.Message) bool { return m.Chat == a.chat && match(seen(m)) }))
}

func (a *app) Told(p chattest.Person, fragments ...string) chattest.Message {
	a.t.Helper()
	holds := func(text string) bool {
		return !slices.ContainsFunc(fragments, func(f string) bool { return !strings.Contains(text, f) })
	}
	if tap := a.taps[p]; tap != nil {
		if delete(a.taps, p); holds(tap.Answer()) {
			return chattest.Message{Text: tap.Answer()}
		}
	}
	m := a.tg.WaitMessage(func(m tg.Message) bool {
		writer, toPerson := a.writers[m.ReplyTo]
		return m.Chat == a.chat && toPerson && writer == p && holds(m.Text) && !slices.Contains(a.read, m.ID)
	})
	a.read = append(a.read, m.ID)
	return seen(m)
}

func (a *app) Twin(card chattest.Message) chattest.Message {
	m := raw(card)
	m.Chat, m.ReplyTo = a.chat, 0
	return seen(a.tg.Twin(m))
}

func (a *app) HangDownloads() (started, release func()) {
	return func() { a.tg.WaitCalls(tg.Download, 1) }, a.tg.Hang(tg.Download)
}

func (a *app) HangUploads() (started, release func()) {
	return func() { a.tg.WaitCalls("sendDocument", 1) }, a.tg.Hang("sendDocument")
}

func (a *app) Uploads() (all []chattest.Upload) {
	for _, m := range a.tg.Messages() {
		if m.Photo != nil {
			all = append(all, chattest.Upload{Name: m.Caption, Data: m.Photo, Inline: true, In: seen(m)})
		} else if m.Document != nil {
			all = append(all, chattest.Upload{Name: m.Document.Name, Data: m.Document.Data, In: seen(m)})
		}
	}
	return all
}
