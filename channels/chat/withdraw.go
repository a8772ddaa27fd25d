package chat

import (
	"context"
	"errors"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// errSending asks for a deletion to be passed again, once its message has become an answer or a vote.
var errSending = errors.New("the deleted message is being stored")

// Deleted takes back a message that has been deleted, as far as that can be done: one that has not gone
// is dropped, and a yes that is waiting for others' no longer counts. After an error, call it again.
func (c *Conversation) Deleted(ctx context.Context, source string) error {
	if err := c.withdraw(ctx, func(_ draft, part Message) bool { return part.Source == source }); err != nil {
		return err
	}
	open, err := c.in.OpenWaits(ctx)
	for _, w := range open {
		i := slices.IndexFunc(w.Quorum.Votes, func(v bridge.Vote) bool { return v.Answer.Source == source })
		if i < 0 {
			continue
		}
		vote := w.Quorum.Votes[i]
		if w, err = c.in.Retract(ctx, w.ID, source); err != nil {
			return err
		}
		for _, t := range among([]bridge.Wait{w}, c.routes(vote.Via)) {
			if cards := t.cards(); w.Open() && len(cards) > 0 {
				there := Message{From: Person{ID: vote.User}, At: Address{Chat: cards[0].Chat}}
				t.Reply(ctx, there, t.Say("chat.delete_retracts")+"\n\n"+t.Card(t.view()).Title)
			}
		}
	}
	return err
}

// withdraw empties the stored messages that match, so that nothing of them is sent.
func (c *Conversation) withdraw(ctx context.Context, match func(d draft, part Message) bool) error {
	var tooLate error
	err := c.remember(ctx, func(all *memory) (changed bool) {
		for _, drafts := range [][]draft{all.Drafts, all.Kept} {
			for i, d := range drafts {
				for _, p := range d.Parts {
					switch {
					case !match(d, p):
					case d.stage == sending && d.KeptAt.IsZero():
						tooLate = errSending
					default:
						drafts[i], changed = drafts[i].with(Message{At: p.At, Source: p.Source, From: p.From, Withdrawn: true}), true
					}
				}
			}
		}
		all.Kept = slices.DeleteFunc(all.Kept, draft.withdrawn)
		return changed
	})
	return errors.Join(err, tooLate)
}

func (d draft) withdrawn() bool {
	return !slices.ContainsFunc(d.Parts, func(p Message) bool { return !p.Withdrawn })
}
