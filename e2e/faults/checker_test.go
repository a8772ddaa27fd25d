package faults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// kind is a promise that can be broken.
type kind string

const (
	waitLost     kind = "wait lost"
	answerLost   kind = "answer lost"
	secondWinner kind = "second winner"
	wrongAgent   kind = "answer to the wrong agent"
	wrongPerson  kind = "card, answer or message at the wrong person"
	madeUp       kind = "ending that nobody chose"
	askedTwice   kind = "repeat that did not attach"
	uncollected  kind = "answer returned but not collected"
	neverEnded   kind = "never ended"
	turnedAway   kind = "refused"
	badWebhook   kind = "webhook incomplete or out of order"
	unsettled    kind = "card unsettled"
	strayTwin    kind = "twin that no fault explains"

	messageLost  kind = "message lost"
	strayMessage kind = "message to the wrong agent"
	messageTwice kind = "message repeated with no mark"
	outOfOrder   kind = "messages out of order"
	falseReceipt kind = "message heard but given up"
)

// checker holds a history, indexed, and what has been found in it.
type checker struct {
	history
	verdict
	byID  map[string]bridge.Wait
	byTag map[string][]bridge.Wait
}

// check compares what each side saw with the store's export. It is a pure function.
func check(h history) verdict {
	c := &checker{history: h, byID: map[string]bridge.Wait{}, byTag: map[string][]bridge.Wait{}}
	c.verdict = verdict{violations: map[kind][]string{}, tally: tally{}}
	for _, w := range h.waits {
		if w.Status != bridge.Notified {
			c.byID[w.ID], c.byTag[tag(w)] = w, append(c.byTag[tag(w)], w)
		}
	}
	for f, n := range h.faults {
		c.tally.add("faults", string(f), n)
	}
	c.checkAgents()
	c.checkPeople()
	c.checkLog()
	c.checkWebhook()
	c.checkCards()
	c.checkMessages()
	c.checkOwners()
	return c.verdict
}

func (c *checker) report(k kind, format string, args ...any) {
	c.violations[k] = append(c.violations[k], fmt.Sprintf(format, args...))
}

func tag(w bridge.Wait) string { return tagOf(w.Question.Text, w.Asker.Session) }

func ending(w bridge.Wait) outcome {
	if w.Open() {
		return outcome{}
	}
	return outcome{w.Status, strings.Join(w.Answer.Selected, ",") + w.Answer.Text}
}

// checkAgents: each agent's wait is stored, and the agent learned how that very wait ended.
func (c *checker) checkAgents() {
	for _, q := range c.questions {
		saw, own := c.agents[q.tag], c.byTag[q.tag]
		c.tally.add("questions", string(q.style), 1)
		// `askbridge mcp` repeats a request by itself, so its agent does not see every failure.
		if len(own) > 1+saw.failedCalls && q.style != stdio {
			c.report(askedTwice, "%s has %d waits after %d failed calls", q.tag, len(own), saw.failedCalls)
		}
		if len(saw.accepted) > 0 {
			own = nil
		}
		for _, id := range saw.accepted {
			if w, stored := c.byID[id]; !stored {
				c.report(waitLost, "%s was given %s, which is not stored", q.tag, id)
			} else if own = append(own, w); tag(w) != q.tag {
				c.report(wrongAgent, "%s was given %s, which is %s's", q.tag, id, tag(w))
			}
		}
		same := slices.DeleteFunc(slices.Clone(own), func(w bridge.Wait) bool { return ending(w) != saw.outcome })
		switch got := saw.outcome; {
		case saw.refusal != "":
			c.report(turnedAway, "%s was told: %s", q.tag, saw.refusal)
		case got == outcome{}:
			c.report(neverEnded, "%s (%s) never learned how its wait ended", q.tag, q.style)
		case got.status == bridge.Answered && !strings.HasPrefix(got.answer, q.tag):
			c.report(wrongAgent, "%s got %v", q.tag, got)
		case len(own) == 0:
			c.report(waitLost, "%s got %v, and has no wait in the store", q.tag, got)
		case len(same) == 0:
			c.report(secondWinner, "%s got %v, but %s is stored as %v", q.tag, got, own[0].ID, ending(own[0]))
		case got.status != bridge.Answered || slices.ContainsFunc(same, bridge.Wait.Collected):
		case saw.newSession:
			// Only the asker collects, until its session is known to have gone.
			c.tally.add("answers read but not collected", "by a new session", 1)
		default:
			c.report(uncollected, "%s (%s) got %v from %s", q.tag, q.style, got, same[0].ID)
		}
	}
}

