package faults

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// soundHistory has one question, answered with a tap in Telegram just ahead of the console.
func soundHistory() history {
	q, now := question{tag: "q000001", style: polling, desk: 1}, time.Unix(1e9, 0)
	won := outcome{bridge.Answered, q.answer(telegramTap)}
	return history{
		questions: []question{q},
		agents:    map[string]agentView{q.tag: {accepted: []string{"w1"}, outcome: won}},
		attempts: []attempt{
			{wait: "w1", on: telegramTap, via: "telegram-1", want: won, told: confirmed},
			{wait: "w1", on: console, via: "console", want: outcome{bridge.Answered, q.answer(console)}, told: tooLate},
		},
		cards: map[cardID]card{
			{telegram, "m1"}: {tag: q.tag, wait: "w1", faces: []face{{buttons: true}, {outcome: won}, {outcome: won, received: true}}},
		},
		hooks:     []hook{{id: "e1", wait: "w1"}, {id: "e2", wait: "w1", outcome: won}},
		exchanges: map[string]exchange{"a": {confirmed: []string{"a-1", "a-2"}, heard: []heard{{text: "a-1"}, {text: "a-2"}}}},
		messages:  []bridge.Message{{Text: "a-1", State: bridge.MessageDelivered}, {Text: "a-2", State: bridge.MessageDelivered}},
		sightings: map[sighting]bool{{1, q.tag, telegram}: true},
		faults:    map[fault]int{}, lostPosts: map[post]int{},
		waits: []bridge.Wait{{
			ID: "w1", Asker: bridge.Asker{Owner: owner(1)}, Question: bridge.Question{Text: q.text()}, Status: bridge.Answered, Answer: bridge.Answer{Selected: []string{won.answer}},
			ClosedAt: now, ClosedBy: bridge.Actor{Via: "telegram-1"}, CollectedAt: now,
			Deliveries: map[string]bridge.Delivery{"telegram-1": {Receipt: bridge.Receipt{Refs: []string{"m1"}}}},
		}},
		log: []bridge.LogEntry{
			{Type: bridge.EventCreated, WaitID: "w1"}, {Type: bridge.EventResolved, WaitID: "w1"}, {Type: bridge.EventCollected, WaitID: "w1"},
		},
	}
}

