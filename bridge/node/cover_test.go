package node_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

// ownChannel is a board that also remembers the last view of each wait.
type ownChannel struct {
	board
	views sync.Map
}

func (p *ownChannel) Sync(ctx context.Context, v bridge.View, last bridge.Receipt) (bridge.Receipt, error) {
	if last.Empty() && !v.Wanted() {
		return last, nil
	}
	receipt, err := p.board.Sync(ctx, v, last)
	if err == nil {
		p.views.Store(v.ID, v)
	}
	return receipt, err
}

func (p *ownChannel) view(id string) bridge.View {
	stored, _ := p.views.Load(id)
	v, _ := stored.(bridge.View)
	return v
}

// office is ada, bob and cy, each with a phone and an agent key of their own name.
type office struct {
	testNode
	policy bridge.Policy
	phones map[string]*ownChannel
	plans  map[string]bridge.Plan
}

func inOffice(t *testing.T, people map[string]bridge.Person, test func(o *office)) {
	simulate(t, func(w world) {
		o := &office{phones: map[string]*ownChannel{}, plans: map[string]bridge.Plan{}}
		o.world, o.policy = w, bridge.Policy{Grace: grace, People: map[string]bridge.Person{}, Owners: map[string]string{}}
		for _, name := range []string{"ada", "bob", "cy"} {
			o.policy.People[name], o.policy.Owners[name], o.phones[name] = people[name], name, &ownChannel{}
		}
		o.start()
		test(o)
	})
}

// start starts a node, in place of the one that runs.
func (o *office) start() {
	if o.stop != nil {
		o.stop()
	}
	var routes []bridge.Route
	for name, p := range o.phones {
		plan := o.plans[name]
		plan.Person = name
		routes = append(routes, bridge.Route{Name: name, Channel: p, Plan: plan})
	}
	o.testNode = o.nodeUnder(o.policy, routes...)
}

// change replaces one person's settings while the node runs.
func (o *office) change(name string, to bridge.Person) {
	o.policy.People = map[string]bridge.Person{"ada": o.policy.People["ada"], "bob": o.policy.People["bob"], "cy": o.policy.People["cy"]}
	o.policy.People[name] = to
	o.SetPolicy(o.policy)
	pass(time.Second)
}

func (o *office) asks(owner string, q bridge.Question) string {
	id := o.ask(bridge.Request{Question: q, Asker: bridge.Asker{Credential: owner, Project: "shop", Conversation: "one"}})
	pass(time.Second)
	return id
}

func (o *office) adaAsks() string { return o.asks("ada", bridge.Question{Text: "Continue?"}) }

// expectCards checks whose phones show a wait.
func (o *office) expectCards(id string, want ...string) {
	o.Helper()
	var got []string
	for name, p := range o.phones {
		if p.view(id).ID != "" {
			got = append(got, name)
		}
	}
	slices.Sort(got)
	o.equal(got, want)
}

func (o *office) setCovered(person string, on bool) {
	o.Helper()
	o.equal(o.SetCovered(o.Context(), person, on, as(person)), nil)
	pass(time.Second)
}

func (o *office) refused(err error, reason string) {
	o.Helper()
	if err == nil || !strings.Contains(err.Error(), reason) {
		o.Fatalf("got %v, want a refusal with %q", err, reason)
	}
}

func as(person string) bridge.Actor { return bridge.Actor{By: person, Person: person, Via: "api"} }

// quietMinutes are quiet hours on the simulated clock, which starts at midnight.
func quietMinutes(from, to time.Duration) bridge.QuietHours {
	return bridge.QuietHours{From: from * time.Minute, To: to * time.Minute, Zone: time.UTC}
}

