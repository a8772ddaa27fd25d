package node_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/records"
)

func members(names ...string) map[string]bridge.Person {
	people := map[string]bridge.Person{}
	for _, name := range names {
		people[name] = bridge.Person{Role: bridge.RoleMember}
	}
	return people
}

// company is a node that ann, bob, cy and the operator ops share. All but cy have a channel, which has their name. "team" is shared.
// Each person's agents ask with a credential of the same name. Only ann and bob answer for the project "bank".
type company struct {
	testNode
	phones map[string]*handset
}

func companyPolicy() bridge.Policy {
	p := bridge.Policy{
		Grace: grace, People: members("ann", "bob", "cy"), Owners: map[string]string{"ann": "ann", "bob": "bob", "cy": "cy"},
		Accounts: map[bridge.Account]string{{User: "1"}: "ann", {User: "2"}: "bob", {User: "3"}: "cy", {User: "4"}: "ops"},
		Rules:    []bridge.Rule{{Projects: bridge.Projects{"bank"}, Approvers: []string{"ann", "bob"}}},
	}
	p.People["ops"] = bridge.Person{Role: bridge.RoleOperator}
	return p
}

func inCompany(t *testing.T, test func(o company)) {
	simulate(t, func(w world) {
		o := company{w.node(), map[string]*handset{}}
		o.SetPolicy(companyPolicy())
		o.SetRoutes([]bridge.Route{o.channel("ann", "ann"), o.channel("bob", "bob"), o.channel("ops", "ops"), o.channel("team", "")})
		pass(time.Second)
		test(o)
	})
}

func (o company) channel(name, person string) bridge.Route {
	if o.phones[name] == nil {
		o.phones[name] = &handset{}
	}
	route := o.phones[name].route(bridge.Plan{Person: person})
	route.Name = name
	return route
}

func (o company) addRoute(r bridge.Route) {
	o.SetRoutes(append(slices.DeleteFunc(slices.Clone(o.Routes()), func(old bridge.Route) bool { return old.Name == r.Name }), r))
	pass(time.Minute)
}

// machine is the same for everyone, apart from its credential.
func machine(credential, project string) bridge.Asker {
	return bridge.Asker{Credential: credential, Project: project, Host: "laptop", Dir: "/shop", Session: "s", Conversation: "c"}
}

func (o company) askAs(credential, project string) string {
	defer pass(5 * time.Second)
	return o.ask(bridge.Request{Asker: machine(credential, project), Question: bridge.Question{Text: "Ship " + project + "?", YesNo: true}})
}

// shownOn names the channels that have posted a wait, and goesTo those that it is stored for.
func (o company) shownOn(id string) string {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(o.phones)), func(name string) bool {
		return !slices.ContainsFunc(o.phones[name].messages(), func(v bridge.View) bool { return v.ID == id })
	})
	return strings.Join(names, " ")
}

func (o company) goesTo(id string) string {
	return strings.Join(slices.Sorted(maps.Keys(o.wait(id).Deliveries)), " ")
}

func withKey(person string) bridge.Actor { return bridge.Actor{By: person, Person: person, Via: "api"} }

func refusal(err error) string {
	switch {
	case err == nil:
		return "none"
	case errors.Is(err, bridge.ErrNotFound), errors.Is(err, bridge.ErrNoAgent):
		return "not found"
	case errors.As(err, new(*bridge.ForbiddenError)):
		return "forbidden"
	}
	return err.Error()
}

func TestWaitGoesOnlyToThoseWhomItConcerns(t *testing.T) {
	inCompany(t, func(o company) {
		for _, c := range [][3]string{
			{"ann", "shop", "ann"},
			{"cy", "shop", "team"},
			{"agent", "shop", "ann bob ops team"},
			{"ann", "bank", "ann bob"},
			{"cy", "bank", "ann bob team"},
			{"agent", "bank", "ann bob team"},
		} {
			o.equal([3]string{c[0], c[1], o.shownOn(o.askAs(c[0], c[1]))}, c)
		}
		claim := machine("ann", "shop")
		claim.Owner = "bob"
		id := must(o.Notify(o.Context(), claim, "", "Done"))
		pass(5 * time.Second)
		o.equal([]any{o.shownOn(id), o.agent(o.wait(id).Agent.ID).Owner}, []any{"ann", "ann"})
	})
}

