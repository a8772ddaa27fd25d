package rest

import (
	"math"
	"time"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// View returns a wait as the API shows it. Nothing in it can answer the wait.
func View(w bridge.Wait) client.Wait {
	view := client.Wait{
		ID: w.ID, Prompt: viewQuestion(w.Question), Origin: ViewAsker(w.Asker), Credential: w.Asker.Credential, Agent: client.AgentRef(w.Agent),
		Status: string(w.Status), CreatedAt: bridge.Millis(w.CreatedAt), ExpiresAt: bridge.Millis(w.Deadline),
		Owner: w.Asker.Owner, SharedWith: w.SharedWith,
		Attachments: ViewFiles(w.ID, w.Question.Attachments), StoppedWaiting: w.StoppedWaiting(),
	}
	view.Scope = client.Scope(w.Grantable())
	for _, share := range w.Shares {
		view.Shares = append(view.Shares, client.Share(share))
	}
	if w.Quorum.Needed > 0 {
		view.Approvals = &client.Approvals{Approvers: w.Quorum.Approvers, Needed: w.Quorum.Needed, Given: w.Quorum.Voters()}
	}
	if w.Open() {
		view.FrozenSeconds, view.InterruptsAt = wholeSeconds(w.Frozen), bridge.Millis(w.Presence.GraceEnds)
		view.Overtime, view.Quiet = w.Overtime.Running, w.Quiet
		view.Progress = viewProgress(w.Progress)
		return view
	}
	message := w.Message()
	images, files := bridge.SplitImages(w.Answer.Attachments)
	view.Ending = &client.Ending{
		ResolvedAt: bridge.Millis(w.ClosedAt), Resolution: w.Status.Resolution(),
		UserMessage: message, FinalMessageLength: utf8.RuneCountInString(message),
		Selected: w.Answer.Selected, Answers: viewStepResults(w.Result().Answers), Images: ViewImages(images), Files: ViewFiles(w.ID, files),
		By: w.ClosedBy.By, Via: w.ClosedBy.Via, CollectedAt: bridge.Millis(w.CollectedAt), AtDesk: string(w.AtDesk),
		ForSession: w.Answer.ForSession, GrantID: w.Grant,
	}
	if w.Approved() || w.Denied() {
		view.Approved = new(w.Approved())
	}
	view.Late, view.Corrections = viewReplies(w.Late), viewReplies(w.Corrections)
	if w.Status == bridge.Interrupted {
		view.InterruptReason = bridge.ReasonSessionClosed
	}
	return view
}

func viewReplies(replies []bridge.LateReply) (views []client.LateReply) {
	for _, r := range replies {
		views = append(views, client.LateReply{At: bridge.Millis(r.At), By: r.By, Via: r.Via, Message: r.Text})
	}
	return views
}

// Views returns waits as the API lists them: never nil, and each open one with its time left.
func Views(waits []bridge.Wait) []client.Wait {
	views, now := make([]client.Wait, len(waits)), time.Now()
	for i, w := range waits {
		views[i] = View(w)
		switch {
		case !w.Open():
		case w.Deadline.IsZero():
			views[i].RemainingSeconds = new(int64(-1))
		default:
			views[i].RemainingSeconds = new(wholeSeconds(max(w.Deadline.Sub(now), 0)))
		}
	}
	return views
}

func wholeSeconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }

// Accepted is the reply to an answer that won. It says why any of its files were left out.
func Accepted(refused []error) Object {
	reply := Object{"ok": true}
	if len(refused) > 0 {
		reasons := make([]string, len(refused))
		for i, err := range refused {
			reasons[i] = err.Error()
		}
		reply["refusedFiles"], reply["refusedImages"] = reasons, reasons
	}
	return reply
}
