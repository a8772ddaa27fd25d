package chat

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/card"
)

// Many people may share a bot. Whatever one of them sends is dealt with on the routes that [Conversation.routesFor]
// returns, which hold that person's reach. Waits and agents are found through a route, so no command checks for itself.

// routesFor returns those of the routes on which p may act, each limited to what may be shown to p there.
func (c *Conversation) routesFor(p Person, routes []Route) (limited []Route) {
	for _, r := range c.withoutOthersChats(p, routes) {
		route, served := c.in.Route(r.Name)
		if !served || !r.Allows(p.ID) {
			continue
		}
		r.person, r.reach = route.Plan.Person, c.in.Reach(r.account(p))
		if route.Reader == "" {
			// Others read a group, so it shows only what that channel is sent, even to an operator who owns it.
			r.reach = r.reach.Within(c.in.Reach(bridge.Actor{Via: r.Name}))
		}
		limited = append(limited, r)
	}
	return limited
}

// withoutOthersChats leaves out the private chats of p's colleagues. A button's data can name one, but p cannot be there.
func (c *Conversation) withoutOthersChats(p Person, routes []Route) []Route {
	return slices.DeleteFunc(slices.Clone(routes), func(r Route) bool {
		route, _ := c.in.Route(r.Name)
		return route.Plan.Person != "" && route.Reader != "" && route.Reader != p.ID
	})
}

// unlimited returns the routes with all their cards, whoever those are for. It is for
// judging what a message may have been meant for, and what it finds must not be shown.
func unlimited(routes []Route) []Route {
	routes = slices.Clone(routes)
	for i := range routes {
		routes[i].reach = bridge.Reach{}
	}
	return routes
}

// View returns w as a route shows it, if p may act on it there.
func (c *Conversation) View(r Route, p Person, w bridge.Wait) (_ bridge.View, ok bool) {
	if found := among([]bridge.Wait{w}, c.routesFor(p, []Route{r})); len(found) > 0 {
		return found[0].view(), true
	}
	return bridge.View{}, false
}

func (t target) inReach() bool { return t.reach.Sees(t.wait) }

// fromColleague reports whether t is in one person's chat, and is another's.
func (t target) fromColleague() bool {
	return t.person != "" && t.wait.Asker.Owner != "" && t.wait.Asker.Owner != t.person
}

// agentInReach is false for a cover or an approver, who has only the wait.
func (t target) agentInReach() bool {
	return t.reach.SeesAgent(bridge.Agent{Owner: t.wait.Asker.Owner, Project: t.wait.Asker.Project})
}

// refuseWait logs that p has acted on a card that is not for them, and returns what to tell them.
func (c *Conversation) refuseWait(ctx context.Context, t target, p Person) string {
	c.in.Refuse(ctx, t.wait.ID, t.actor(ctx, p), "the question is not theirs to answer here")
	return card.Layout{Language: t.Language}.NotYours(t.wait.Audience())
}

// notToAgent tells someone who had only a wait that their later words have not reached its agent.
func (t target) notToAgent() string {
	return t.Say("to_agent.not_yours", t.wait.Asker.Owner)
}

// admit returns the routes on which m's writer may act. If there are none, it logs a refusal and tells them.
func (c *Conversation) admit(ctx context.Context, m Message, waitID string) []Route {
	if len(m.Routes) == 0 {
		c.in.Refuse(ctx, "", bridge.Actor{By: m.From.Name, User: m.From.ID, Via: c.account.Name}, "wrote in chat "+m.At.Chat+", which no channel posts to")
		return nil
	}
	r := m.Routes[0]
	refuse := func(text string) {
		r.Tell(ctx, Response{To: m.From, At: m.At, Text: card.Literal(text, 0), Unauthorized: true})
	}
	if m.Anonymous {
		c.in.Refuse(ctx, waitID, r.actor(ctx, m.From), "wrote anonymously")
		refuse(r.Say("chat.anonymous"))
		return nil
	}
	admitted := c.routesFor(m.From, m.Routes)
	if len(admitted) == 0 {
		refuse(c.WithPairingHint(r.Language, m, c.refuseUser(ctx, r, m.From, waitID)))
	}
	return admitted
}

// refuseUser logs that someone may not answer, and returns what to tell them. waitID may be empty.
func (c *Conversation) refuseUser(ctx context.Context, r Route, p Person, waitID string) string {
	if r.Allows(p.ID) {
		// They are one of the people, but have no channel here.
		c.in.Refuse(ctx, waitID, bridge.Actor{By: r.DisplayName(ctx, p), User: p.ID, Via: c.account.Name}, "wrote in a chat that is no channel")
		return r.Say("chat.no_channel")
	}
	c.in.Refuse(ctx, waitID, r.actor(ctx, p), "not in the channel's allow list")
	return r.Say("chat.not_allowed", p.ID)
}