func TestCoverGetsWhatIsStillOpenAfterTheDelayThoughTheServerRestarts(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob", CoverAfter: 10 * time.Minute}}, func(o *office) {
		answered, open := o.adaAsks(), o.adaAsks()
		o.answer(answered)
		o.start()
		pass(9 * time.Minute)
		o.expectCards(open, "ada")
		pass(time.Minute)
		o.expectCards(answered, "ada")
		o.expectCards(open, "ada", "bob")
		for _, name := range []string{"ada", "bob"} {
			v := o.phones[name].view(open)
			o.equal([]any{v.Reader, v.Owner, v.Shares}, []any{name, "ada", []bridge.Share{{Person: "bob", Cover: true}}})
		}

		_, _, err := o.Answer(o.Context(), open, bridge.Answer{Text: "go"}, as("bob"))
		pass(time.Second)
		o.equal([]any{err, o.phones["ada"].view(open).ClosedBy.Person, o.phones["bob"].view(open).Status}, []any{nil, "bob", bridge.Answered})
		o.equal(o.wait(open).Indexes()[bridge.ClockLane].IsZero(), true)
	})
}

func TestQuietHoursHoldAPersonsCardsAndSendQuestionsToTheirCover(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob", Quiet: quietMinutes(5, 15)}}, func(o *office) {
		o.plans["ada"] = bridge.Plan{Quiet: quietMinutes(10, 20)}
		o.start()
		evening := o.adaAsks()
		o.expectCards(evening, "ada")
		pass(5 * time.Minute)
		night, news := o.adaAsks(), must(o.Notify(o.Context(), bridge.Asker{Credential: "ada"}, "", "Built"))
		pass(time.Minute)
		o.expectCards(evening, "ada", "bob")
		o.expectCards(night, "bob")
		o.expectCards(news)

		pass(10 * time.Minute) // Hers are over, and her phone's are not.
		morning := o.adaAsks()
		o.expectCards(night, "bob")
		pass(5 * time.Minute)
		o.expectCards(night, "ada", "bob")
		o.expectCards(morning, "ada")
		o.equal([]int{o.phones["ada"].count(), o.phones["bob"].count()}, []int{4, 2})
	})
}

func TestEndingQuietHoursEarlySendsWhatTheyHeld(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Quiet: quietMinutes(0, 30)}}, func(o *office) {
		id := o.adaAsks()
		o.expectCards(id)
		o.change("ada", bridge.Person{})
		o.expectCards(id, "ada")
	})
}

func TestCoverSwitchSendsOpenAndNewQuestionsOfThatPersonOnly(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}, "cy": {Cover: "bob"}}, func(o *office) {
		before, cys := o.adaAsks(), o.asks("cy", bridge.Question{Text: "Mine?"})
		o.setCovered("ada", true)
		during := o.adaAsks()
		o.setCovered("ada", false)
		o.expectCards(before, "ada", "bob")
		o.expectCards(during, "ada", "bob")
		o.expectCards(o.adaAsks(), "ada")
		o.expectCards(cys, "cy")

		for person, want := range map[string]string{"bob": "cover is not set for bob", "": "only a person has a cover", "eve": `"eve" is not one`} {
			o.refused(o.SetCovered(o.Context(), person, true, as(person)), want)
		}
	})
}

func TestCoverWhoIsOffPassesItOnAndACycleWaitsForSomeoneToReturn(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}, "bob": {Cover: "cy"}, "cy": {Cover: "ada", Quiet: quietMinutes(5, 10)}}, func(o *office) {
		o.setCovered("ada", true)
		o.setCovered("bob", true)
		o.expectCards(o.adaAsks(), "ada", "cy")

		pass(5 * time.Minute)
		first := o.adaAsks()
		o.expectCards(first, "ada")
		pass(5 * time.Minute)
		o.expectCards(first, "ada", "cy")

		o.setCovered("cy", true)
		second := o.adaAsks()
		o.expectCards(second, "ada")
		o.setCovered("bob", false)
		o.expectCards(second, "ada", "bob")
	})
}

func TestCoverGetsTheQuestionWhenTheOwnersChannelsHaveFailed(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}, "bob": {Cover: "cy"}}, func(o *office) {
		o.phones["ada"].before, o.phones["bob"].before = broken().before, broken().before
		id := o.adaAsks()
		o.expectCards(id)
		pass(time.Minute)
		o.expectCards(id, "cy")
	})
}

