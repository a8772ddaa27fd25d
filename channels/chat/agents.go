package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
)

const (
	// maxAgents bounds a list of agents, so that it fits in one message.
	maxAgents = 10
	// cardTextLength bounds the task and the last message on an agent's own card.
	cardTextLength = 600
)

// agent is an agent, as one route shows it.
type agent struct {
	Route
	view bridge.Agent
}

// shown returns a as the first of the routes that gets its project, and has it in reach, shows it.
func (c *Conversation) shown(routes []Route, a bridge.Agent) (_ agent, ok bool) {
	for _, r := range routes {
		if route, _ := c.in.Route(r.Name); route.Plan.Projects.Match(a.Project) && r.reach.SeesAgent(a) {
			return agent{r, a.ViewUnder(route.Plan)}, true
		}
	}
	return agent{}, false
}

// agent returns one agent, or ErrNoAgent if none of the routes may show it.
func (c *Conversation) agent(ctx context.Context, routes []Route, id string) (agent, error) {
	stored, err := c.in.Agent(ctx, id)
	if a, ok := c.shown(routes, stored); err == nil && ok {
		return a, nil
	}
	if err == nil || errors.Is(err, bridge.ErrDamaged) {
		err = bridge.ErrNoAgent
	}
	return agent{}, err
}

// agents returns those that the routes may show, with any that have only just gone at the end.
func (c *Conversation) agents(ctx context.Context, routes []Route) (found []agent, err error) {
	all, err := c.in.Agents(ctx)
	for _, stored := range all {
		if a, ok := c.shown(routes, stored); ok {
			found = append(found, a)
		}
	}
	return found, err
}

func (a agent) gone() bool { return a.view.Gone() }

// busy reports whether there is something to interrupt.
func (a agent) busy() bool {
	return a.view.State == bridge.AgentWorking || a.view.State == bridge.AgentWaiting
}

func (a agent) button(label string, verb Verb) Button {
	return Button{Label: label, Action: Action{Verb: verb, AgentID: a.view.ID}}
}

// listAgents lists the agents whose names hold m's text. Each has a button for its card, and one to interrupt it.
func (c *Conversation) listAgents(ctx context.Context, m Message) (response Response, err error) {
	r := m.Routes[0]
	all, err := c.agents(ctx, m.Routes)
	all = slices.DeleteFunc(all, func(a agent) bool {
		return !strings.Contains(strings.ToLower(a.view.Name), strings.ToLower(strings.TrimSpace(m.Text)))
	})
	if len(all) == 0 {
		return Response{Text: card.Literal(r.Say("agents.none"), 0)}, err
	}
	var entries []card.Text
	for i, a := range all[:min(len(all), maxAgents)] {
		number := fmt.Sprintf("%d. ", i+1)
		entries = append(entries, card.Join("", card.Literal(number, card.Bold), a.describe(summaryLength)))
		if !a.gone() {
			response.Buttons = append(response.Buttons, a.button(number+a.view.Name, ShowAgent))
		}
		if a.busy() {
			stop := a.button(r.Say("agents.interrupt_number", i+1), Interrupt)
			stop.Beside = true
			response.Buttons = append(response.Buttons, stop)
		}
	}
	if more := len(all) - maxAgents; more > 0 {
		entries = append(entries, card.Literal(r.Say("agents.more", more, c.account.CommandPrefix), 0))
	}
	response.Text = card.Join("\n\n", append(entries, card.Literal(r.Say("agents.tap_one"), card.Italic))...)
	return response, err
}

// describe says what the agent is doing, with its task and last message shortened to length.
func (a agent) describe(length int) card.Text {
	v := a.view
	state := map[bridge.AgentState]string{
		bridge.AgentWorking: "agents.working", bridge.AgentWaiting: "agents.waiting", bridge.AgentIdle: "agents.idle", bridge.AgentGone: "agents.gone",
	}[v.State]
	if v.State == bridge.AgentWorking && !v.Hooks {
		state = "agents.connected" // MCP alone cannot tell working from idle.
	}
	lines := []card.Text{card.Join(" · ", card.Literal(v.Name, card.Bold), card.Literal(a.Say(state, a.span(time.Since(v.Since))), 0))}
	if place := strings.Join(slices.DeleteFunc([]string{a.whose(), v.Project, v.Branch}, bridge.Blank), " · "); place != "" {
		lines = append(lines, card.Literal(channels.Shorten(place, summaryLength), card.Italic))
	}
	if v.Task != "" {
		lines = append(lines, card.Literal(a.Say("agents.task", channels.Shorten(v.Task, length)), 0))
	}
	if v.LastMessage != "" {
		lines = append(lines, card.Literal(a.Say("agents.said", channels.Shorten(v.LastMessage, length)), 0))
	}
	return card.Join("\n", lines...)
}

