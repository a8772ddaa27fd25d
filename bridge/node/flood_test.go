package node_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/delivery"
)

// handset is a channel that keeps each message that it posts. A post takes a second.
type handset struct {
	mu     sync.Mutex
	posted []bridge.View
	down   atomic.Bool
}

func (p *handset) Sync(_ context.Context, w bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	if p.down.Load() {
		return last, errors.New("no route to host")
	}
	if !last.Empty() || !w.Open() && w.Status != bridge.Notified {
		return last, nil
	}
	time.Sleep(time.Second)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.posted = append(p.posted, w)
	return bridge.Receipt{Refs: []string{w.ID}}, nil
}

func (p *handset) route(plan bridge.Plan) bridge.Route {
	plan.Quiet.Zone = time.UTC
	return bridge.Route{Name: "phone", Channel: p, Plan: plan}
}

func (p *handset) messages() []bridge.View {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.posted)
}

func (p *handset) texts() (texts []string) {
	for _, w := range p.messages() {
		texts = append(texts, strings.TrimSpace(w.Question.Header+"\n"+w.Question.Text))
	}
	return texts
}

// notify takes a millisecond, so that each notification has a time of its own.
func (n testNode) notify(project, message string) string {
	defer time.Sleep(time.Millisecond)
	return must(n.Notify(n.Context(), bridge.Asker{Credential: "agent", Project: project}, "", message))
}

func TestQuestionGoesAheadOfAnyNumberOfNotifications(t *testing.T) {
	simulate(t, func(w world) {
		person, program := &handset{}, &handset{}
		n := w.node(person.route(bridge.Plan{}), bridge.Route{Name: "ops", Channel: program, Program: true})
		var want []string
		for i := range 60 {
			want = append(want, fmt.Sprint("step ", i))
			n.notify("loop", want[i])
		}
		n.ask(unattended("Deploy?"))
		w.equal(must(n.Channels(w.Context()))[0].QueuedNotifications, 60)
		pass(2 * time.Minute)

		w.equal(program.texts(), slices.Insert(slices.Clone(want), 1, "Deploy?"))
		summary := "59 notifications since 00:00 UTC\n- 00:00:00 · " + strings.Join(want[1:], "\n- 00:00:00 · ")
		w.equal(person.texts(), []string{"step 0", "Deploy?", summary})
		w.equal(must(n.Channels(w.Context()))[0].Queued, 0)

		logged := 0
		for entry := range n.Entries(w.Context()) {
			if entry.Type == bridge.EventNotified {
				logged++
				w.equal(n.wait(entry.WaitID).DeliveryState("phone"), bridge.DeliverySent)
			}
		}
		w.equal(logged, 60)
	})
}

func TestLoopOfNotificationsIsSlowedAndHoldsUpNoOtherAgent(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{}))
		for i := range 90 {
			n.notify("loop", fmt.Sprintf("(%d)", i))
			pass(20 * time.Second)
		}
		n.notify("blog", "Done")
		pass(2 * time.Second)
		w.equal(p.texts()[len(p.texts())-1], "Done")
		pass(10 * time.Minute)

		w.equal(len(p.texts()), 12)
		rest := strings.Join(p.texts(), "\n")
		for i := range 90 {
			var found bool
			_, rest, found = strings.Cut(rest, fmt.Sprintf("(%d)", i))
			w.equal([]any{i, found}, []any{i, true})
		}

		pass(15 * time.Minute)
		n.notify("loop", "Calm again")
		pass(2 * time.Second)
		w.equal(p.texts()[12:], []string{"Calm again"})
	})
}

func TestRepeatsAreCountedInOneLine(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{}))
		for range 5 {
			n.notify("shop", "Still failing")
			pass(3 * time.Second)
		}
		pass(time.Minute)
		w.equal(p.texts(), []string{"Still failing", "4 notifications since 00:00 UTC\n- 00:00:03–00:00:12 ×4 · Still failing"})
	})
}

func TestAfterAnOutageQuestionsComeFirstAndThenOneSummary(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		p.down.Store(true)
		n := w.node(p.route(bridge.Plan{}))
		first := n.notify("shop", "Failed")
		for _, next := range [][2]string{{"my_blog", "```\nopen"}, {"shop", "Passed"}, {"shop", "Failed"}} {
			pass(25 * time.Second)
			n.notify(next[0], next[1])
		}
		n.ask(unattended("Deploy?"))
		pass(25 * time.Second)
		w.equal(n.wait(first).DeliveryState("phone"), bridge.DeliveryRetrying)
		p.down.Store(false)
		pass(time.Minute)
		w.equal(p.texts(), []string{"Deploy?", "4 notifications since 00:00 UTC\n" +
			"- 00:00:00 · shop · Failed\n- 00:00:25 · my_blog\n\n  ```\n  open\n- 00:00:50 · shop · Passed\n- 00:01:15 · shop · Failed"})
	})
}

func TestSummaryKeepsToTheChannelsPlan(t *testing.T) {
	const secret = "API_KEY=Zk3mQ9vB7xL2pT8wR4nY"
	night := bridge.QuietHours{To: time.Hour}
	for name, c := range map[string]struct {
		plan bridge.Plan
		// shown is in the channel's one message, and is empty for no message.
		shown, hidden string
	}{
		"quiet hours": {bridge.Plan{Quiet: night}, "00:00:00 · API_KEY=", "Zk3mQ9vB7xL2pT8wR4nY"},
		"link":        {bridge.Plan{Quiet: night, Detail: bridge.DetailLink}, "link", "API_KEY"},
		"only away":   {plan: bridge.Plan{Quiet: night, OnlyAway: true}},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(w world) {
				p := &handset{}
				n := w.node(p.route(c.plan))
				n.notify("shop", secret)
				n.notify("shop", "Done")
				pass(time.Hour - time.Second)
				w.equal(len(p.messages()), 0)
				pass(time.Minute)
				w.equal(must(n.Channels(w.Context()))[0].Queued, 0)
				if w.equal(len(p.messages()), min(len(c.shown), 1)); c.shown != "" {
					got := p.texts()[0] + string(p.messages()[0].Withheld)
					w.equal([]any{got, strings.Contains(got, c.shown), strings.Contains(got, c.hidden)}, []any{got, true, false})
					w.equal(strings.Contains(n.wait(p.messages()[0].ID).Question.Text, "Done"), true)
				}
			})
		})
	}
}

