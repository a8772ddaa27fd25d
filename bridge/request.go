package bridge

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"strconv"
	"time"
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
	// Wait is set only on the server: the record as the request left it. To read it
	// again could fail, and an asker who is told of a failure would not wait for the answer.
	Wait *Wait
}

// fingerprint digests what the person is shown. The client's name and the host are
// left out: a server restart can lose the first, and a key may come back from another host.
//
// Stored waits are found by their fingerprints, so a question must keep the one that it has. To add
// a field, append its name and value to the parts only when it is set. Tests hold both rules.
func fingerprint(q Question, a Asker) string {
	var labels []string
	for _, name := range slices.Sorted(maps.Keys(q.Labels)) {
		labels = append(labels, name, q.Labels[name])
	}
	parts := []string{
		q.Text, q.Context, Digest(q.Options...), Digest(q.Recommended...), Digest(labels...),
		strconv.FormatBool(q.Multiple), strconv.FormatBool(q.YesNo), strconv.FormatBool(q.Permission), q.Header, q.Placeholder,
		q.Thread.ID, q.Thread.Title, a.Agent, a.Project, a.Branch,
	}
	if q.FromContext {
		parts = append(parts, "fromContext")
	}
	if s := q.Scope; !s.IsZero() {
		parts = append(parts, "scope", Digest(s.Command, s.Dir, s.File))
	}
	if q.IsForm() {
		parts = append(parts, "steps", formDigest(q.Steps))
	}
	if len(q.Attachments) > 0 {
		parts = append(parts, "attachments", DigestFiles(q.Attachments))
	}
	return Digest(parts...)
}

// NewWait checks a request and returns the wait that it would make, on the routes that it goes to.
// node is the one that answers for the asker's session.
func (p Policy) NewWait(r Request, routes []Route, node string, now time.Time) (Wait, error) {
	q, err := r.Question.checked()
	if err := cmp.Or(p.checkQuestion(q), err, p.checkSteps(q, r.Asker.Project), r.Asker.Check(), checkLines(line{"key", r.Key, MaxLabel}, line{"call", r.Call, MaxLabel})); err != nil {
		return Wait{}, err
	}
	timeout := *cmp.Or(r.Timeout, p.SetTimeout, r.DefaultTimeout, &p.Timeout)
	if timeout < 0 || timeout > MaxTimeout {
		return Wait{}, Invalid("timeout", "must be at most a year, or 0 for never")
	}

	quorum := p.quorum(q, r.Asker.Project)
	w := newRecord(q, r.Asker, p.RoutesFor(Audience{Owner: r.Asker.Owner, Approvers: quorum.Approvers}, routes), now)
	w.Status, w.Call, w.Fingerprint = Pending, r.Call, fingerprint(q, r.Asker)
	w.Quorum, w.Keyless = quorum, p.Keyless
	if w.OneStep = len(r.Question.Steps) == 1; w.OneStep {
		// Its result differs from that of the same question asked by itself.
		w.Fingerprint = fingerprint(r.Question, r.Asker)
	}
	if r.Key != "" {
		w.Matches, w.Keyed = append(w.Matches, keyMatch(r.Asker, r.Key)), true
	}
	if r.Asker.Session == "" {
		w.Asker.Session, w.Asker.Anonymous = NewID("rest"), true
	}
	if !w.Asker.Anonymous {
		w.Matches = append(w.Matches, sessionMatch(r.Asker.Credential, r.Asker.Session, w.Fingerprint))
		if r.Overtime {
			w.Overtime.Length = p.Grace
		}
	}
	if timeout > 0 {
		w.Deadline = now.Add(timeout).Truncate(time.Microsecond)
	}
	if r.Attended {
		w.Presence.Node = node
	}
	return w.record(Event{Type: EventCreated, At: now, Added: timeout, Deadline: w.Deadline}), nil
}

// CheckNotification refuses a notification that is blank or too long.
func CheckNotification(from Asker, title, message string) error {
	if Blank(message) {
		return Invalid("message", "must not be blank")
	}
	return cmp.Or(checkLength("message", message, MaxText, ""), from.Check(), checkLines(line{"title", title, MaxLabel}))
}

// ContextRule is a Markdown rule that parts a notification's message from its context, which a channel's [Detail] may withhold.
const ContextRule = "\n\n- - -\n\n"

// NewNotification returns a notification on those of the routes that take its project. See [Policy.RoutesFor].
func NewNotification(from Asker, title, message string, routes []Route, now time.Time) Wait {
	w := newRecord(Question{Header: title, Text: message}, from, routes, now)
	w.Status, w.ClosedAt = Notified, now
	return w.record(Event{Type: EventNotified, At: now})
}

func newRecord(q Question, from Asker, routes []Route, now time.Time) Wait {
	w := Wait{ID: newWaitID(now), Question: q, Asker: from, Secret: rand.Text(), CreatedAt: now}
	for _, route := range routes {
		if d, routed := route.Plan.delivery(w, now); routed {
			w.setDelivery(route.Name, d)
		}
	}
	return w
}