// checkPeople: whoever saw a confirmation won, alone, and every ending is someone's doing or the deadline's.
func (c *checker) checkPeople() {
	tried := map[string][]attempt{}
	for _, a := range c.attempts {
		tried[a.wait] = append(tried[a.wait], a)
		heading := "attempts"
		if a.on == colleague {
			heading = "attempts by a colleague" // The 404 that they get counts as too late.
		}
		c.tally.add(heading, [...]string{"told nothing", "confirmed", "told too late", "refused"}[a.told], 1)
		switch w, stored := c.byID[a.wait]; {
		case !stored:
			c.report(waitLost, "%s was shown on %s, and is not stored", a.wait, a.on)
		case a.told == refused:
			c.report(turnedAway, "%s on %s: %s", a.wait, a.on, a.refusal)
		case a.told == confirmed && ending(w) != a.want:
			c.report(answerLost, "%v was confirmed, but %s is stored as %v", a.want, a.wait, ending(w))
		}
	}
	for id, w := range c.byID {
		winners := slices.DeleteFunc(slices.Clone(tried[id]), func(a attempt) bool { return a.told != confirmed })
		if len(winners) > 1 {
			c.report(secondWinner, "%s confirmed both %v and %v", id, winners[0].want, winners[1].want)
		}
		won := slices.IndexFunc(tried[id], func(a attempt) bool {
			return a.want == ending(w) && a.via == w.ClosedBy.Via && (a.told == confirmed || a.told == nothing)
		})
		switch {
		case w.Open():
			c.report(neverEnded, "%s of %s is still open after %d attempts", id, tag(w), len(tried[id]))
		case won >= 0:
			c.tally.add("waits ended by", string(tried[id][won].on), 1)
		case w.Status == bridge.Expired && !w.Deadline.IsZero() && !w.ClosedAt.Before(w.Deadline):
			c.tally.add("waits ended by", "expiry", 1)
		default:
			c.report(madeUp, "%s is stored as %v via %q", id, ending(w), w.ClosedBy.Via)
		}
	}
}

// checkLog: a wait closes once, and a question gets another wait only when its last is over.
// That takes a failed call by an agent that has no id to go by, and it is counted.
func (c *checker) checkLog() {
	latest, live, closed := map[string]string{}, map[string]bool{}, map[string]bool{}
	for _, e := range c.log {
		w, stored := c.byID[e.WaitID]
		if !stored {
			continue
		}
		switch last := latest[tag(w)]; e.Type {
		case bridge.EventCreated:
			if live[last] {
				c.report(askedTwice, "%s got %s while %s was live", tag(w), w.ID, last)
			} else if last != "" {
				c.tally.add("asked again after a wait was", string(c.byID[last].Status), 1)
			}
			latest[tag(w)], live[w.ID] = w.ID, true
		case bridge.EventResolved:
			if closed[w.ID] {
				c.report(secondWinner, "%s closed twice", w.ID)
			}
			closed[w.ID], live[w.ID] = true, w.Status == bridge.Answered
		case bridge.EventCollected:
			live[w.ID] = false
		default:
		}
	}
}

