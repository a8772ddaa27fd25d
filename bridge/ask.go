package bridge

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"
)

// Request is a question and who asks it.
type Request struct {
	Question Question
	// Asker.Session may be empty, and then one is made up.
	Asker Asker
	// Key lets a repeat attach from any session with the same credential and project.
	Key string
	// Timeout is nil for the default, and zero for never.
	Timeout *time.Duration
	// DefaultTimeout is the client's own default, which only Policy.SetTimeout outranks.
	DefaultTimeout *time.Duration
	// Attended ties the wait to its session: when that goes, so does the wait, after grace.
	Attended bool
	// Overtime asks in rounds, with an [Overtime] of one grace. Such a request also
	// replaces the waits that its session left between rounds. It needs a session.
	Overtime bool
	// Call is the id of the call that will wait for the answer, if there is one.
	Call string
}

// Ticket names the wait that a request made, or attached to.
type Ticket struct {
	WaitID   string
	Session  string
	Attached bool
	// Deadline is zero when there is none.
	Deadline time.Time
	// Earlier is set when nothing was asked, because a wait that the request would have
	// replaced has an answer to collect first. The ticket is for that wait, and this is its question.
	Earlier *Question
	// Wait is set only by [Service.Ask]: the record as the request left it. To read it
	// again could fail, and an asker who is told of a failure would not wait for the answer.
	Wait *Wait
}

// Ask stores a wait, or attaches to the live one that the request repeats.
// Nobody is told of a wait until it is stored.
func (s *Service) Ask(ctx context.Context, r Request) (Ticket, error) {
	r.Asker = s.Policy().bound(r.Asker)
	fresh, err := s.newWait(r)
	if err != nil {
		return Ticket{}, err
	}
	w, err := s.attachOrCreate(ctx, r, fresh)
	if err != nil {
		return Ticket{}, err
	}
	if r.Attended {
		s.Heard(w.Asker.caller())
	}
	ticket := Ticket{WaitID: w.ID, Session: w.Asker.Session, Attached: w.ID != fresh.ID, Deadline: w.Deadline, Wait: &w}
	if w.Fingerprint != fresh.Fingerprint {
		ticket.Earlier = &w.Question
	}
	return ticket, nil
}

// Notify tells people something on every channel, and waits for nothing.
func (s *Service) Notify(ctx context.Context, from Asker, title, message string) (id string, err error) {
	if blank(message) {
		return "", invalid("message", "must not be blank")
	}
	if n := utf8.RuneCountInString(message); n > MaxText {
		return "", invalid("message", "has %d characters; the most is %d", n, MaxText)
	}
	if err := cmp.Or(from.check(), checkLines(line{"title", title, MaxLabel})); err != nil {
		return "", err
	}
	w := s.newNotification(s.Policy().bound(from), title, message)
	for channel := range w.Deliveries {
		w = w.prioritize(channel, PriorityNews)
	}
	w, err = s.put(ctx, Wait{}, w, nil)
	return w.ID, err
}

func (s *Service) newNotification(from Asker, title, message string) Wait {
	w := s.newRecord(Question{Header: title, Text: message}, from)
	w.Status, w.ClosedAt = Notified, w.CreatedAt
	return w.record(Event{Type: EventNotified, At: w.CreatedAt})
}

func (s *Service) newRecord(q Question, from Asker) Wait {
	now := clock()
	w := Wait{ID: newWaitID(now), Question: q, Asker: from, Secret: rand.Text(), CreatedAt: now}
	for _, route := range s.Routes() {
		if d, routed := route.Plan.delivery(w); routed {
			setIn(&w.Deliveries, route.Name, d)
		}
	}
	return w
}

// newWait checks a request and returns the wait that it would make.
func (s *Service) newWait(r Request) (Wait, error) {
	policy := s.Policy()
	q, err := r.Question.checked()
	if err := cmp.Or(policy.checkQuestion(q), err, r.Asker.check(), checkLines(line{"key", r.Key, MaxLabel}, line{"call", r.Call, MaxLabel})); err != nil {
		return Wait{}, err
	}
	timeout := *cmp.Or(r.Timeout, policy.SetTimeout, r.DefaultTimeout, &policy.Timeout)
	if timeout < 0 || timeout > MaxTimeout {
		return Wait{}, invalid("timeout", "must be at most a year, or 0 for never")
	}

	w := s.newRecord(q, r.Asker)
	w.Status, w.Call, w.Fingerprint = Pending, r.Call, fingerprint(q, r.Asker)
	w.Quorum, w.Keyless = policy.quorum(q, r.Asker.Project), policy.Keyless
	if r.Key != "" {
		w.Matches, w.Keyed = append(w.Matches, keyMatch(r.Asker, r.Key)), true
	}
	if r.Asker.Session == "" {
		w.Asker.Session, w.Asker.Anonymous = NewID("rest"), true
	}
	if !w.Asker.Anonymous {
		w.Matches = append(w.Matches, sessionMatch(r.Asker.Credential, r.Asker.Session, w.Fingerprint))
		if r.Overtime {
			w.Overtime.Length = policy.Grace
		}
	}
	if timeout > 0 {
		w.Deadline = w.CreatedAt.Add(timeout).Truncate(time.Microsecond)
	}
	if r.Attended {
		w.Presence.Node = s.node
	}
	return w.record(Event{Type: EventCreated, At: w.CreatedAt, Added: timeout, Deadline: w.Deadline}), nil
}

// fingerprint digests what the person is shown. The client's name and the host are
// left out: a server restart can lose the first, and a key may come back from another host.
func fingerprint(q Question, a Asker) string {
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(q.Labels)) {
		labels = append(labels, name, q.Labels[name])
	}
	return digest(q.Text, q.Context, digest(q.Options...), digest(q.Recommended...), digest(labels...),
		strconv.FormatBool(q.Multiple), strconv.FormatBool(q.YesNo), strconv.FormatBool(q.Permission), q.Header, q.Placeholder,
		q.Thread.ID, q.Thread.Title, a.Agent, a.Project, a.Branch)
}
