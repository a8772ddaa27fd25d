package node_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
)

// granting is a node on which Ada has allowed `npm test` for the session of conversation "one".
type granting struct {
	world
	*nodetest.Node
	grant bridge.Wait
}

func npmTest() bridge.Scope { return bridge.Scope{Command: "npm test", Dir: "/shop"} }

func conversation(id string) bridge.Asker {
	return bridge.Asker{Credential: "laptop", Project: "shop", Conversation: id}
}

func withGrant(t *testing.T, test func(g granting)) {
	simulate(t, func(w world) {
		g := granting{world: w, Node: nodetest.New(w.store, node.Options{Policy: bridge.Policy{Grace: grace}})}
		var err error
		if g.grant, err = g.allowForSession(g.permission(conversation("one"), npmTest())); err != nil || !g.grant.Approved() {
			w.Fatalf("the grant is %+v, with error %v", g.grant, err)
		}
		test(g)
	})
}

func (g granting) permission(from bridge.Asker, scope bridge.Scope) bridge.Wait {
	time.Sleep(time.Second)
	return *must(g.Ask(g.Context(), bridge.Request{Asker: from, Question: bridge.Question{Text: "Run it?", YesNo: true, Permission: true, Scope: scope}})).Wait
}

func (g granting) allowForSession(w bridge.Wait) (bridge.Wait, error) {
	w, _, err := g.Answer(g.Context(), w.ID, bridge.Answer{ForSession: true}, bridge.Actor{By: "Ada", Person: "ada", Via: "console"})
	return w, err
}

func (g granting) expectCovered(when string, want bool) {
	g.Helper()
	if w := g.permission(conversation("one"), npmTest()); w.Approved() != want || w.Open() == want {
		g.Errorf("%s, the permission is %s", when, w.Status)
	}
}

func (g granting) require(approvals int, approvers ...string) {
	g.SetPolicy(bridge.Policy{Grace: grace, People: members(approvers...), Rules: []bridge.Rule{{Approvers: approvers, Approvals: approvals}}})
}

func TestGrantAnswersTheSameScopeAndIsLogged(t *testing.T) {
	withGrant(t, func(g granting) {
		w := g.permission(conversation("one"), npmTest())
		if !w.Approved() || w.IsGrant() || w.ClosedBy != (bridge.Actor{By: "Ada", Person: "ada", Via: bridge.ViaGrant}) {
			g.Errorf("the second permission is %+v", w)
		}
		var uses []string
		for e := range g.store.Log(g.Context()) {
			if e.Type == bridge.EventResponded && e.Data["grantId"] == g.grant.ID {
				uses = append(uses, e.WaitID)
			}
		}
		if !slices.Equal(uses, []string{w.ID}) {
			g.Errorf("the log has the uses %v", uses)
		}
	})
}

func TestGrantCoversNothingElse(t *testing.T) {
	withGrant(t, func(g granting) {
		otherKey := conversation("one")
		otherKey.Credential = "desktop"
		for name, w := range map[string]bridge.Wait{
			"another command":      g.permission(conversation("one"), bridge.Scope{Command: "npm test -u", Dir: "/shop"}),
			"another directory":    g.permission(conversation("one"), bridge.Scope{Command: "npm test", Dir: "/shop/x"}),
			"no scope":             g.permission(conversation("one"), bridge.Scope{}),
			"another conversation": g.permission(conversation("two"), npmTest()),
			"another key":          g.permission(otherKey, npmTest()),
			"no conversation":      g.permission(conversation(""), npmTest()),
		} {
			if !w.Open() {
				g.Errorf("a permission with %s is %s", name, w.Status)
			}
			if _, err := g.allowForSession(w); (err != nil) != (name == "no scope" || name == "no conversation") {
				g.Errorf("granting one with %s: %v", name, err)
			}
		}
	})
}

func TestNoIsNeverAGrant(t *testing.T) {
	withGrant(t, func(g granting) {
		w := g.permission(conversation("two"), npmTest())
		if w, _, err := g.Answer(g.Context(), w.ID, bridge.Answer{Selected: []string{bridge.No}, ForSession: true}, bridge.Actor{}); err == nil {
			g.Errorf("the wait is %+v", w)
		}
	})
}

func TestGrantEndsWhenItIsRevoked(t *testing.T) {
	withGrant(t, func(g granting) {
		for range 2 {
			if err := g.Revoke(g.Context(), g.grant.ID, bridge.Actor{Via: "api"}); err != nil {
				g.Fatal(err)
			}
		}
		g.expectCovered("once revoked", false)
		if err := g.Revoke(g.Context(), g.permission(conversation("one"), npmTest()).ID, bridge.Actor{}); !errors.Is(err, bridge.ErrNotFound) {
			g.Errorf("revoking an open wait: %v", err)
		}
	})
}

func TestGrantEndsWithItsConversationThoughThatIsResumed(t *testing.T) {
	withGrant(t, func(g granting) {
		for _, state := range []bridge.AgentState{bridge.AgentIdle, bridge.AgentGone, bridge.AgentWorking} {
			time.Sleep(time.Second)
			must(g.Report(g.Context(), bridge.Report{Asker: conversation("one"), State: state}))
			g.expectCovered("after it is "+string(state), state == bridge.AgentIdle)
		}
	})
}

func TestGrantFollowsTheRulesOfToday(t *testing.T) {
	withGrant(t, func(g granting) {
		g.require(1, "ada", "bob")
		g.expectCovered("while Ada may allow it alone", true)
		g.require(1, "bob")
		g.expectCovered("once Ada may not answer", false)
		g.require(2, "ada", "bob")
		g.expectCovered("once it takes two", false)

		w := g.permission(conversation("one"), npmTest())
		if _, err := g.allowForSession(w); err == nil || !w.View("").Question.Scope.IsZero() {
			g.Errorf("a wait that takes two offers %+v, and granting it gives %v", w.View("").Question.Scope, err)
		}
	})
}

// After a reboot the server never saw the conversation end.
func TestGrantEndsWhenItsConversationIsResumedOnAnotherConnection(t *testing.T) {
	withGrant(t, func(g granting) {
		for _, session := range []string{"before", "before", "after"} {
			from := conversation("one")
			from.Session = session
			must(g.Report(g.Context(), bridge.Report{Asker: from, State: bridge.AgentWorking}))
			g.expectCovered("on the connection "+session, session == "before")
		}
	})
}

func TestGrantDoesNotPassToAnAgentThatTakesOverItsWait(t *testing.T) {
	withGrant(t, func(g granting) {
		scope := bridge.Scope{File: "/shop/cart.go"}
		g.permission(conversation("two"), npmTest())
		r := bridge.Request{Asker: conversation("one"), Key: "edit", Question: bridge.Question{Text: "Edit it?", YesNo: true, Permission: true, Scope: scope}}
		granted := must(g.allowForSession(*must(g.Ask(g.Context(), r)).Wait))
		r.Asker = conversation("two")
		g.equal(must(g.Ask(g.Context(), r)).WaitID, granted.ID)
		g.equal(g.permission(conversation("two"), scope).Status, bridge.Pending)
	})
}

func TestGrantEndsWhenItsChannelNoLongerGetsTheProject(t *testing.T) {
	withGrant(t, func(g granting) {
		g.SetRoutes([]bridge.Route{{Name: g.grant.ClosedBy.Via, Plan: bridge.Plan{Projects: bridge.Projects{"blog"}}}})
		g.expectCovered("once the channel gets another project", false)
	})
}