func TestOpenWaitFollowsChangesOfChannelsRulesAndPeople(t *testing.T) {
	inCompany(t, func(o company) {
		anns, cys, ruled := o.askAs("ann", "shop"), o.askAs("cy", "shop"), o.askAs("ann", "bank")
		oldLink := o.wait(cys).Token(bridge.Link{Channel: "team"})

		o.addRoute(o.channel("cy", "cy"))
		o.equal([]any{o.shownOn(anns), o.shownOn(cys), o.goesTo(cys)}, []any{"ann", "cy team", "cy"})
		_, _, err := o.OpenLink(o.Context(), oldLink)
		o.equal(err, bridge.ErrNotFound)

		policy := companyPolicy()
		policy.Rules[0].Approvers = []string{"cy"}
		o.SetPolicy(policy)
		pass(time.Minute)
		o.equal([]any{o.shownOn(ruled), o.goesTo(ruled)}, []any{"ann bob cy", "ann cy"})

		o.addRoute(o.channel("cy", "bob"))
		o.equal(o.goesTo(cys), "team")

		policy = companyPolicy()
		delete(policy.People, "ann")
		o.SetPolicy(policy)
		pass(time.Minute)
		o.equal([]any{o.goesTo(anns), o.peek(anns, bridge.Caller{}).Undelivered}, []any{"", true})
	})
}

func TestNoWaitMissesAChange(t *testing.T) {
	inCompany(t, func(o company) {
		// cy pairs while the question is on its way to the store.
		o.store.beforePut.Store(new(func() { o.addRoute(o.channel("cy", "cy")) }))
		o.equal(o.shownOn(o.askAs("cy", "shop")), "cy")

		// The rule changes while the store refuses writes.
		ruled, policy := o.askAs("ann", "bank"), companyPolicy()
		policy.Rules[0].Approvers = []string{"cy"}
		o.store.full.Store(true)
		o.SetPolicy(policy)
		pass(time.Second)
		o.store.full.Store(false)
		pass(time.Minute)
		o.equal(o.goesTo(ruled), "ann cy")
	})
}

func TestRecalledCardLosesItsButtonsAndItsText(t *testing.T) {
	inCompany(t, func(o company) {
		var last atomic.Pointer[bridge.View]
		tablet := bridge.Route{Name: "tablet", Channel: watched{&last}, Plan: bridge.Plan{Person: "ann"}}
		o.addRoute(tablet)
		id := o.askAs("ann", "shop")
		o.equal(last.Load().Question.Text, "Ship shop?")

		tablet.Plan.Person = "bob"
		o.addRoute(tablet)
		o.equal([]any{last.Load().Withdrawn, last.Load().Question.Text, o.goesTo(id), o.wait(id).Open()}, []any{true, "", "ann", true})
	})
}

func TestHeldNotificationSkipsAChannelThatHasChangedHands(t *testing.T) {
	inCompany(t, func(o company) {
		tablet := o.channel("tablet", "ann")
		tablet.Plan.After = time.Hour
		o.addRoute(tablet)
		id := must(o.Notify(o.Context(), machine("ann", "shop"), "", "Done"))
		o.equal(o.goesTo(id), "ann tablet")
		o.addRoute(o.channel("tablet", "bob"))
		pass(2 * time.Hour)
		o.equal(o.shownOn(id), "ann")
	})
}

