// Package telegramtest is a strict fake of the Telegram Bot API, for tests of the
// channel and of the whole program. It refuses what Telegram is published to refuse,
// and shares no code with the channel. It has not been compared with the live service.
//
// A test starts a [Server], gives its URL and [Token] to the channel, waits for the
// bot's messages, and acts as a person with [Server.Tap], [Server.Reply] and [Server.Send].
package telegramtest

import (
	"context"
	"encoding/json"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The bot.
const (
	BotID    = 4242
	Token    = "4242:fake-Secret_ofTheTestBot"
	Username = "askbridge_test_bot"
)

// The people, chats and topic that exist from the start. Ada has started the bot, so
// her id is also a private chat; anyone else's becomes one when they write to it.
const (
	Ada int64 = 1001
	Bob int64 = 1002
	Eve int64 = 1666

	Group int64 = -2001
	Forum int64 = -1000000003001
	Topic int64 = 7
)

// patience is how long the fake waits for something that should happen at once.
const patience = 60 * time.Second

// Server is the fake. Its methods are safe for concurrent use, but those that wait
// fail the test on a time-out, so call them from the test's own goroutine.
type Server struct {
	// URL is the value for api_url.
	URL string
	t   testing.TB

	mu sync.Mutex
	// changed is closed and replaced whenever mu is released by change.
	changed chan struct{}
	// ahead is how far Advance has moved the clock.
	ahead time.Duration

	chats    map[int64]*chat
	messages []*Message
	files    map[string][]byte
	taps     map[string]*Tap
	queue    queue
	faults   map[string][]Fault
	hangs    map[string]chan struct{}
	calls    map[string]int
	menu     []string
	// topics holds the name of each that the bot has made.
	topics                       map[topicID]string
	managesTopics, privateTopics bool
	// hearsAll is privacy mode turned off.
	hearsAll   bool
	selfHosted bool
	localDir   string
}

type chat struct {
	lastMessage int64
	forbidden   string
	movedTo     int64
}

// Start runs a fake on a free loopback port until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{
		t:       t,
		changed: make(chan struct{}),
		chats:   map[int64]*chat{Ada: {}, Group: {}, Forum: {lastMessage: Topic}},
		files:   map[string][]byte{},
		topics:  map[topicID]string{},
		taps:    map[string]*Tap{},
		queue:   queue{nextID: 500_000},
		faults:  map[string][]Fault{},
		hangs:   map[string]chan struct{}{},
		calls:   map[string]int{},
	}
	ctx, stop := context.WithCancel(context.Background())
	server := httptest.NewUnstartedServer(http.HandlerFunc(s.serve))
	server.Config.BaseContext = func(net.Listener) context.Context { return ctx }
	server.Start()
	t.Cleanup(func() {
		stop()
		server.Close()
	})
	s.URL = server.URL
	return s
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	// Reading the body first lets the server notice a client that hangs up.
	_ = r.ParseMultipartForm(maxUpload) // other encodings are parsed too, and reported as errors
	path, isFile := strings.CutPrefix(r.URL.Path, "/file")
	token, method, _ := strings.Cut(strings.TrimPrefix(path, "/bot"), "/")
	if token != Token {
		Fault{Status: http.StatusUnauthorized, Description: "Unauthorized"}.write(w)
		return
	}
	name := method
	if isFile {
		name = Download
	}
	if fault := s.interfere(r.Context(), name); fault != nil && *fault != (Fault{}) {
		if fault.lost {
			s.call(method, r)
			panic(http.ErrAbortHandler)
		}
		fault.write(w)
		return
	}
	if isFile {
		s.serveFile(w, r, method)
		return
	}
	result, fault := s.call(method, r)
	if fault != nil {
		fault.write(w)
		return
	}
	writeJSON(w, http.StatusOK, object{"ok": true, "result": result})
}

func (s *Server) call(method string, r *http.Request) (result any, fault *Fault) {
	if method == "getUpdates" {
		return s.getUpdates(r)
	}
	handler, known := map[string]func(*http.Request) (any, *Fault){
		"getMe":               s.getMe,
		"sendMessage":         s.sendMessage,
		"sendPhoto":           s.sendPhoto,
		"sendDocument":        s.sendDocument,
		"editMessageText":     s.editMessageText,
		"answerCallbackQuery": s.answerCallbackQuery,
		"setMyCommands":       s.setMyCommands,
		"getChat":             s.getChat,
		"createForumTopic":    s.createForumTopic,
		"editForumTopic":      s.editForumTopic,
		"getFile":             s.getFile,
	}[method]
	if !known {
		return nil, &Fault{Status: http.StatusNotFound, Description: "Not Found: method not found"}
	}
	s.change(func() { result, fault = handler(r) })
	return result, fault
}

// change runs f under the lock, then wakes whoever is waiting.
func (s *Server) change(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
	close(s.changed)
	s.changed = make(chan struct{})
}

// watch calls done under the lock after each change, and reports whether it came true before ctx ended.
func (s *Server) watch(ctx context.Context, done func() bool) bool {
	for {
		s.mu.Lock()
		ok, changed := done(), s.changed
		s.mu.Unlock()
		if ok {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// await is watch for a test, which fails if done never comes true.
func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if !s.watch(ctx, done) {
		s.t.Fatalf("telegram: timed out waiting for %s; the bot's messages are:\n%v", what, s.Messages())
	}
}

func (s *Server) now() time.Time { return time.Now().Add(s.ahead) }

type object = map[string]any

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

// number returns a numeric parameter, or zero.
func number(r *http.Request, key string) int64 {
	n, _ := strconv.ParseInt(r.FormValue(key), 10, 64)
	return n
}
