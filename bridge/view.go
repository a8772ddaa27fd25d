package bridge

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// View is a wait as one channel may show it. A channel never gets the [Wait] itself.
//
// [Wait.ViewUnder] copies each field by name, down to those of Question, Asker and Answer.
// A field that is added to any of them stays empty here until it is listed there.
type View struct {
	ID        string
	Status    Status
	Rev       int
	CreatedAt time.Time
	Events    []Event

	// Question, Asker and Answer have likely secrets masked, and lack what Withheld names.
	Question Question
	Asker    Asker
	Answer   Answer
	// Agent has no name when the channel shows only a link.
	Agent AgentRef
	// Step is [Wait.Step]. While a form is open, Answer.Steps holds the answers so far.
	Step int
	// Form is set by [View.AtStep], and is the form that Question is a step of.
	Form Question
	// OneStep is [Wait.OneStep].
	OneStep bool
	// Images and Files count the answer's attachments.
	Images, Files int
	// Opener is for [View.OpenFile]. Whoever hands the view to a channel sets it.
	Opener FileOpener
	// Masked is set unless the channel has opted out of masking.
	Masked   bool
	Withheld Detail
	// HidesCode is set when masking may have hidden part of what a permission would run.
	HidesCode bool

	Deadline time.Time
	Frozen   time.Duration
	// InRounds is set when the agent asks again each time that the countdown ends.
	InRounds bool
	// GraceEnds is set once the agent has gone.
	GraceEnds                 time.Time
	StoppedWaiting, Collected bool
	Quorum                    Quorum
	ClosedBy                  Actor
	AtDesk                    DeskOutcome

	// Owner is whose wait it is, and Shares who else has been given it.
	Owner  string
	Shares []Share
	// Reader is the person whose channel it is, if it is anyone's.
	Reader string
	// CanHandOver is set when the card's reader has a colleague who could take the wait. Whoever hands the view to a channel sets it.
	CanHandOver bool
	// LeftOut is set in the private chat of someone whom the wait's rule does not name. Whoever hands the view to a channel sets it.
	LeftOut bool

	// Revoked is set once the wait's grant has been.
	Revoked bool

	// AnswerToken and ReadToken end this channel's reply links. The second only reads.
	AnswerToken, ReadToken string
	// Receipts is [Delivery.Cards]. The four fields after it are the delivery's too.
	Receipts          []Receipt
	Picked            []int
	Redraws, Failures int
	RemindAt          time.Time

	// Quiet asks for a card that makes no sound.
	Quiet bool
	// Reminder is n for the card of the nth reminder, and 0 for the wait's own.
	Reminder int
	// ThreadStart is the receipt for the first message of the wait's thread. It is empty when this wait is the first.
	ThreadStart Receipt
	// Chat leads to an open wait's card on another channel, for a route with OpensChat.
	Chat ChatLink
	// Withdrawn is set when the channel has been removed, or may no longer show the wait. The wait is shown as canceled, but is still open elsewhere.
	Withdrawn bool
}

// View returns what a channel may show of the wait, by the plan that the wait was queued under.
func (w Wait) View(channel string) View { return w.ViewUnder(channel, Plan{Unmasked: true}) }

