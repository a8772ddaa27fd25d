package bridge

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Policy holds the settings that govern waits. A zero limit is no limit.
type Policy struct {
	// Timeout applies to a question that gives none. Zero is never.
	Timeout time.Duration
	// SetTimeout is a default that an operator has set while running. It outranks every other default.
	SetTimeout *time.Duration
	// Grace is how long a session may be silent, and then how long its waits stay open.
	Grace time.Duration
	// Retention is how long closed waits and the log are kept. Zero is for ever.
	Retention time.Duration

	OpenWaits, OpenWaitsPerSession int
	// QuestionChars and AnswerChars lower MaxText.
	QuestionChars, AnswerChars int

	// People names the person behind each account.
	People map[Account]string
	// Names lists every configured person, with or without an account.
	Names []string
	// Rules apply to waits as they are asked. The first that matches counts.
	Rules []Rule
	// Dropped, if set, reports whether someone may no longer answer a wait, though the channels and Rules would let them.
	Dropped func(by Actor, w Wait) bool
	// TiedProjects gives the one project that a credential may ask for.
	TiedProjects map[string]string
	// Keyless is set while the server has no keys.
	Keyless bool
}

// Options are the parts of a Service beyond its store.
type Options struct {
	Policy Policy
	Routes []Route
	// PrepareImage checks an upload and returns it as the agent should receive it,
	// with its true Type. Its error is shown to the person. When nil, images are refused.
	PrepareImage func(Image) (Image, error)
	Logger       *slog.Logger
}

// Service is one node of askbridge. Any number of them may share a Store.
type Service struct {
	store        *watchedStore
	node         string
	started      time.Time
	log          *slog.Logger
	prepareImage func(Image) (Image, error)

	policy   atomic.Pointer[Policy]
	routes   atomic.Pointer[[]Route]
	rerouted signal
	// rulesChanged is woken by SetPolicy.
	rulesChanged signal

	gaps        gapDetector
	locks       lockTable
	recent      recentTable
	calls       callTable
	sessions    sessionTable
	alarms      alarmTable
	subscribers subscriberTable
	endings     endingTable
	damaged     sync.Map
	refusals    quota

	ready, draining       chan struct{}
	setReady, setDraining func()
}

// NewService returns a service that does its background work once Run is called.
func NewService(store Store, o Options) *Service {
	s := &Service{
		store:        &watchedStore{Store: store},
		node:         NewID("node"),
		started:      time.Now(),
		log:          cmp.Or(o.Logger, slog.New(slog.DiscardHandler)),
		prepareImage: o.PrepareImage,
		rulesChanged: newSignal(),
		rerouted:     newSignal(),
		sessions:     sessionTable{changed: newSignal()},
		endings:      endingTable{gap: newSignal()},
		ready:        make(chan struct{}),
		draining:     make(chan struct{}),
	}
	s.setReady = sync.OnceFunc(func() { close(s.ready) })
	s.setDraining = sync.OnceFunc(func() { close(s.draining) })
	s.policy.Store(&o.Policy)
	s.routes.Store(&o.Routes)
	return s
}

// Run does the node's background work until ctx ends. A store that fails is
// waited out, so nothing else ends it.
func (s *Service) Run(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { s.store.Watch(ctx, s.notice) })
	for _, loop := range []func(context.Context){s.runClock, s.runRoutes, s.runSessions, s.runNodes, s.runCallSweep, s.runJanitor, s.runRepairs, s.runHeartbeat, s.runRules} {
		wg.Go(func() { loop(ctx) })
	}
	wg.Wait()
}

// Ready is closed once the node hears of other nodes' writes.
func (s *Service) Ready() <-chan struct{} { return s.ready }

// Drain begins a shutdown: blocked calls return at once, and their waits stay open.
func (s *Service) Drain() { s.setDraining() }

// Draining is closed by Drain.
func (s *Service) Draining() <-chan struct{} { return s.draining }

// Policy returns the settings in force.
func (s *Service) Policy() Policy { return *s.policy.Load() }

// SetPolicy changes the settings. Open waits keep their deadlines.
func (s *Service) SetPolicy(p Policy) {
	if old := s.policy.Swap(&p); !reflect.DeepEqual(old.Rules, p.Rules) || !slices.Equal(old.Names, p.Names) {
		s.rulesChanged.wake()
	}
}

// notice passes a write, made on any node, to whoever on this one cares.
func (s *Service) notice(n Notice) {
	s.recent.hear(n)
	if n.Missed {
		s.calls.wakeAll()
		s.alarms.ringAll()
		s.sessions.recheckAll()
		s.subscribers.dropAll()
		s.endings.gap.wake()
		s.setReady()
		return
	}
	if len(n.Log) > 0 && n.Log[0].imported() {
		return // It is not news. The end of the import has everything read again.
	}
	for _, due := range n.Due {
		s.alarms.ring(due)
	}
	if len(n.Log) > 0 {
		s.calls.wake(n.WaitID)
	}
	for _, entry := range n.Log {
		if entry.Type == EventGone {
			s.sessions.recheck(entry.Session)
		}
		s.endings.hear(entry)
	}
	s.subscribers.send(n.Log)
	if len(n.Log) > 0 && n.Log[0].Type == EventImported {
		s.notice(Notice{Missed: true})
	}
}

// warn logs a failure of background work, unless shutdown caused it. A damaged record is logged once.
func (s *Service) warn(ctx context.Context, message string, err error, args ...any) {
	if errors.Is(err, ErrDamaged) {
		if _, logged := s.damaged.LoadOrStore(err.Error(), true); logged {
			return
		}
	}
	if err != nil && ctx.Err() == nil {
		s.log.Warn(message, append(args, "error", err)...)
	}
}