// checkWebhook: the receiver hears first that a wait was created and last how it ended.
// An event may come again, under the id that it had before.
func (c *checker) checkWebhook() {
	heard := map[string][]hook{}
	for _, h := range c.hooks {
		heard[h.wait] = append(heard[h.wait], h)
		if w, stored := c.byID[h.wait]; !stored {
			c.report(waitLost, "%s reached the webhook, and is not stored", h.wait)
		} else if h.outcome != (outcome{}) && h.outcome != ending(w) {
			c.report(secondWinner, "the webhook got %v, but %s is stored as %v", h.outcome, w.ID, ending(w))
		}
	}
	for id, w := range c.byID {
		hooks := heard[id]
		if len(hooks) == 0 || hooks[0].outcome != (outcome{}) || hooks[len(hooks)-1].outcome != ending(w) {
			c.report(badWebhook, "%s ended as %v, and the webhook got %v", id, ending(w), hooks)
			continue
		}
		first, last := hooks[0], hooks[len(hooks)-1]
		if !w.Open() && first.id == last.id || slices.ContainsFunc(hooks, func(h hook) bool { return h != first && h != last }) {
			c.report(badWebhook, "the events of %s cannot be told from their repeats: %v", id, hooks)
		}
		c.tally.add("webhook", "events", min(len(hooks), 2))
		c.tally.add("webhook", "repeats", max(len(hooks)-2, 0))
	}
}

// checkCards: no card ever shows an ending but the stored one, and each that a receipt names
// shows it at last. Any other is a twin, which needs a fault to explain it: the lost reply to
// its own post, or else one kill or one outage of the store, each of which can catch a channel
// between one send and its receipt.
func (c *checker) checkCards() {
	twins, unexplained := map[post]int{}, map[string]int{}
	for id, card := range c.cards {
		w, stored := c.waitOf(id, card)
		if !stored {
			c.report(waitLost, "%v shows a wait of %s that is not stored", id, card.tag)
			continue
		}
		for _, f := range card.faces {
			if f.outcome != (outcome{}) && f.outcome != ending(w) {
				c.report(secondWinner, "%v showed %v, but %s is stored as %v", id, f.outcome, w.ID, ending(w))
			}
		}
		last := card.faces[len(card.faces)-1]
		c.tally.add("cards", string(id.service), 1)
		if channel, named := receiptFor(w, id); named {
			if last != (face{outcome: ending(w), received: w.Collected(), buttons: w.Open()}) {
				c.report(unsettled, "%v shows %+v, but %s is %v, collected: %t", id, card.faces, w.ID, ending(w), w.Collected())
			}
		} else {
			c.tally.add("twins", string(id.service), 1)
			if last.buttons {
				c.tally.add("twins left open", string(id.service), 1)
			}
			if p := (post{id.service, card.tag}); twins[p] < c.lostPosts[p] {
				twins[p]++
				c.tally.add("twins explained by", "a lost reply", 1)
			} else {
				unexplained[channel]++
				c.tally.add("twins explained by", "a kill or the store", 1)
			}
		}
	}
	excuses := c.faults[nodeKilled]
	for _, f := range storeFaults() {
		excuses += c.faults[f]
	}
	for channel, n := range unexplained {
		if n > excuses {
			c.report(strayTwin, "%s has %d twins from %d faults", channel, n, excuses)
		}
	}
}

// waitOf returns the wait that a card stands for.
func (c *checker) waitOf(id cardID, card card) (w bridge.Wait, stored bool) {
	if card.wait != "" {
		w, stored = c.byID[card.wait]
		return w, stored
	}
	for _, candidate := range c.byTag[card.tag] {
		if _, named := receiptFor(candidate, id); named {
			return candidate, true
		}
		if !stored || ending(candidate) == card.faces[0].outcome {
			w, stored = candidate, true
		}
	}
	return w, stored
}

// receiptFor returns w's channel on a card's service, and whether its receipt names the card.
func receiptFor(w bridge.Wait, id cardID) (channel string, named bool) {
	for channel, d := range w.Deliveries {
		if strings.HasPrefix(channel, string(id.service)) {
			// A phone has one push for a wait, so any receipt stands for it.
			return channel, slices.Contains(d.Receipt.Refs, id.ref) || id.service == bark && !d.Receipt.Empty()
		}
	}
	return "", false
}