func TestSummaryThatCannotHoldAllSaysWhereTheRestIs(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{Quiet: bridge.QuietHours{To: time.Minute}, Unmasked: true}))
		for _, letter := range []string{"a", "b", "c"} {
			n.notify("shop", strings.Repeat(letter, bridge.MaxText/2+1))
		}
		pass(2 * time.Minute)
		w.equal([]any{len(p.texts()), strings.HasSuffix(p.texts()[0], "a\n\n✂ 2 more did not fit; the console's event log has them all.")}, []any{1, true})
	})
}

func TestSummaryThatCannotBeStoredIsSentOnce(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{Quiet: bridge.QuietHours{To: time.Minute}}))
		n.notify("shop", "One")
		id := n.notify("shop", "Two")
		pass(time.Second)
		w.store.full.Store(true)
		pass(5 * time.Minute)
		w.store.full.Store(false)
		pass(time.Minute)
		w.equal([]any{len(p.messages()), n.wait(id).Deliveries["phone"].Summary}, []any{1, p.messages()[0].ID})
	})
}

func TestNotificationsStoredWithNoPriorityAreMergedBehindAQuestion(t *testing.T) {
	simulate(t, func(w world) {
		for i := range 3 {
			at := time.Now().Add(time.Duration(i-3) * time.Second)
			w.equal(w.store.Put(w.Context(), bridge.NewChange(bridge.Wait{}, bridge.Wait{
				ID: fmt.Sprint("wait_", i), Status: bridge.Notified, CreatedAt: at, ClosedAt: at, Question: bridge.Question{Text: fmt.Sprint("old ", i)},
				Asker: bridge.Asker{Credential: "agent"}, Deliveries: map[string]bridge.Delivery{"phone": {}}, Events: []bridge.Event{{Rev: 1, Type: bridge.EventNotified, At: at}},
			}, nil)), nil)
		}
		w.equal(must(w.store.Count(w.Context(), "lane:channel:phone")), 3)
		w.node().ask(unattended("Deploy?"))
		p := &handset{}
		n := w.node(p.route(bridge.Plan{}))
		pass(time.Minute)
		w.equal([]any{len(p.texts()), p.texts()[0], strings.Count(p.texts()[1], " · old "), must(n.Channels(w.Context()))[0].Queued}, []any{2, "Deploy?", 3, 0})
	})
}

func TestLoopOfQuestionsYieldsFallsSilentAndSlowsUntilSomeoneAnswers(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{}))
		var last string
		for i := range 35 {
			last = n.ask(unattended(fmt.Sprint("Again? ", i)))
			pass(time.Millisecond)
		}
		other := unattended("Deploy?")
		other.Asker.Project = "blog"
		n.ask(other)
		pass(25 * time.Second)
		loud := slices.DeleteFunc(p.messages(), func(w bridge.View) bool { return w.Quiet })
		w.equal([]any{p.texts()[5], len(p.messages()), len(loud)}, []any{"Deploy?", 21, 6})

		pass(time.Minute)
		w.equal(len(p.messages()), 23)
		n.answer(p.messages()[0].ID)
		pass(20 * time.Second)
		w.equal([]any{len(p.messages()), n.wait(last).DeliveryState("phone")}, []any{36, bridge.DeliverySent})
	})
}

func TestHealthIsOnlyWhatWasObservedSinceTheStart(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{}))
		health := func() []any {
			pass(2 * time.Second)
			h := must(n.Channels(w.Context()))[0]
			return []any{h.State, h.LastError}
		}
		restart := func() {
			n.stop()
			n = w.node(p.route(bridge.Plan{}))
		}
		w.equal(health(), []any{delivery.ChannelUnknown, ""})
		id := n.ask(unattended("Anyone?"))
		w.equal(health(), []any{delivery.ChannelOK, ""})
		restart()
		n.answer(id) // The phone has nothing to send for this.
		pass(time.Minute)
		w.equal(health(), []any{delivery.ChannelUnknown, ""})
		p.down.Store(true)
		w.equal(n.TryChannel(w.Context(), "phone") != nil, true)
		w.equal(health(), []any{delivery.ChannelFailing, "no route to host"})
		restart()
		w.equal(health(), []any{delivery.ChannelUnknown, "no route to host"})
	})
}

func TestSummarizedNotificationThatIsRetriedLeavesItsLane(t *testing.T) {
	simulate(t, func(w world) {
		p := &handset{}
		n := w.node(p.route(bridge.Plan{Detail: bridge.DetailLink}))
		n.notify("shop", "one")
		n.notify("shop", "two")
		id := n.notify("shop", "three")
		pass(time.Minute)
		w.equal(n.wait(id).Deliveries["phone"].Summary != "", true)

		n.SetRoutes([]bridge.Route{p.route(bridge.Plan{})})
		must(n.Retry(w.Context(), id, "phone", bridge.Actor{}))
		pass(time.Minute)
		w.equal(must(n.Channels(w.Context()))[0].Queued, 0)
		w.equal(strings.HasSuffix(p.texts()[len(p.texts())-1], "three"), true)
	})
}