func TestCoverGetsTheQuestionWhenTheOwnersChannelNoLongerRuns(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob", HasChannel: true}}, func(o *office) {
		earlier := o.adaAsks()
		o.expectCards(earlier, "ada")
		o.SetRoutes(slices.DeleteFunc(slices.Clone(o.Routes()), func(r bridge.Route) bool { return r.Name == "ada" }))
		o.expectCards(o.adaAsks(), "bob")
		o.equal(o.wait(earlier).SharedWith, []string{"bob"})
	})
}

func TestCoverWhomNoCardWouldReachIsTheLastResort(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}, "bob": {Cover: "cy"}}, func(o *office) {
		o.plans["bob"] = bridge.Plan{Quiet: quietMinutes(0, 30)}
		o.start()
		o.setCovered("ada", true)
		o.equal(o.wait(o.adaAsks()).SharedWith, []string{"cy"})
		o.change("bob", bridge.Person{})
		o.equal(o.wait(o.adaAsks()).SharedWith, []string{"bob"})
	})
}

func TestOpenQuestionsFollowAChangeOfCover(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob", CoverAfter: time.Minute}}, func(o *office) {
		id := o.adaAsks()
		o.change("bob", bridge.Person{Role: bridge.RoleAuditor})
		pass(5 * time.Minute)
		o.equal([]any{o.wait(id).SharedWith, o.wait(id).CoverAt}, []any{[]string(nil), time.Time{}})
		o.change("ada", bridge.Person{Cover: "cy", CoverAfter: time.Minute})
		o.expectCards(id, "ada", "cy")
	})
}

func TestOpenQuestionsFollowWhatChangedWhileTheNodeWasStopped(t *testing.T) {
	inOffice(t, nil, func(o *office) {
		id := o.adaAsks()
		o.stop()
		o.policy.People["ada"] = bridge.Person{Cover: "bob", CoverAfter: time.Minute}
		o.start()
		pass(2 * time.Minute)
		o.expectCards(id, "ada", "bob")
	})
}

func TestOpenCardsStopNamingACoverWhoHasLeft(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}}, func(o *office) {
		o.setCovered("ada", true)
		id := o.adaAsks()
		o.equal(len(o.phones["ada"].view(id).Shares), 1)
		o.change("bob", bridge.Person{Role: bridge.RoleAuditor})
		pass(time.Minute)
		o.equal(len(o.phones["ada"].view(id).Shares), 0)
	})
}

func TestCoverIsNoApprover(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}}, func(o *office) {
		o.policy.Rules = []bridge.Rule{{Approvers: []string{"ada", "cy"}}}
		o.start()
		o.setCovered("ada", true)
		o.expectCards(o.adaAsks(), "ada", "cy")
	})
}

func TestCoverAllowsOnceAndGivesNoGrant(t *testing.T) {
	inOffice(t, map[string]bridge.Person{"ada": {Cover: "bob"}}, func(o *office) {
		o.setCovered("ada", true)
		id := o.asks("ada", bridge.Question{Text: "Run it?", YesNo: true, Permission: true, Scope: npmTest()})
		o.equal([]any{o.phones["ada"].view(id).Question.Scope, o.phones["bob"].view(id).Question.Scope}, []any{npmTest(), bridge.Scope{}})
		for _, by := range []bridge.Actor{as("bob"), {By: "reply link", Via: "bob"}} {
			_, _, err := o.Answer(o.Context(), id, bridge.Answer{ForSession: true}, by)
			o.refused(err, "allow it once")
		}
		w, _, err := o.Answer(o.Context(), id, bridge.Answer{Selected: []string{bridge.Yes}}, as("bob"))
		o.equal([]any{err, w.Approved(), w.IsGrant()}, []any{nil, true, false})
	})
}