func TestCheckerFindsEachKindOfViolation(t *testing.T) {
	const tag = "q000001"
	won, lost := soundHistory().attempts[0].want, soundHistory().attempts[1].want
	agentGets := func(saw agentView) func(*history) { return func(h *history) { h.agents[tag] = saw } }
	cardShows := func(faces ...face) func(*history) {
		return func(h *history) { h.cards[cardID{telegram, "m1"}] = card{tag, "w1", faces} }
	}
	hears := func(more ...heard) func(*history) {
		return func(h *history) { h.exchanges["a"] = exchange{confirmed: h.exchanges["a"].confirmed, heard: more} }
	}
	one, two := heard{text: "a-1"}, heard{text: "a-2"}
	addTwins := func(h *history, refs ...string) {
		for _, ref := range refs {
			h.cards[cardID{telegram, ref}] = card{tag, "w1", []face{{buttons: true}}}
		}
	}
	askAgain := func(h *history, at, failedCalls int) {
		h.agents[tag] = agentView{outcome: won, failedCalls: failedCalls}
		again, ended := h.waits[0], outcome{status: bridge.Expired}
		again.ID, again.Status, again.Answer, again.Deadline = "w2", bridge.Expired, bridge.Answer{}, again.ClosedAt
		h.waits, h.hooks = append(h.waits, again), append(h.hooks, hook{id: "e3", wait: "w2"}, hook{"e4", "w2", ended})
		h.log = slices.Insert(h.log, at, bridge.LogEntry{Type: bridge.EventCreated, WaitID: "w2"})
	}

	for name, c := range map[string]struct {
		doctor func(*history)
		want   []kind
	}{
		"nothing is wrong":           {func(*history) {}, nil},
		"an accepted wait is gone":   {agentGets(agentView{accepted: []string{"w9"}, outcome: won}), []kind{waitLost}},
		"a confirmed answer is gone": {func(h *history) { h.attempts[0].told, h.attempts[1].told = nothing, confirmed }, []kind{answerLost}},
		"two are confirmed":          {func(h *history) { h.attempts = append(h.attempts, h.attempts[0]) }, []kind{secondWinner}},
		"the agent gets the loser":   {agentGets(agentView{outcome: lost}), []kind{secondWinner}},
		"a card showed the loser":    {cardShows(face{outcome: lost}, face{outcome: won, received: true}), []kind{secondWinner}},
		"a wait closes twice":        {func(h *history) { h.log = append(h.log, h.log[1]) }, []kind{secondWinner}},
		"another agent's answer":     {agentGets(agentView{outcome: outcome{bridge.Answered, "q000002-console"}}), []kind{wrongAgent}},
		"the winner is told late":    {func(h *history) { h.attempts[0].told = tooLate }, []kind{madeUp}},
		"the wrong surface is named": {func(h *history) { h.waits[0].ClosedBy.Via = "console" }, []kind{madeUp}},
		"the agent never hears":      {agentGets(agentView{accepted: []string{"w1"}}), []kind{neverEnded}},
		"the agent is refused":       {agentGets(agentView{refusal: "HTTP 500"}), []kind{turnedAway}},
		"the mark is missing": {func(h *history) {
			h.waits[0].CollectedAt = time.Time{}
			cardShows(face{outcome: won})(h)
		}, []kind{uncollected}},

		"a repeat of a live wait":      {func(h *history) { askAgain(h, 2, 1) }, []kind{askedTwice}},
		"a repeat of a collected wait": {func(h *history) { askAgain(h, 3, 1) }, nil},
		"a second wait from one call":  {func(h *history) { askAgain(h, 3, 0) }, []kind{askedTwice}},

		"the webhook misses the end":   {func(h *history) { h.hooks = h.hooks[:1] }, []kind{badWebhook}},
		"the webhook misses the start": {func(h *history) { h.hooks = h.hooks[1:] }, []kind{badWebhook}},
		"the webhook is out of order":  {func(h *history) { slices.Reverse(h.hooks) }, []kind{badWebhook}},
		"an event repeats":             {func(h *history) { h.hooks = append(h.hooks, h.hooks...) }, nil},
		"a repeat has a new id":        {func(h *history) { h.hooks = append(h.hooks, hook{"e3", "w1", won}) }, []kind{badWebhook}},

		"a confirmed message is gone":   {func(h *history) { h.messages = h.messages[1:] }, []kind{messageLost}},
		"a message is stored twice":     {func(h *history) { h.messages = append(h.messages, h.messages[0]) }, []kind{messageTwice}},
		"a message stays queued":        {func(h *history) { h.messages[0].State = bridge.MessageQueued }, []kind{neverEnded}},
		"a heard message is given up":   {func(h *history) { h.messages[0].Reason = bridge.ReasonGone }, []kind{falseReceipt}},
		"a message is never heard":      {hears(two), []kind{messageLost}},
		"messages change places":        {hears(two, one), []kind{outOfOrder}},
		"another agent's message":       {hears(one, two, heard{text: "b-1"}), []kind{strayMessage}},
		"a message comes again":         {hears(one, two, one), []kind{messageTwice}},
		"a message comes again, marked": {hears(one, two, heard{"a-1", true}), nil},

		"a card in a colleague's chat":  {func(h *history) { h.sightings[sighting{2, tag, telegram}] = true }, []kind{wrongPerson}},
		"a card on the shared webhook":  {func(h *history) { h.sightings[sighting{0, tag, webhook}] = true }, []kind{wrongPerson}},
		"a push to a colleague's phone": {func(h *history) { h.waits[0].Deliveries["bark-2"] = bridge.Delivery{} }, []kind{wrongPerson}},
		"a wait with no owner":          {func(h *history) { h.waits[0].Asker.Owner = "" }, []kind{wrongPerson}},
		"a colleague's answer":          {func(h *history) { h.waits[0].ClosedBy.Person = owner(2) }, []kind{wrongPerson}},
		"a colleague's message":         {func(h *history) { h.messages[0].Person = owner(2) }, []kind{wrongPerson}},

		"a card stays open":        {cardShows(face{buttons: true}), []kind{unsettled}},
		"a card keeps its buttons": {cardShows(face{won, true, true}), []kind{unsettled}},
		"a card stays at saved":    {cardShows(face{outcome: won}), []kind{unsettled}},
		"a twin with no fault":     {func(h *history) { addTwins(h, "m2") }, []kind{strayTwin}},
		"a twin for each fault": {func(h *history) {
			addTwins(h, "m2", "m3")
			h.faults[nodeKilled], h.lostPosts[post{telegram, tag}] = 1, 1
		}, nil},
		"more twins than faults": {func(h *history) {
			addTwins(h, "m2", "m3")
			h.faults[nodeKilled], h.faults[chatFails], h.lostPosts[post{slack, tag}] = 1, 1, 1
		}, []kind{strayTwin}},
	} {
		t.Run(name, func(t *testing.T) {
			h := soundHistory()
			c.doctor(&h)
			if verdict := check(h); !slices.Equal(slices.Sorted(maps.Keys(verdict.violations)), c.want) {
				t.Errorf("want %q, got:%s", c.want, verdict)
			}
		})
	}
}