func TestSummaryHoldsOneOwnersNotifications(t *testing.T) {
	inCompany(t, func(o company) {
		o.SetRoutes([]bridge.Route{o.channel("team", "")})
		o.phones["team"].down.Store(true)
		for _, person := range []string{"ann", "bob", "ann", "bob"} {
			must(o.Notify(o.Context(), machine(person, bridge.NewID("project")), "", "from "+person))
			pass(time.Second)
		}
		o.phones["team"].down.Store(false)
		pass(10 * time.Minute)
		var got [][]any
		for _, v := range o.phones["team"].messages() {
			got = append(got, []any{o.wait(v.ID).Asker.Owner, strings.Count(v.Question.Text, "from ann"), strings.Count(v.Question.Text, "from bob")})
		}
		o.equal(got, [][]any{{"ann", 2, 0}, {"bob", 0, 2}})
	})
}

func TestOutageIsAnnouncedToItsOwnPersonOrElseToNoOtherMember(t *testing.T) {
	inCompany(t, func(o company) {
		told := func() (names []string) {
			for _, name := range slices.Sorted(maps.Keys(o.phones)) {
				if slices.ContainsFunc(o.phones[name].texts(), func(text string) bool { return strings.Contains(text, "is down") }) {
					names = append(names, name)
				}
			}
			return names
		}
		o.SetRoutes([]bridge.Route{o.channel("ann", "ann"), o.channel("bob", "bob"), o.channel("ops", "ops"), o.channel("tablet", "ann"), o.channel("cy", "cy")})
		o.phones["ann"].down.Store(true)
		o.askAs("ann", "shop")
		pass(5 * time.Minute)
		o.equal(told(), []string{"tablet"})

		o.phones["cy"].down.Store(true)
		o.askAs("cy", "shop")
		pass(5 * time.Minute)
		o.equal(told(), []string{"ops", "tablet"})
	})
}

func TestPushOpensNoColleaguesChat(t *testing.T) {
	inCompany(t, func(o company) {
		push := o.channel("bark", "bob")
		push.OpensChat = true
		o.SetRoutes([]bridge.Route{locatable(o.channel("ann", "ann")), locatable(o.channel("bob", "bob")), push})
		o.askAs("ann", "bank")
		o.equal(len(o.phones["bark"].messages()), 1)
		o.equal(o.phones["bark"].messages()[0].Chat.URL, "chat://bob")
	})
}

func TestNoChangeIsMadeFromOutsideAReach(t *testing.T) {
	inCompany(t, func(o company) {
		ctx, id := o.Context(), o.askAs("ann", "shop")
		before := o.wait(id)
		agent := before.Agent.ID
		second := func(_ any, err error) error { return err }
		for name, change := range map[string]func(bridge.Actor) error{
			"answer": func(by bridge.Actor) error {
				_, _, err := o.Answer(ctx, id, bridge.Answer{Text: "yes"}, by)
				return err
			},
			"cancel":   func(by bridge.Actor) error { return o.Cancel(ctx, bridge.Caller{}, id, by) },
			"extend":   func(by bridge.Actor) error { return second(o.Extend(ctx, id, time.Hour, by)) },
			"freeze":   func(by bridge.Actor) error { return second(o.Freeze(ctx, id, by)) },
			"unfreeze": func(by bridge.Actor) error { return second(o.Unfreeze(ctx, id, by)) },
			"pick":     func(by bridge.Actor) error { return second(o.Pick(ctx, id, 0, 0, true, by)) },
			"go to":    func(by bridge.Actor) error { return second(o.GoTo(ctx, id, 0, 1, by)) },
			"remind":   func(by bridge.Actor) error { return second(o.Remind(ctx, id, by)) },
			"retry":    func(by bridge.Actor) error { return second(o.Retry(ctx, id, "ann", by)) },
			"revoke":   func(by bridge.Actor) error { return o.Revoke(ctx, id, by) },
			"tell":     func(by bridge.Actor) error { return second(o.Tell(ctx, agent, bridge.Message{Text: "Hi"}, by)) },
			"reply": func(by bridge.Actor) error {
				return second(o.Tell(ctx, agent, bridge.Message{Text: "Hi", About: id}, by))
			},
			"interrupt": func(by bridge.Actor) error { return second(o.Interrupt(ctx, agent, by)) },
			"rename":    func(by bridge.Actor) error { return second(o.Rename(ctx, agent, "mine", by)) },
		} {
			o.equal([]any{name, refusal(change(withKey("bob")))}, []any{name, "not found"})
			// These are bob in his chat, in ann's and in the shared one, his reply link, a guest, and an operator in bob's chat.
			for _, by := range []bridge.Actor{{User: "2", Via: "bob"}, {User: "2", Via: "ann"}, {User: "2", Via: "team"}, {Via: "bob"}, {User: "9", Via: "team"}, {User: "4", Via: "bob"}} {
				if got := refusal(change(by)); got != "not found" && got != "forbidden" {
					o.Errorf("%s by %+v: the refusal is %s", name, by, got)
				}
			}
		}
		o.equal(must(o.CancelAll(ctx, withKey("bob"))), 0)
		o.equal([]any{o.wait(id).Version, o.agent(agent).Sent}, []any{before.Version, 0})

		for _, by := range []bridge.Actor{withKey("ann"), withKey("ops"), {By: "operator", Via: "api"}, {User: "1", Via: "ann"}, {Via: "ann"}, {User: "4", Via: "ops"}} {
			o.equal([]any{by, second(o.Extend(ctx, id, time.Hour, by)), second(o.Interrupt(ctx, agent, by))}, []any{by, nil, nil})
		}
	})
}

