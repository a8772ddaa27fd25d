package bridge

import "strings"

// Result is what a call tells the agent.
type Result struct {
	WaitID string
	Status Status
	// Overtime is set when the wait is pending but its countdown has ended.
	Overtime bool
	// Undelivered is set when the wait is pending and no channel has been able to show it.
	Undelivered bool
	// Answer is the person's text unchanged, or else the chosen labels. When they
	// chose yes or no it is that word, and Note is what they typed beside it.
	Answer   string
	Note     string
	Selected []string
	// TypedAs is [Answer.TypedAs].
	TypedAs string
	// Approved is set for an answered yes-or-no question.
	Approved *bool
	Images   []Image
	Actor
	// Uncollected lists the session's other waits whose answers nobody has fetched.
	Uncollected []string
}

// Result returns the wait's outcome, without its images.
func (w Wait) Result() Result {
	r := Result{WaitID: w.ID, Status: w.Status, Answer: w.Answer.Text, Selected: w.Answer.Selected, TypedAs: w.Answer.TypedAs, Actor: w.ClosedBy}
	r.Overtime = w.Open() && w.Overtime.Running
	if w.Question.YesNo && w.Status == Answered {
		r.Approved = new(w.Approved())
	}
	if r.Answer == "" || w.Question.YesNo && len(r.Selected) > 0 {
		r.Answer, r.Note = w.Chosen(), w.Answer.Text
	}
	return r
}

// Typed returns what the person wrote, apart from what they chose.
func (r Result) Typed() string {
	switch {
	case r.Approved != nil && len(r.Selected) > 0:
		return r.Note
	case r.Answer == strings.Join(r.Selected, ", "):
		return ""
	default:
		return r.Answer
	}
}

// Message returns the whole answer as one text, as [Wait.Message] does.
func (r Result) Message() string {
	return Wait{Question: Question{YesNo: r.Approved != nil}, Answer: Answer{Text: r.Typed(), Selected: r.Selected, TypedAs: r.TypedAs}}.Message()
}
