// Package chattest is the one suite of the conversation's rules. Each chat service's package
// runs it against its strict fake, with a real service and store behind the listener.
package chattest

import (
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/channels/chat"
)

// Person is someone in the chat.
type Person int

// Ada and Bob may answer, and Eve may not. The private chat is Ada's.
const (
	Ada Person = iota
	Bob
	Eve
)

// Message is a message as a person sees it.
type Message struct {
	ID, Text string
	Buttons  []string
	// Raw is the fake's own value.
	Raw any
}

// Post is what a person sends.
type Post struct {
	From    Person
	ReplyTo *Message
	// Text goes as several messages if the app would split it.
	Text string
	// File, if named, is attached. Its type follows from its name.
	File string
	Data []byte
	// Spoken, if set, is recorded as a voice note.
	Spoken string
	// At is when it was sent. The default is now.
	At time.Time
}

// App is a service's fake, as people use it in one chat. Its methods fail the test on a time-out.
type App interface {
	// Opener returns the service's opener, as a new process would have it. Open opens the chat's route, after adjust has changed its spec.
	Opener(timing chat.Timing) channels.Opener
	Open(with channels.Opener, adjust func(*channels.Spec)) bridge.Route
	// Private returns a person's own chat with the same bot. Block has such a chat refuse the bot.
	Private(p Person) App
	Block() (unblock func())
	// Listening waits until the bot can hear, and has the service resend what it would. Away waits until it cannot.
	Listening()
	Away()
	User(p Person) string
	// Limit is the length at which the app splits a text.
	Limit() int
	// FlatThreads reports whether a reply to any card of a thread is only a post in that thread.
	FlatThreads() bool

	Send(p Post) Message
	Edit(sent Message, text string)
	// Correct types the right words for a transcript of Ada's.
	Correct(transcript Message, text string)
	// Command sends a command such as "away on".
	Command(from Person, text string)
	// Tap presses a button, and Tick toggles an option.
	Tap(from Person, m Message, label string)
	Tick(from Person, m Message, label string)

	// Shown waits for a message that everyone sees and that matches.
	Shown(match func(Message) bool) Message
	// Told waits until the bot tells a person something new that holds all the fragments.
	Told(p Person, fragments ...string) Message
	// Twin posts here a copy of a card, as a crash between a send and its receipt leaves.
	Twin(card Message) Message
	// HangDownloads stalls the fetching of files. started waits until one is being fetched.
	HangDownloads() (started, release func())
	// Downloads counts the fetches that have begun.
	Downloads() int
	// HangUploads does the same for the sending of a file that is no picture.
	HangUploads() (started, release func())
	// Uploads returns the files that the bot has posted so far.
	Uploads() []Upload
}

// Timing returns durations that a test can sit out. It replies to a message, or restarts, sooner than a person
// could, so on a busy machine it needs longer for that message's receipt to be stored.
func Timing() chat.Timing {
	return chat.Timing{Quiet: 500 * time.Millisecond, Receipt: channeltest.Patience / 2, Retry: 20 * time.Millisecond, Finish: channeltest.Patience / 2}
}

// test is one rule, and the kind of chat in which it is tried.
type test struct {
	name   string
	shared bool
	run    func(s *scene)
}

// The kinds of chat.
const (
	private = false
	shared  = true
)

// Run runs the suite. start returns a new fake, with a group or shared channel if shared, and else Ada's private chat.
func Run(t *testing.T, start func(t *testing.T, shared bool) App) {
	for _, group := range [][]test{answering(), guessing(), typing(), corrections(), colleagues(), faults(), filesFromPeople(), followUps(), voice(), commands(), messages(), forms(), people(), gaps()} {
		for _, test := range group {
			t.Run(test.name, func(t *testing.T) {
				t.Parallel()
				s := &scene{t: t, App: start(t, test.shared), timing: Timing(), adjust: func(*channels.Spec) {}}
				s.service = channeltest.Start(t, s.route())
				s.Listening()
				test.run(s)
			})
		}
	}
}

// scene is a service with one route, and the people around it.
type scene struct {
	App
	t       *testing.T
	service *channeltest.Service
	// name is the route's. timing, adjust and plan are read at each start.
	name   string
	timing chat.Timing
	adjust func(*channels.Spec)
	plan   bridge.Plan
}

func (s *scene) route() bridge.Route {
	route := s.Open(s.Opener(s.timing), s.adjust)
	s.name, route.Plan = route.Name, s.plan
	return route
}

func (s *scene) stop() {
	s.service.Stop()
	s.Away()
}

func (s *scene) start() {
	s.service.Restart(s.route())
	s.Listening()
}

func (s *scene) restart() {
	s.stop()
	s.start()
}

// ask returns a new wait's id and its card, once the receipt is stored.
func (s *scene) ask(q bridge.Question) (string, Message) {
	s.t.Helper()
	id := s.service.Post(q)
	s.service.Synced(id, s.name)
	return id, s.Shown(func(m Message) bool { return strings.Contains(m.Text, q.Text) && len(m.Buttons) > 0 })
}

func yesNo(text string) bridge.Question { return bridge.Question{Text: text, YesNo: true} }
func free(text string) bridge.Question  { return bridge.Question{Text: text} }

func (s *scene) notify(text string) Message {
	s.t.Helper()
	id, err := s.service.Notify(s.t.Context(), bridge.Asker{}, "", text)
	equal(s, "error", err, nil)
	s.service.Synced(id, s.name)
	return s.Shown(func(m Message) bool { return strings.Contains(m.Text, text) })
}

// read lets the clock reach its next second, since a service may date messages no finer.
func read() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func (s *scene) say(text string) Message { return s.Send(Post{Text: text}) }

func (s *scene) reply(from Person, to Message, text string) Message {
	return s.Send(Post{From: from, ReplyTo: &to, Text: text})
}

// png starts as a PNG file does, which is all that the test service checks.
const png = "\x89PNG\r\n\x1a\nscreen"

func (s *scene) closed(id string) bridge.Wait {
	s.t.Helper()
	return s.service.Closed(id)
}

func (s *scene) stillOpen(ids ...string) {
	s.t.Helper()
	for _, id := range ids {
		if w, err := s.service.Get(s.t.Context(), id); err != nil || !w.Open() {
			s.t.Fatalf("%q is %s with %+v (error %v), want it open", w.Question.Text, w.Status, w.Answer, err)
		}
	}
}

// settled returns a card once it has lost its buttons.
func (s *scene) settled(card Message) Message {
	s.t.Helper()
	return s.Shown(func(m Message) bool { return m.ID == card.ID && len(m.Buttons) == 0 })
}

func (s *scene) answerInConsole(id, text string) {
	s.t.Helper()
	_, _, err := s.service.Answer(s.t.Context(), id, bridge.Answer{Text: text}, bridge.Actor{By: "Grace", Via: "console"})
	equal(s, "error", err, nil)
}

func equal[T comparable](s *scene, what string, got, want T) {
	s.t.Helper()
	if got != want {
		s.t.Errorf("%s = %#v, want %#v", what, got, want)
	}
}

func (s *scene) contains(text string, fragments ...string) {
	s.t.Helper()
	for _, fragment := range fragments {
		if !strings.Contains(text, fragment) {
			s.t.Errorf("%q is missing from:\n%s", fragment, text)
		}
	}
}
