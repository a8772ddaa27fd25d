package rest

import (
	"cmp"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// This file translates what an asker and the server send each other. Each View function gives the
// API's form of a bridge type, and the function after it undoes that. Tests send every field both ways.

// ViewRequest returns a request as the API has it.
func ViewRequest(r bridge.Request) client.Question {
	seconds := func(d *time.Duration) *int64 {
		if d == nil {
			return nil
		}
		return new(wholeSeconds(*d))
	}
	return client.Question{
		Prompt: viewQuestion(r.Question), Origin: ViewAsker(r.Asker), Key: r.Key, Attended: r.Attended, Overtime: r.Overtime, Call: r.Call,
		TimeoutSeconds: seconds(r.Timeout), DefaultTimeoutSeconds: seconds(r.DefaultTimeout), Attachments: Uploads(r.Question.Attachments),
	}
}

// Request undoes ViewRequest, for a request that this identity made.
func (who Identity) Request(q client.Question) (bridge.Request, error) {
	timeout, err := duration("timeoutSeconds", q.TimeoutSeconds)
	defaultTimeout, defaultErr := duration("defaultTimeoutSeconds", q.DefaultTimeoutSeconds)
	return bridge.Request{
		Question: question(q.Prompt), Asker: who.Asker(q.Origin), Key: q.Key, Attended: q.Attended, Overtime: q.Overtime, Call: q.Call,
		Timeout: timeout, DefaultTimeout: defaultTimeout,
	}, cmp.Or(err, defaultErr)
}

func duration(field string, seconds *int64) (*time.Duration, error) {
	switch most := wholeSeconds(bridge.MaxTimeout); {
	case seconds == nil:
		return nil, nil
	case *seconds < 0 || *seconds > most:
		return nil, bridge.Invalid(field, "must be from 1 to %d, or 0 for never", most)
	}
	return new(time.Duration(*seconds) * time.Second), nil
}

func viewQuestion(q bridge.Question) client.Prompt {
	return client.Prompt{
		Question: q.Text, FromContext: q.FromContext, Context: q.Context, Options: q.Options, Multiple: q.Multiple, YesNo: q.YesNo,
		Recommended: q.Recommended, Header: q.Header, Placeholder: q.Placeholder,
		Permission: q.Permission, Scope: client.Scope(q.Scope), Labels: q.Labels, Thread: client.Thread(q.Thread), Questions: viewSteps(q.Steps),
	}
}

func question(p client.Prompt) bridge.Question {
	return bridge.Question{
		Text: p.Question, FromContext: p.FromContext, Context: p.Context, Options: p.Options, Multiple: p.Multiple, YesNo: p.YesNo,
		Recommended: p.Recommended, Header: p.Header, Placeholder: p.Placeholder,
		Permission: p.Permission, Scope: bridge.Scope(p.Scope), Labels: p.Labels, Thread: bridge.Thread(p.Thread), Steps: Steps(p.Questions),
	}
}

// ViewAsker returns an asker as the API has it, which is without its credential.
func ViewAsker(a bridge.Asker) client.Origin {
	return client.Origin{
		SessionID: a.Session, AgentName: a.Agent, Client: a.Client,
		Project: a.Project, Branch: a.Branch, Host: a.Host, Dir: a.Dir, Conversation: a.Conversation, MCP: a.MCP,
	}
}

// Asker undoes ViewAsker, for a request that this identity made.
func (who Identity) Asker(o client.Origin) bridge.Asker {
	return bridge.Asker{
		Credential: who.Credential, Session: o.SessionID, Agent: o.AgentName, Client: o.Client,
		Project: o.Project, Branch: o.Branch, Host: o.Host, Dir: o.Dir, Conversation: o.Conversation, MCP: o.MCP,
	}
}

// ViewTicket returns the reply to a request.
func ViewTicket(t bridge.Ticket) client.Created {
	return client.Created{Wait: View(*t.Wait), Attached: t.Attached, Earlier: t.Earlier != nil}
}

// Ticket undoes ViewTicket, but for the stored record.
func Ticket(c client.Created) bridge.Ticket {
	ticket := bridge.Ticket{WaitID: c.Wait.ID, Session: c.Wait.SessionID, Attached: c.Attached, Deadline: client.Time(c.Wait.ExpiresAt)}
	if c.Earlier {
		ticket.Earlier = new(question(c.Wait.Prompt))
	}
	return ticket
}

// ViewResult returns a result as the API shows it.
func ViewResult(r bridge.Result) client.Result {
	return client.Result{
		Status: string(r.Status), WaitID: r.WaitID, Overtime: r.Overtime, Undelivered: r.Undelivered,
		Answer: r.Answer, Selected: append([]string{}, r.Selected...), TypedAs: r.TypedAs, Answers: viewStepResults(r.Answers),
		Approved: r.Approved, Note: r.Note, By: r.By, Via: r.Via, Next: next(r),
		Images: ViewImages(r.Images), Files: ViewFiles(r.WaitID, r.Files), Uncollected: r.Uncollected,
		AnsweredAt: bridge.Millis(r.AnsweredAt), Unread: r.Unread,
	}
}

// Result undoes ViewResult.
func Result(r client.Result) bridge.Result {
	result := bridge.Result{
		WaitID: r.WaitID, Status: bridge.Status(r.Status), Overtime: r.Overtime, Undelivered: r.Undelivered,
		Answer: r.Answer, Note: r.Note, Selected: r.Selected, TypedAs: r.TypedAs, Answers: stepResults(r.Answers),
		Approved: r.Approved, Actor: bridge.Actor{By: r.By, Via: r.Via}, Files: attachments(r.Files), Uncollected: r.Uncollected,
		AnsweredAt: client.Time(r.AnsweredAt), Unread: r.Unread,
	}
	for _, image := range r.Images {
		result.Images = append(result.Images, bridge.Attachment{ID: image.ID, Image: true, Name: image.Name, Type: image.MimeType, Size: image.Size, Data: image.Data, Path: image.Path})
	}
	return result
}

func next(r bridge.Result) string {
	switch {
	case r.Status == bridge.Answered:
		return ""
	case r.Overtime:
		return "The countdown has ended, and this is not approval. Ask the same question again to restart it."
	case r.Undelivered:
		return "No channel could deliver the question, so only the console shows it. This is not approval. Request this result again."
	case r.Status == bridge.Pending:
		return "Nobody has answered yet, and this is not approval. Request this result again."
	default:
		return "The wait closed with no answer, and this is not approval. Ask again if you still need one."
	}
}