// whose names the agent's owner, unless the channel is theirs.
func (a agent) whose() string {
	if a.view.Owner == "" || a.view.Owner == a.person {
		return ""
	}
	return a.Say("card.owner", a.view.Owner)
}

// span gives a duration in its largest unit.
func (r Route) span(d time.Duration) string {
	switch {
	case d < time.Minute:
		return r.Say("format.seconds", int(max(d, 0).Seconds()))
	case d < 2*time.Hour:
		return r.Say("format.minutes", int(d.Minutes()))
	case d < 48*time.Hour:
		return r.Say("format.hours", int(d.Hours()))
	}
	return r.Say("format.days", int(d.Hours())/24)
}

// cardOf returns the agent's own card, to which a reply is a message.
func (c *Conversation) cardOf(ctx context.Context, a agent, inItsTopic bool) Response {
	hint := a.Say("agents.reply_to_message")
	if inItsTopic {
		hint = a.Say("agents.write_in_topic")
	}
	rename := a.button(a.Say("agents.rename"), Rename)
	rename.Beside = true
	buttons := []Button{a.button(a.Say("agents.interrupt"), Interrupt), rename}
	if topics, ok := a.Adapter.(Topics); ok && !inItsTopic && topics.HasTopics(ctx) {
		buttons = append(buttons, a.button(a.Say("agents.open_topic"), OpenTopic))
	}
	grants, revoke := c.grantsOn(ctx, a)
	return Response{Text: card.Join("\n\n", a.describe(cardTextLength), grants, card.Literal(hint, card.Italic)), Buttons: append(buttons, revoke...)}
}

// tapAgent does what a button about an agent says.
func (c *Conversation) tapAgent(ctx context.Context, tap Tap) (Outcome, error) {
	r := slices.Concat(tap.Routes, c.account.Routes())[0]
	admitted := c.routesFor(tap.From, tap.Routes)
	if len(admitted) == 0 && len(tap.Routes) > 0 {
		return Outcome{Alert: true, Text: c.refuseUser(ctx, r, tap.From, "")}, nil
	}
	a, err := c.agent(ctx, admitted, tap.AgentID)
	if err != nil {
		return c.refusal(ctx, r, tap.From, err)
	}
	p := post{Key: tap.Source, Route: a.Name, AgentID: tap.AgentID, To: tap.From, Under: tap.On}
	switch tap.Verb {
	case Send:
		return c.sendKept(ctx, a, tap)
	case Interrupt:
		return c.tell(ctx, a, bridge.Message{Interrupt: true, Source: tap.Source}, p)
	case OpenTopic:
		c.tasks.InTurn("topics", func() { c.openTopic(ctx, a, p) })
		return Outcome{}, nil
	case RevokeAll:
		return c.revokeAll(ctx, a, tap)
	case Rename:
		p.Kind = renamePrompt
	default:
		p.Kind = agentCard
	}
	return Outcome{}, c.addPost(ctx, p)
}

// rename gives an agent the name that m, a reply to the prompt, holds.
func (c *Conversation) rename(ctx context.Context, m Message, prompt post) error {
	r := m.Routes[0]
	var renamed bridge.Agent
	_, err := c.agent(ctx, m.Routes, m.AgentID)
	if err == nil {
		renamed, err = c.in.Rename(ctx, m.AgentID, m.Text, r.actor(ctx, m.From))
	}
	if err != nil {
		o, err := c.refusal(ctx, r, m.From, err)
		if err == nil {
			r.Reply(ctx, m, o.Text)
		}
		return err
	}
	prompt.NamedIn = cmp.Or(prompt.NamedIn, m.At)
	c.posts.put(prompt, true)
	if err := c.savePosts(ctx); err != nil {
		return err
	}
	if a, ok := c.shown(m.Routes, renamed); ok {
		r.Reply(ctx, m, r.Say("agents.renamed", a.view.Name))
		if topics, ok := a.Adapter.(Topics); ok {
			c.tasks.InTurn("topics", func() { topics.RenameTopic(ctx, a.view.ID, a.view.Name) })
		}
	}
	return nil
}

// refusal puts into words why something was not done to an agent. An error that is the store's is returned.
func (c *Conversation) refusal(ctx context.Context, r Route, by Person, err error) (Outcome, error) {
	switch {
	case errors.Is(err, bridge.ErrNoAgent), errors.Is(err, bridge.ErrNotFound), errors.Is(err, bridge.ErrDamaged):
		return Outcome{Alert: true, Text: r.Say("agents.unknown")}, nil
	case is[*bridge.ForbiddenError](err):
		c.in.Refuse(ctx, "", r.actor(ctx, by), err.Error())
		return Outcome{Alert: true, Text: r.Say("agents.forbidden")}, nil
	case is[*bridge.InvalidError](err):
		return Outcome{Alert: true, Text: r.Say("refusal.invalid", err)}, nil
	}
	return Outcome{}, err
}