// ViewUnder is View by the stricter of that plan and p.
func (w Wait) ViewUnder(channel string, p Plan) View {
	d, q, from := w.Deliveries[channel], w.Question, w.Asker
	v := View{
		ID: w.ID, Status: w.Status, Rev: w.Rev(), CreatedAt: w.CreatedAt, Quiet: w.Quiet,
		Deadline: w.Deadline, Frozen: w.Frozen, InRounds: w.Overtime.Length > 0,
		GraceEnds: w.Presence.GraceEnds, StoppedWaiting: w.StoppedWaiting(), Collected: w.Collected(),
		Quorum: Quorum{Approvers: w.Quorum.Approvers, Needed: w.Quorum.Needed}, ClosedBy: w.ClosedBy.shown(), AtDesk: w.AtDesk,
		AnswerToken: w.Token(Link{Channel: channel}), ReadToken: w.Token(Link{Channel: channel, ReadOnly: true}),
		Receipts: d.Cards(), Picked: d.Picked, Redraws: d.Redraws, Failures: d.Failures, RemindAt: d.RemindAt,
		Owner: from.Owner, Reader: cmp.Or(p.Person, d.Person), Shares: slices.Clone(w.Shares),
	}
	for _, e := range w.Events {
		v.Events = append(v.Events, Event{Rev: e.Rev, Type: e.Type, At: e.At, Added: e.Added, Deadline: e.Deadline, Actor: e.Actor.shown(), To: e.To})
	}
	for _, vote := range w.Quorum.Votes {
		v.Quorum.Votes = append(v.Quorum.Votes, Vote{Actor: vote.shown(), At: vote.At})
	}
	if d.Detail == DetailLink || p.Detail == DetailLink {
		v.Question.Thread.ID, v.Agent.ID, v.Withheld = q.Thread.ID, w.Agent.ID, DetailLink
		return v
	}

	v.Question = Question{
		Text: q.Text, Context: q.Context, Header: q.Header, Placeholder: q.Placeholder, Thread: Thread{ID: q.Thread.ID, Title: q.Thread.Title},
		Options: slices.Clone(q.Options), Recommended: q.Recommended, Multiple: q.Multiple, YesNo: q.YesNo, Permission: q.Permission,
		Scope: w.GrantableBy(cmp.Or(p.Person, d.Person)),
	}
	v.Agent = AgentRef{ID: w.Agent.ID, Name: w.Agent.Name}
	v.Asker = Asker{
		Credential: from.Credential, Session: from.Session, Agent: from.Agent, Client: from.Client,
		Project: from.Project, Branch: from.Branch, Host: from.Host,
	}
	v.Answer = Answer{Text: w.Answer.Text, Selected: w.Answer.Selected, TypedAs: w.Answer.TypedAs, ForSession: w.Answer.ForSession}
	v.Revoked = w.Revoked
	images, files := SplitImages(w.Answer.Attachments)
	v.Question.Attachments, v.Images, v.Files = shownFiles(q.Attachments), len(images), len(files)
	v.showForm(w)
	if v.Masked = !d.Unmasked || !p.Unmasked; v.Masked {
		v.mask(q)
	}
	if d.Detail != DetailQuestion && p.Detail != DetailQuestion {
		return v
	}
	if q.FromContext {
		v.Question.Text = ""
	}
	if q.hasHeadline() {
		v.Question.Header = ""
	}
	v.withholdDescriptions()
	v.Question.Scope = Scope{}
	if q.Context != "" || len(q.Labels) > 0 || len(q.Attachments) > 0 {
		v.Question.Context, v.Question.Attachments, v.Withheld = "", nil, DetailQuestion
	}
	if message, _, hasContext := strings.Cut(v.Question.Text, ContextRule); hasContext && w.Status == Notified {
		v.Question.Text, v.Withheld = message, DetailQuestion
	}
	return v
}

func (a Actor) shown() Actor { return Actor{By: a.By, User: a.User, Person: a.Person, Via: a.Via} }

// LastView is what a removed channel shows for good. An open wait is closed there, though not elsewhere.
func (w Wait) LastView(channel string, p Plan, now time.Time) View {
	if !w.Open() {
		return w.ViewUnder(channel, p)
	}
	v := w.close(Canceled, EventCanceled, Actor{}, now).ViewUnder(channel, p)
	v.Withdrawn = true
	return v
}

// Open reports whether the wait still takes an answer.
func (v View) Open() bool { return v.Status == Pending }

// Wanted reports whether the wait deserves a new card, which one that has closed does not.
func (v View) Wanted() bool { return v.Open() || v.Status == Notified }

// Whole reports whether the view has all that a person must read to approve.
func (v View) Whole() bool { return v.Withheld == DetailFull && !v.HidesCode }

// Ruled reports whether only named people may answer. A reply link names nobody, so it then only reads.
func (v View) Ruled() bool { return len(v.Quorum.Approvers) > 0 }

// Denied is [Wait.Denied].
func (v View) Denied() bool { return v.wait().Denied() }

// Reversals counts the times that the answer went back to uncollected. A channel that skips an unchanged card adds it to
// what it compares. The card may have shown the other state meanwhile, by an update whose receipt was lost.
func (v View) Reversals() (n int) {
	for _, e := range v.Events {
		if e.Type == EventUncollected {
			n++
		}
	}
	return n
}

// Result is [Wait.Result].
func (v View) Result() Result { return v.wait().Result() }

// Describe is [Wait.Describe].
func (v View) Describe(e Event) LogEntry { return v.wait().Describe(e) }

// wait lets the view use the rules of a wait, on only what it may show.
func (v View) wait() Wait {
	v.Asker.Owner = v.Owner
	return Wait{
		ID: v.ID, Status: v.Status, Question: v.Question, Asker: v.Asker, Answer: v.Answer,
		Quorum: v.Quorum, ClosedBy: v.ClosedBy, AtDesk: v.AtDesk, Quiet: v.Quiet, OneStep: v.OneStep,
	}
}