func TestApproverHasTheWaitButNotItsAgent(t *testing.T) {
	inCompany(t, func(o company) {
		w := *must(o.Ask(o.Context(), bridge.Request{
			Asker: machine("cy", "bank"), Question: bridge.Question{Text: "Run it?", YesNo: true, Permission: true, Scope: npmTest()},
		})).Wait
		answer := func(person string, a bridge.Answer) string {
			_, _, err := o.Answer(o.Context(), w.ID, a, withKey(person))
			return refusal(err)
		}
		tell := func(person string) string {
			_, err := o.Tell(o.Context(), w.Agent.ID, bridge.Message{Text: "Hi"}, withKey(person))
			return refusal(err)
		}
		o.equal([]any{tell("ann"), tell("cy")}, []any{"not found", "none"})
		o.equal([]any{answer("cy", bridge.Answer{Text: "yes"}), answer("ann", bridge.Answer{ForSession: true})}, []any{"forbidden", "forbidden"})
		o.equal([]any{w.View("ann").Question.Scope.IsZero(), answer("ann", bridge.Answer{Text: "yes"})}, []any{true, "none"})

		seen := map[string][]bridge.EventType{}
		for e := range o.store.Log(o.Context()) {
			for _, person := range []string{"ann", "cy", "dan"} {
				if slices.Contains([]bridge.EventType{bridge.EventAgentJoined, bridge.EventCreated, bridge.EventMessageQueued}, e.Type) && o.Reach(withKey(person)).SeesEntry(e) {
					seen[person] = append(seen[person], e.Type)
				}
			}
		}
		o.equal(seen, map[string][]bridge.EventType{
			"ann": {bridge.EventCreated}, "cy": {bridge.EventMessageQueued, bridge.EventCreated, bridge.EventAgentJoined},
		})
	})
}

func TestAgentPassesToANewOwnerWithoutItsPast(t *testing.T) {
	inCompany(t, func(o company) {
		ctx, from := o.Context(), machine("ann", "shop")
		must(o.Report(ctx, bridge.Report{Asker: from, State: bridge.AgentWorking, Task: "Ann's task", LastMessage: "For Ann"}))
		pass(time.Second)
		id := o.wait(o.askAs("ann", "shop")).Agent.ID
		anns := must(o.Tell(ctx, id, bridge.Message{Text: "From Ann"}, withKey("ann")))

		p := companyPolicy()
		p.Owners["ann"] = "bob"
		o.SetPolicy(p)
		must(o.Introduce(ctx, from))
		a := must(o.Agent(ctx, id))
		o.equal([]string{a.Owner, a.Task, a.LastMessage}, []string{"bob", "", ""})
		bobs := must(o.Tell(ctx, id, bridge.Message{Text: "From Bob"}, withKey("bob")))
		o.equal(must(o.Messages(ctx, id)), []bridge.Message{bobs})
		o.equal(must(o.Roster.Message(ctx, id, anns.ID)).State, bridge.MessageUndeliverable)
	})
}

