package chat

import (
	"context"
	"errors"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	uploadTries = 3
	uploadPause = time.Second
)

// ErrUnconfirmed marks an upload that may have been posted, though no reply said so. A second try could post it twice.
var ErrUnconfirmed = errors.New("the upload was not confirmed")

// FollowUps sends what follows one card, without a sound. A reply to any of it answers the card's wait.
// Its errors are as those of [bridge.Channel.Sync].
type FollowUps interface {
	SendPage(ctx context.Context, page card.Text) error
	// SendFile sends one of the view's attachments.
	SendFile(ctx context.Context, v bridge.View, a bridge.Attachment) error
}

// FollowUp sends the next thing that follows a posted card, and records that in sent: the card's pages, and then the
// agent's files. It returns a [bridge.UnfinishedError], so that the card is drawn again. Nil means that nothing was left.
func FollowUp(ctx context.Context, to FollowUps, layout card.Layout, v bridge.View, pages []card.Text, sent *card.Progress) error {
	if !v.Wanted() || v.Reminder > 0 {
		return nil
	}
	if unsent := sent.Unsent(pages); len(unsent) > 0 {
		// Allow depends on every page, so a failure is the delivery's own, and is tried for as long.
		if err := to.SendPage(ctx, unsent[0]); err != nil {
			return err
		}
		sent.PageSent(pages)
		return &bridge.UnfinishedError{}
	}
	for _, a := range v.Question.Attachments {
		if _, done := sent.Files[a.ID]; done {
			continue
		}
		var problem string
		switch err := to.SendFile(ctx, v, a); {
		case err == nil:
		case is[*bridge.ThrottledError](err):
			return err
		case errors.Is(err, ErrUnconfirmed):
			problem = layout.Say("attached.unconfirmed")
		case errors.Is(ctx.Err(), context.DeadlineExceeded):
			// Another try would hold up the channel for as long again.
			problem = layout.Say("attached.too_slow")
		case is[*bridge.PermanentError](err), sent.Failures+1 == uploadTries:
			problem = err.Error()
		default:
			sent.Failures++
			return &bridge.UnfinishedError{After: time.Duration(sent.Failures) * uploadPause}
		}
		if sent.Files == nil {
			sent.Files = map[string]string{}
		}
		sent.Files[a.ID], sent.Failures = problem, 0
		return &bridge.UnfinishedError{}
	}
	return nil
}
