package chat

import (
	"context"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// maxGrants bounds the grants that an agent's card lists.
const maxGrants = 3

// grantsOn returns what an agent's card says of its grants, and the button that revokes them.
func (c *Conversation) grantsOn(ctx context.Context, a agent) (card.Text, []Button) {
	grants, err := c.grants(ctx, a)
	if err != nil {
		return card.Literal(a.Say("grant.unknown"), 0), nil
	}
	if len(grants) == 0 {
		return nil, nil
	}
	route, _ := c.in.Route(a.Name)
	lines := []card.Text{card.Literal(a.Say("grant.list", len(grants)), card.Bold)}
	for _, w := range grants[max(len(grants)-maxGrants, 0):] {
		// The channel's detail may keep a scope back.
		if scope := w.ViewUnder(a.Name, route.Plan).Question.Scope; !scope.IsZero() {
			lines = append(lines, card.Join("", card.Literal("• ", 0), card.Layout{Language: a.Language}.Scope(scope)))
		}
	}
	if more := len(grants) - maxGrants; more > 0 {
		lines = append(lines, card.Literal(a.Say("grant.more", more), 0))
	}
	return card.Join("\n", lines...), []Button{a.button(a.Say("grant.revoke_all"), RevokeAll)}
}

func (c *Conversation) grants(ctx context.Context, a agent) ([]bridge.Wait, error) {
	stored, err := c.in.Agent(ctx, a.view.ID)
	if err != nil {
		return nil, err
	}
	return c.in.Grants(ctx, stored)
}

// revokeAll has an agent asked again about all that it was allowed for the session.
func (c *Conversation) revokeAll(ctx context.Context, a agent, tap Tap) (Outcome, error) {
	grants, err := c.grants(ctx, a)
	for _, w := range grants {
		if err == nil {
			err = c.in.Revoke(ctx, w.ID, a.actor(ctx, tap.From))
		}
	}
	// The card that was tapped still lists them.
	if cards := c.posts.where(func(p post) bool { return p.At.same(tap.On) }); err == nil && len(cards) > 0 {
		redrawn := cards[0]
		redrawn.Key, redrawn.Finished = tap.Source, false
		err = c.addPost(ctx, redrawn)
	}
	if err != nil {
		return c.refusal(ctx, a.Route, tap.From, err)
	}
	return Outcome{Alert: true, Text: a.Say("grant.revoked_all")}, nil
}