func TestApproverOrCoverEndsNoWaitInBulkOrAtTheDesk(t *testing.T) {
	inCompany(t, func(o company) {
		ctx, open := o.Context(), map[string]string{}
		for _, from := range [][2]string{{"bob", "shop"}, {"bob", "bank"}, {"agent", "shop"}, {"agent", "bank"}, {"ann", "bank"}, {"ann", "shop"}} {
			open[o.askAs(from[0], from[1])] = from[0] + "/" + from[1]
		}
		bob := bridge.Caller{Credential: "bob", Member: "bob"}
		for id, name := range open {
			if name == "ann/shop" {
				must(o.HandOver(ctx, id, "bob", withKey("ann")))
				o.equal(o.CloseAtDesk(ctx, bob, id, bridge.DeskAllowed), bridge.ErrNotFound)
			}
		}
		o.equal(must(o.CancelAll(ctx, withKey("bob"))), 3)
		maps.DeleteFunc(open, func(id, _ string) bool { return !o.wait(id).Open() })
		o.equal(slices.Sorted(maps.Values(open)), []string{"agent/bank", "ann/bank", "ann/shop"})
		o.equal(must(o.CancelAll(ctx, withKey("ops"))), 3)
	})
}

func TestLinkOfSomeoneWhoHasLeftOpensNothing(t *testing.T) {
	inCompany(t, func(o company) {
		token := o.wait(o.askAs("agent", "shop")).Token(bridge.Link{Channel: "bob"})
		o.SetRoutes([]bridge.Route{o.channel("ann", "ann")})
		_, _, err := o.OpenLink(o.Context(), token)
		o.equal(err, bridge.ErrNotFound)
	})
}

func TestServersOwnNoticeIsTheOperatorsAlone(t *testing.T) {
	inCompany(t, func(o company) {
		o.SetRoutes([]bridge.Route{o.channel("ann", "ann"), o.channel("ops", "ops")})
		o.equal(o.Announce(o.Context(), "The config has a mistake"), nil)
		listed := func(member string) int {
			return len(must(o.For(bridge.Caller{Member: member}).Notifications(o.Context(), time.Time{}, 10)))
		}
		o.equal([]int{listed(""), listed("ann")}, []int{1, 0})
	})
}

func TestTwoPeoplesIdenticalMachinesShareNothing(t *testing.T) {
	inCompany(t, func(o company) {
		ask := func(credential, key string) bridge.Wait {
			defer pass(time.Second)
			return *must(o.Ask(o.Context(), bridge.Request{Asker: machine(credential, "shop"), Key: key, Attended: true, Question: bridge.Question{
				Text: "Run it?", YesNo: true, Permission: true, Scope: npmTest(), Thread: bridge.Thread{ID: "t", Title: "Tests"},
			}})).Wait
		}
		anns := ask("ann", "k")
		o.Leave(anns.Asker.Caller())
		pass(time.Second)
		bobs := ask("bob", "k")
		o.equal([]any{anns.ID == bobs.ID, anns.Agent.ID == bobs.Agent.ID}, []any{false, false})
		_, err := o.Result(o.Context(), bridge.Call{WaitID: anns.ID, Caller: bridge.Caller{Credential: "bob", Session: "s", Member: "bob"}})
		o.equal(err, bridge.ErrNotFound)

		_, _, err = o.Answer(o.Context(), bobs.ID, bridge.Answer{ForSession: true}, withKey("bob"))
		o.equal([]any{err, ask("bob", "again").Approved(), ask("ann", "again").Approved()}, []any{nil, true, false})

		// Nor do they when one's key passes to the other.
		policy := companyPolicy()
		policy.Owners["ann"], policy.Owners["bob"] = "cy", "cy"
		o.SetPolicy(policy)
		cys := ask("ann", "k")
		o.equal([]any{cys.ID == anns.ID, cys.Asker.Owner, o.agent(cys.Agent.ID).Owner, ask("bob", "later").Approved()}, []any{false, "cy", "cy", false})
	})
}

