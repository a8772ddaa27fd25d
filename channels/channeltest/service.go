package channeltest

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/queue/bolt"
)

// Patience is how long a test waits for something that should happen at once.
const Patience = 30 * time.Second

// Service is a real service on a temporary embedded store, running until the test ends.
// Its own methods fail the test instead of returning an error.
type Service struct {
	*nodetest.Node
	t     testing.TB
	store *store
	log   *logBuffer
	stop  func()
}

// Start runs a service with the given routes. It takes any upload that looks like an image, unscaled.
func Start(t testing.TB, routes ...bridge.Route) *Service {
	t.Helper()
	embedded, err := bolt.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	s := &Service{t: t, store: newStore(embedded), log: &logBuffer{}, stop: func() {}}
	t.Cleanup(func() {
		s.Stop()
		if err := embedded.Close(); err != nil {
			t.Error(err)
		}
	})
	s.Restart(routes...)
	return s
}

// Stop ends the service's background work. Waits can still be asked, read and answered.
func (s *Service) Stop() { s.stop() }

// Restart replaces the service with a new one on the same store, with the same policy.
func (s *Service) Restart(routes ...bridge.Route) {
	s.Stop()
	policy := bridge.Policy{Timeout: time.Hour, Grace: time.Hour}
	if s.Node != nil {
		policy = s.Policy()
	}
	service := nodetest.New(s.store, node.Options{
		Policy:       policy,
		Routes:       routes,
		PrepareImage: sniffImage,
		Logger:       s.log.logger(),
	})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { service.Run(ctx) })
	s.Node, s.stop = service, func() { cancel(); running.Wait() }
	<-service.Ready()
}

// FailWrites makes the store refuse every write with [bridge.ErrUnavailable], or take them again.
func (s *Service) FailWrites(fail bool) { s.store.failing.Store(fail) }

// Post asks q from project "shop" on branch "main", and returns the wait's id. It stores q's files first.
func (s *Service) Post(q bridge.Question) string {
	s.t.Helper()
	q.Attachments = s.Stored(q.Attachments...)
	ticket, err := s.Ask(s.t.Context(), bridge.Request{
		Question: q,
		Asker:    bridge.Asker{Project: "shop", Branch: "main", Agent: "claude", Host: "laptop"},
	})
	if err != nil {
		s.t.Fatalf("ask: %v", err)
	}
	return ticket.WaitID
}

// Stored stores files from [bridge.NewFile] as an agent's.
func (s *Service) Stored(files ...bridge.Attachment) (stored []bridge.Attachment) {
	s.t.Helper()
	for _, file := range files {
		a, err := s.Files.SaveOriginal(s.t.Context(), file.Name, file.Open())
		if err != nil {
			s.t.Fatalf("store %s: %v", file.Name, err)
		}
		stored = append(stored, a)
	}
	return stored
}

// Collect fetches a closed wait's result as its asker, so that its cards say "received by the agent".
func (s *Service) Collect(id string) bridge.Result {
	s.t.Helper()
	asker := s.Closed(id).Asker
	result, err := s.Result(s.t.Context(), bridge.Call{
		ID: bridge.NewID("call"), WaitID: id, Caller: bridge.Caller{Credential: asker.Credential, Session: asker.Session},
	})
	if err != nil {
		s.t.Fatalf("collect: %v", err)
	}
	return result
}

// Until blocks until done is true. It looks again after each write to the store, failed ones included.
func (s *Service) Until(what string, done func() bool) {
	s.t.Helper()
	timeout := time.After(Patience)
	for {
		written := s.store.nextWrite()
		if done() {
			return
		}
		select {
		case <-written:
		case <-timeout:
			s.t.Fatalf("timed out waiting for %s; the log has:\n%s", what, s.Logs())
		}
	}
}

// Wait returns a wait once it matches.
func (s *Service) Wait(id string, match func(bridge.Wait) bool) (w bridge.Wait) {
	s.t.Helper()
	s.Until("a change to "+id, func() bool {
		var err error
		w, err = s.Get(s.t.Context(), id)
		return err == nil && match(w)
	})
	return w
}

// Closed returns a wait once it has closed.
func (s *Service) Closed(id string) bridge.Wait {
	s.t.Helper()
	return s.Wait(id, func(w bridge.Wait) bool { return !w.Open() })
}

// Synced returns a wait once a channel has caught up with it, or failed for good.
func (s *Service) Synced(id, channel string) bridge.Wait {
	s.t.Helper()
	return s.Wait(id, func(w bridge.Wait) bool {
		d := w.Deliveries[channel]
		return d.Shown == w.Rev()+d.Redraws
	})
}

// Health returns a channel's health once it is failing, or, if healthy is set, once it is not.
func (s *Service) Health(channel string, healthy bool) (health delivery.ChannelHealth) {
	s.t.Helper()
	s.Until("the health of "+channel+" to change", func() bool {
		all, _ := s.Channels(s.t.Context()) // a failure matches nothing
		i := slices.IndexFunc(all, func(h delivery.ChannelHealth) bool {
			return h.Name == channel && (h.State != delivery.ChannelFailing) == healthy
		})
		if i >= 0 {
			health = all[i]
		}
		return i >= 0
	})
	return health
}

// Refusals returns the answers that were turned away so far, newest first.
func (s *Service) Refusals() (refusals []bridge.LogEntry) {
	s.t.Helper()
	for entry, err := range s.Entries(s.t.Context()) {
		if err != nil {
			s.t.Fatalf("read the event log: %v", err)
		}
		if entry.Type == bridge.EventRefused {
			refusals = append(refusals, entry)
		}
	}
	return refusals
}

// Logs returns what the service has logged so far.
func (s *Service) Logs() string { return s.log.String() }

func sniffImage(image bridge.Attachment) (bridge.Attachment, error) {
	if image.Type = http.DetectContentType(image.Data); !strings.HasPrefix(image.Type, "image/") {
		return image, errors.New("it is not an image")
	}
	return image, nil
}

// logBuffer keeps a log that is read while it is written.
type logBuffer struct {
	mu   sync.Mutex
	text strings.Builder
}

func (b *logBuffer) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(b, &slog.HandlerOptions{Level: slog.LevelDebug}))
}

func (b *logBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *logBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
