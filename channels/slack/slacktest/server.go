// Package slacktest is a strict fake of Slack's Web API and Socket Mode, on loopback.
//
// It follows Slack's published behaviour and refuses what Slack is documented to
// refuse. It shares no types with slack-go, so that a mistake in using that
// library shows here. A test plays the people: it taps, ticks, types and reads.
//
// The bot has been invited to [Channel] and [PrivateChannel]. Any id that starts
// with U is a person, who can be sent a direct message.
package slacktest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/time/rate"
)

// What the fake accepts, and who the bot is.
const (
	BotToken = "xoxb-fake-bot-token"
	AppToken = "xapp-fake-app-token"
	// Ticket is in every socket URL, which is as secret as a token.
	Ticket = "fake-socket-ticket"

	Channel        = "C01"
	PrivateChannel = "G01"
	// UninvitedChannel exists, but the bot is not in it.
	UninvitedChannel = "C02"
	ArchivedChannel  = "C03"

	BotUser = "UBOT"
	botID   = "B01"
)

// patience bounds every wait. Only a failing test uses it up.
const patience = 30 * time.Second

// Server is one workspace with one app. Its Wait methods, and those that act as a
// person, fail the test and so belong on the test's goroutine.
type Server struct {
	t       testing.TB
	http    *httptest.Server
	closing chan struct{}
	sockets sync.WaitGroup

	mu sync.Mutex
	// changed is closed and replaced whenever the state below changes.
	changed chan struct{}
	serial  int
	// lastTS is the latest timestamp, in microseconds.
	lastTS int64
	// ahead is how far Advance has moved the clock.
	ahead time.Duration
	// host is the address by which the app last called, which a proxy may alter.
	host string

	messages []Message
	ticks    map[tickGroup][]string
	triggers map[string]*trigger
	dialogs  map[string]Dialog
	files    map[string]*File
	pings    []string

	tickets map[string]bool
	open    []*socket
	dialed  int
	acks    map[string]Ack

	calls    map[string]int
	refusals []string
	faults   map[string][]Fault
	hangs    map[string]chan struct{}
	removed  map[string]bool
	burst    int
	limiters map[string]*rate.Limiter
	// scopes is nil while the bot has them all.
	scopes []string
	used   map[string]bool
}

// NewServer starts a fake that stops when the test ends.
func NewServer(t testing.TB) *Server {
	s := &Server{
		t:        t,
		closing:  make(chan struct{}),
		changed:  make(chan struct{}),
		ticks:    map[tickGroup][]string{},
		triggers: map[string]*trigger{},
		dialogs:  map[string]Dialog{},
		files:    map[string]*File{},
		tickets:  map[string]bool{},
		acks:     map[string]Ack{},
		calls:    map[string]int{},
		faults:   map[string][]Fault{},
		hangs:    map[string]chan struct{}{},
		removed:  map[string]bool{},
		limiters: map[string]*rate.Limiter{},
		used:     map[string]bool{},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/{method}", s.serveAPI)
	mux.HandleFunc("GET /api/{method}", s.serveAPI)
	mux.HandleFunc("GET /link", s.serveSocket)
	mux.HandleFunc("POST /upload/{id}", s.serveUpload)
	mux.HandleFunc("GET /files/{id}", s.serveDownload)
	mux.HandleFunc("GET /signin", serveSignIn)
	s.http = httptest.NewServer(mux)
	s.host = s.http.Listener.Addr().String()
	t.Cleanup(func() {
		close(s.closing)
		s.http.Close()
		s.sockets.Wait()
	})
	return s
}

// URL is the value for a channel's api_url.
func (s *Server) URL() string { return s.http.URL + "/api/" }

// Name returns the display name of a person.
func Name(user string) string { return "Person " + user }

// DirectChannel returns the id of the bot's direct messages with a person.
func DirectChannel(user string) string { return "D" + strings.TrimPrefix(user, "U") }

// lock takes the lock for a change. The function that it returns wakes every waiter.
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return func() {
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

// await blocks until done, which runs under the lock, reports true.
func (s *Server) await(what string, done func() bool) {
	s.t.Helper()
	timeout := time.After(patience)
	for {
		s.mu.Lock()
		ok, changed := done(), s.changed
		s.mu.Unlock()
		if ok {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatalf("slacktest: gave up waiting for %s\nmessages: %v\nrefused: %q", what, s.all(nil), s.Refusals())
		}
	}
}

func (s *Server) newID(prefix string) string {
	s.serial++
	return fmt.Sprintf("%s%06d", prefix, s.serial)
}

// newTS returns the time as a timestamp that sorts after every earlier one.
func (s *Server) newTS() string {
	s.lastTS = max(s.lastTS+1, time.Now().Add(s.ahead).UnixMicro())
	return timestamp(s.lastTS)
}

func timestamp(micros int64) string { return fmt.Sprintf("%d.%06d", micros/1e6, micros%1e6) }

// Advance moves the clock by which the fake dates messages.
func (s *Server) Advance(d time.Duration) {
	defer s.lock()()
	s.ahead += d
}
