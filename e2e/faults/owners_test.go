package faults

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// Each desk is one member's. They have a personal key, and a machine whose agents ask with a key that they own.

// owner names a desk's person. Desk 0 is the common pool, which is nobody's.
func owner(desk int) string {
	if desk == 0 {
		return ""
	}
	return fmt.Sprint("person-", desk)
}

func personalKey(desk int) string { return deskKey("personal", desk) }
func machineKey(desk int) string  { return deskKey("machine", desk) }

func deskKey(use string, desk int) string {
	if desk == 0 {
		return operatorKey
	}
	return fmt.Sprintf("fault-test-%s-key-%010d", use, desk)
}

// ownerConfig returns the tables of a desk's person and of their machine.
func ownerConfig(desk int) string {
	return fmt.Sprintf("[people.%s]\napi_key = '%s'\ntelegram = %d\nslack = '%s'\n[agents.machine-%d]\nkey = '%s'\nowner = '%[1]s'\n",
		owner(desk), personalKey(desk), telegramUser(desk), slackUser(desk), desk, machineKey(desk))
}

// colleague returns the next desk.
func (s script) colleague(desk int) int { return desk%s.desks + 1 }

// startMachines gives a desk an `askbridge mcp` in a home of its own, if any of its agents asks over stdio.
func (c *cluster) startMachines(t *testing.T, questions []question) {
	c.machines = map[int]*harness.Agent{}
	for _, q := range questions {
		if q.desk > 0 && q.style == stdio && c.machines[q.desk] == nil {
			home, n := harness.NewHome(t), c.any()
			home.Binary, home.Env = n.Binary, []string{"ASKBRIDGE_URL=" + n.URL, "ASKBRIDGE_AGENT_KEY=" + machineKey(q.desk)}
			c.machines[q.desk] = home.Agent(harness.Stdio)
		}
	}
}

// sighting is a question that was shown to a desk's person, or with desk 0 on the shared webhook.
type sighting struct {
	desk int
	tag  string
	on   service
}

func (l *ledger) sight(s sighting) { l.write(func(h *history) { h.sightings[s] = true }) }

// browse has one of the members list the open waits.
func (p *people) browse(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, callLimit/2)
	defer cancel()
	desk := 1 + rand.IntN(p.script.desks)
	waits, _ := p.cluster.any().as(personalKey(desk)).Waits(ctx) // A node that is down shows nothing.
	for _, w := range waits {
		p.ledger.sight(sighting{desk, tagOf(w.Question, w.SessionID), console.service()})
	}
}

// intrude has a colleague try to answer a desk's wait, ahead of its own person.
func (p *people) intrude(ctx context.Context, s *sitting) {
	ctx, cancel := context.WithTimeout(ctx, callLimit/2)
	defer cancel()
	a := attempt{wait: s.wait, on: colleague, via: string(console), want: outcome{bridge.Answered, s.answer(colleague)}}
	a.told, a.refusal = readReply(p.cluster.any().as(personalKey(p.script.colleague(s.desk))).Respond(ctx, s.wait, client.Reply{Message: a.want.answer}))
	p.record(a)
}

// checkOwners: a desk's question is stored as its person's, is shown to nobody else, and is ended by nobody else.
// Nobody else's message reaches their agent.
func (c *checker) checkOwners() {
	desks := map[string]int{}
	for _, q := range c.questions {
		desks[q.tag] = q.desk
	}
	for s := range c.sightings {
		if desk := desks[s.tag]; desk != 0 && desk != s.desk {
			c.report(wrongPerson, "%s of desk %d was shown to desk %d on %s", s.tag, desk, s.desk, s.on)
		} else if desk != 0 {
			c.tally.add("owned questions seen by their owner", string(s.on), 1)
		}
	}
	for _, w := range c.byID {
		desk := desks[tag(w)]
		if w.Asker.Owner != owner(desk) {
			c.report(wrongPerson, "%s of desk %d is stored as %q's", w.ID, desk, w.Asker.Owner)
		}
		if by := w.ClosedBy.Person; desk != 0 && by != "" && by != owner(desk) {
			c.report(wrongPerson, "%s of desk %d was ended by %s", w.ID, desk, by)
		}
		for channel := range w.Deliveries {
			if name, _, _ := strings.Cut(channel, "-"); channel != channelName(service(name), desk) {
				c.report(wrongPerson, "%s of desk %d went to %s", w.ID, desk, channel)
			}
		}
	}
	// A message starts with its listener's name, or with a question's tag if it is a reply that came late.
	for name, e := range c.exchanges {
		desks[name] = e.desk
	}
	for _, m := range c.messages {
		if name, _, _ := strings.Cut(m.Text, "-"); m.Person != owner(desks[name]) {
			c.report(wrongPerson, "%s is stored as a message from %q", m.Text, m.Person)
		}
	}
}