func TestEachOwnerHasTheWholeLimitOnOpenWaits(t *testing.T) {
	inCompany(t, func(o company) {
		policy := companyPolicy()
		policy.OpenWaits = 2
		o.SetPolicy(policy)
		for _, credential := range []string{"ann", "agent", "bob"} {
			own := []string{o.askAs(credential, "a"), o.askAs(credential, "b")}
			_, err := o.Ask(o.Context(), bridge.Request{Asker: machine(credential, "c"), Question: bridge.Question{Text: "More?"}})
			o.equal(err, &bridge.BusyError{Scope: bridge.ScopeGlobal, Limit: 2, WaitIDs: own})
		}
	})
}

func TestLinkLeadsOnOnlyWithinItsChannelsReach(t *testing.T) {
	inCompany(t, func(o company) {
		anns, bobs := o.wait(o.askAs("ann", "shop")), o.wait(o.askAs("bob", "shop"))
		leads := func(to bridge.Wait) bool {
			_, ok := o.LinkOn(bridge.Link{Channel: "ann"}, to)
			return ok
		}
		o.equal([]any{leads(anns), leads(bobs)}, []any{true, false})
		o.addRoute(o.channel("ann", "cy"))
		o.equal(leads(anns), false) // This copy still has the card.
	})
}

func TestBusyColleagueDoesNotCrowdOutAMembersHistory(t *testing.T) {
	inCompany(t, func(o company) {
		own := o.askAs("ann", "shop")
		o.answer(own)
		pass(time.Second)
		o.stop()
		var wg sync.WaitGroup
		for range records.RecentLimit {
			w := must(o.Policy().NewWait(bridge.Request{Asker: bridge.Asker{Credential: "bob", Owner: "bob"}, Question: bridge.Question{Text: "Ship?"}}, nil, "", time.Now()))
			wg.Go(func() { must(o.Records.Create(o.Context(), must(w.Cancel(bridge.Actor{}, time.Now())), nil)) })
		}
		wg.Wait()
		reader := o.For(bridge.Caller{Member: "ann"})
		page, sessions := must(reader.History(o.Context(), archive.Search{Limit: 10})), must(reader.Sessions(o.Context(), nil))
		o.equal([]int{page.Total, len(page.Waits), len(sessions)}, []int{1, 1, 1})
		o.equal([]any{page.Waits[0].ID, sessions[0].Asker.Owner}, []any{own, "ann"})
	})
}

func TestExportKeepsOwners(t *testing.T) {
	inCompany(t, func(o company) {
		id := o.askAs("ann", "shop")
		copied := newWorld(o.T).node()
		importer := copied.NewImporter()
		for w, err := range o.Archive.Export(o.Context(), time.Time{}) {
			o.equal(err, nil)
			_, _, err = importer.Add(o.Context(), w)
			o.equal(err, nil)
		}
		for h, err := range o.Roster.Export(o.Context(), time.Time{}) {
			o.equal([]any{err, must(copied.Import(o.Context(), h))}, []any{nil, true})
		}
		o.equal(importer.Finish(o.Context()), nil)
		w := copied.wait(id)
		o.equal([]any{w.Asker.Owner, copied.agent(w.Agent.ID).Owner}, []any{"ann", "ann"})
	})
}

// watched is a channel that keeps the last view that it was given.
type watched struct{ last *atomic.Pointer[bridge.View] }

func (c watched) Sync(_ context.Context, v bridge.View, _ bridge.Receipt) (bridge.Receipt, error) {
	c.last.Store(&v)
	return bridge.Receipt{Refs: []string{v.ID}}, nil
}

func locatable(r bridge.Route) bridge.Route {
	r.Locate = func(context.Context, bridge.Receipt) (bridge.ChatLink, error) {
		return bridge.ChatLink{URL: "chat://" + r.Name}, nil
	}
	return r
}