func TestHandOverPostsACardAtOnceAndIsLogged(t *testing.T) {
	inOffice(t, nil, func(o *office) {
		o.plans["bob"] = bridge.Plan{After: time.Hour, OnlyAway: true}
		o.start()
		id := o.adaAsks()
		o.equal([]any{o.phones["ada"].view(id).CanHandOver, must(o.Colleagues(o.Context(), id, as("ada")))}, []any{true, []string{"bob", "cy"}})
		for range 2 { // A tap may arrive twice.
			must(o.HandOver(o.Context(), id, "bob", as("ada")))
			pass(time.Second)
		}
		o.expectCards(id, "ada", "bob")
		v := o.phones["bob"].view(id)
		o.equal([]any{o.phones["bob"].count(), v.Owner, v.Shares}, []any{1, "ada", []bridge.Share{{Person: "bob", By: "ada"}}})

		must(o.HandOver(o.Context(), id, "ada", as("bob")))
		pass(time.Second)
		o.equal([]any{o.phones["ada"].count(), o.wait(id).SharedWith}, []any{2, []string{"bob"}})
		var logged []any
		for e := range o.store.Log(o.Context()) {
			if e.Type == bridge.EventHandedOver {
				logged = append(logged, e.Data["by"], e.Data["to"])
			}
		}
		o.equal(logged, []any{"bob", "ada", "ada", "bob"})
	})
}

func TestHandOverSaysWhyAColleagueCannotTakeIt(t *testing.T) {
	for want, prepare := range map[string]func(o *office){
		"bob has quiet hours until 00:30 UTC": func(o *office) { o.change("bob", bridge.Person{Quiet: quietMinutes(0, 30)}) },
		"bob is off, and cy covers":           func(o *office) { o.change("bob", bridge.Person{Cover: "cy"}); o.setCovered("bob", true) },
		`"bob" is not one`:                    func(o *office) { o.change("bob", bridge.Person{Role: bridge.RoleAuditor}) },
		"bob has no channel":                  func(o *office) { o.plans["bob"] = bridge.Plan{Projects: bridge.Projects{"blog"}} },
		"in its quiet hours":                  func(o *office) { o.plans["bob"] = bridge.Plan{Quiet: quietMinutes(0, 30)} },
		"its rule allows only ada, cy":        func(o *office) { o.policy.Rules = []bridge.Rule{{Approvers: []string{"ada", "cy"}}} },
		"every channel of bob is failing": func(o *office) {
			o.phones["bob"].before = broken().before
			o.asks("bob", bridge.Question{Text: "Hello?"})
		},
	} {
		t.Run(want, func(t *testing.T) {
			inOffice(t, nil, func(o *office) {
				prepare(o)
				o.start()
				pass(time.Minute)
				id := o.adaAsks()
				_, err := o.HandOver(o.Context(), id, "bob", as("ada"))
				o.refused(err, want)
				o.equal([]any{must(o.Colleagues(o.Context(), id, as("ada"))), o.wait(id).Shares}, []any{[]string{"cy"}, []bridge.Share(nil)})
			})
		})
	}
}

func TestOnlyWhoeverMayAnswerHandsOver(t *testing.T) {
	inOffice(t, nil, func(o *office) {
		id := o.adaAsks()
		_, handing := o.HandOver(o.Context(), id, "cy", as("bob"))
		_, listing := o.Colleagues(o.Context(), id, as("bob"))
		o.equal([]error{handing, listing}, []error{bridge.ErrNotFound, bridge.ErrNotFound})
		o.answer(id)
		_, err := o.HandOver(o.Context(), id, "cy", as("ada"))
		o.equal(errors.As(err, new(*bridge.ClosedError)), true)

		o.policy.Rules = []bridge.Rule{{Approvers: []string{"bob", "cy"}, Approvals: 2}}
		o.start()
		id = o.asks("ada", bridge.Question{Text: "Deploy?", YesNo: true})
		o.equal([]bool{o.phones["ada"].view(id).CanHandOver, o.phones["bob"].view(id).CanHandOver}, []bool{false, true})
		_, err = o.HandOver(o.Context(), id, "cy", as("ada"))
		o.refused(err, "only bob, cy may hand this over")
		_, _, err = o.Answer(o.Context(), id, bridge.Answer{Selected: []string{bridge.Yes}}, as("bob"))
		o.equal(err, nil)
		_, err = o.HandOver(o.Context(), id, "bob", as("cy"))
		o.refused(err, "bob has said yes already")
	})
}
