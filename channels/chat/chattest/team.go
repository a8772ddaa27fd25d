package chattest

import (
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// handOver is the label of the button that offers the colleagues.
const handOver = "Hand over…"

func (p Person) name() string { return []string{"ada", "bob", "eve"}[p] }

// team is three people on one bot. The scene's own chat is the one that they share.
type team struct {
	*scene
	// ada and bob are the scenes of those two people's own chats. Eve has none.
	ada, bob *scene
}

// team makes Ada, Bob and Eve members, each with a key of their own name. Bob is Ada's cover.
func (s *scene) team() *team {
	own := func(p Person) *scene {
		return &scene{App: s.Private(p), t: s.t, service: s.service, name: p.name()}
	}
	t := &team{scene: s, ada: own(Ada), bob: own(Bob)}
	s.stop()
	s.service.Restart(t.routes(Ada, Bob)...)
	t.setPeople(map[string]bridge.Person{"ada": {Cover: "bob"}, "bob": {}, "eve": {}})
	s.Listening()
	return t
}

func (t *team) setPeople(people map[string]bridge.Person) {
	policy := t.service.Policy()
	policy.People, policy.Accounts, policy.Owners = people, map[bridge.Account]string{}, map[string]string{}
	for _, p := range []Person{Ada, Bob, Eve} {
		policy.Accounts[bridge.Account{Type: "chat", User: t.User(p)}], policy.Owners[p.name()] = p.name(), p.name()
	}
	t.service.SetPolicy(policy)
}

// routes opens the shared chat, and the own chats of some people.
func (t *team) routes(withOwn ...Person) []bridge.Route {
	open := t.Opener(t.timing)
	route := func(in App, name, person string) bridge.Route {
		r := in.Open(open, func(spec *channels.Spec) {
			spec.Name, spec.Names = name, map[string]string{}
			for _, p := range []Person{Ada, Bob, Eve} {
				spec.People, spec.Names[t.User(p)] = append(spec.People, t.User(p)), p.name()
			}
		})
		r.Type, r.Plan.Person = "chat", person
		return r
	}
	routes := []bridge.Route{route(t.App, t.name, "")}
	for _, p := range withOwn {
		routes = append(routes, route(map[Person]App{Ada: t.ada, Bob: t.bob}[p], p.name(), p.name()))
	}
	return routes
}

// agentOf starts an agent with a person's key, whose cards are looked for in this scene's chat.
func (s *scene) agentOf(p Person) agent {
	a := agent{s: s, from: bridge.Asker{Credential: p.name(), Conversation: p.name(), Client: "claude", Project: "shop", Branch: p.name()}}
	a.Agent = a.report(bridge.AgentWorking)
	return a
}

// goesTo checks that these are the channels that have a wait.
func (s *scene) goesTo(id string, names ...string) {
	s.t.Helper()
	w, err := s.service.Get(s.t.Context(), id)
	equal(s, "error", err, nil)
	for name := range w.Deliveries {
		equal(s, "goes to "+name, slices.Contains(names, name), true)
	}
	equal(s, "channels", len(w.Deliveries), len(names))
}

// people tries many people on one bot.
func people() []test {
	return []test{
		{"EachPersonIsShownOnlyWhatIsTheirs", shared, func(s *scene) {
			t := s.team()
			adas, bobs, eves := t.ada.agentOf(Ada), t.bob.agentOf(Bob), s.agentOf(Eve)
			closed, _ := adas.ask(free("Which salary?"))
			s.answerInConsole(closed, "high")
			adasID, adasCard := adas.ask(yesNo("Ship it?"))
			bobs.ask(yesNo("Merge it?"))
			evesID, evesCard := eves.ask(yesNo("Drop the table?"))
			s.goesTo(adasID, "ada")
			s.lacks(adasCard.Text, "ada's")
			s.contains(evesCard.Text, "eve's agent")

			t.bob.Command(Bob, "pending")
			s.lacks(t.bob.Told(Bob, "Merge it?").Text, "Ship it?", "Drop the table?")
			t.bob.Command(Bob, "agents")
			s.lacks(t.bob.Told(Bob, bobs.Name).Text, adas.Name, eves.Name)
			t.bob.Command(Bob, "history")
			t.bob.Told(Bob, "No closed question")
			t.bob.Send(Post{From: Bob, Text: "go on"})
			offer := t.bob.Told(Bob, "Which question")
			equal(s, "places offered", len(offer.Buttons), 2)

			// Buttons from Ada's chat do nothing in Bob's.
			t.ada.Command(Ada, "agents")
			t.bob.Tap(Bob, t.bob.Twin(t.ada.Told(Ada, adas.Name)), "Interrupt")
			t.bob.Told(Bob, "not known here")
			t.bob.Tap(Bob, t.bob.Twin(adasCard), "Yes")
			t.bob.Told(Bob, "not known here")

			// In the shared chat, Ada is shown nothing of her own, and cannot act on Eve's card.
			s.Command(Ada, "agents")
			s.Told(Ada, "No agent")
			s.Command(Ada, "pending")
			s.Told(Ada, "No question")
			s.Tap(Ada, evesCard, "Yes")
			s.Told(Ada, "this is eve's")
			s.reply(Ada, evesCard, "no")
			s.Told(Ada, "this is eve's")
			s.stillOpen(adasID, evesID)
			adas.has()

			t.setPeople(map[string]bridge.Person{"ada": {}, "bob": {Role: bridge.RoleOperator}, "eve": {}})
			t.bob.Command(Bob, "agents")
			t.bob.Told(Bob, adas.Name, "ada's agent", eves.Name)
			s.Command(Bob, "agents")
			s.lacks(s.Told(Bob, eves.Name).Text, adas.Name, bobs.Name)
			s.Tap(Eve, evesCard, "Yes")
			equal(s, "answered by", s.closed(evesID).ClosedBy.Person, "eve")
		}},
		{"CoverAnswersTheQuestionButCannotMessageTheAgent", shared, func(s *scene) {
			t := s.team()
			t.ada.Command(Ada, "away")
			t.ada.Told(Ada, "Away is on for ada")
			for person, want := range map[string]bool{"ada": true, "bob": false} {
				away, err := s.service.Away(s.t.Context(), person)
				equal(s, "error", err, nil)
				equal(s, "away of "+person, away, want)
			}
			t.bob.Command(Bob, "away off")
			t.bob.Told(Bob, "Away is off for bob", "someone else is away")
			t.bob.Command(Bob, "cover on")
			t.bob.Told(Bob, "you have no cover")

			adas := t.ada.agentOf(Ada)
			id, _ := adas.ask(free("Which name?"))
			t.ada.Command(Ada, "cover")
			t.ada.Told(Ada, "Cover is on", "bob")
			card := t.bob.shows("Which name?", "ada's agent", "bob covers for ada")

			// Bob may be writing to an agent of his own, so only a reply answers Ada's.
			read()
			t.bob.Send(Post{From: Bob, Text: "run the tests"})
			t.bob.Told(Bob, "Which question", "1. ada's agent · shop")
			s.stillOpen(id)
			answer := t.bob.reply(Bob, card, "orders")
			equal(s, "answer", s.closed(id).Answer.Text, "orders")
			t.bob.reply(Bob, card, "and index it")
			t.bob.Told(Bob, "did not reach the agent", "Too late")
			t.bob.Edit(answer, "invoices")
			t.bob.Told(Bob, "did not reach the agent", "an edit")
			t.bob.Command(Bob, "history")
			t.bob.Told(Bob, "Which name?", "ada's agent", "orders")
			t.ada.Command(Ada, "cover off")
			t.ada.Told(Ada, "Cover is off", "Away is still on")
			adas.has()
		}},
		{"OwnerWhomTheRuleLeavesOutHasNoOptionsToTap", shared, func(s *scene) {
			t := s.team()
			policy := s.service.Policy()
			policy.Rules = []bridge.Rule{{Approvers: []string{"bob"}}}
			s.service.SetPolicy(policy)
			_, hers := t.ada.agentOf(Ada).ask(bridge.Question{Text: "Ship it?", YesNo: true})
			equal(s, "the owner has Yes", slices.Contains(hers.Buttons, "Yes"), false)
			t.bob.Shown(func(m Message) bool { return strings.Contains(m.Text, "Ship it?") && slices.Contains(m.Buttons, "Yes") })
		}},
		{"CardIsHandedOverWithTwoTaps", shared, func(s *scene) {
			aloneID, alone := s.ask(yesNo("Alone?"))
			equal(s, "a button with no colleagues", slices.Contains(alone.Buttons, handOver), false)
			s.answerInConsole(aloneID, "no")

			t := s.team()
			id, card := t.ada.agentOf(Ada).ask(free("Which name?"))
			read()
			t.ada.Tap(Ada, card, handOver)
			offer := t.ada.Told(Ada, "Tap who")
			equal(s, "colleagues", strings.Join(offer.Buttons, "|"), "bob|eve")
			t.ada.say("bob")
			t.ada.Told(Ada, "Which question")
			s.stillOpen(id)

			t.ada.Tap(Ada, offer, "bob")
			t.ada.Told(Ada, "Handed to bob")
			t.bob.reply(Bob, t.bob.shows("Which name?", "ada's agent", "Handed to bob by ada"), "orders")
			equal(s, "answered by", s.closed(id).ClosedBy.Person, "bob")
			s.goesTo(id, "ada", "bob")
			t.ada.Tap(Ada, offer, "eve")
			t.ada.Told(Ada, "Too late")
		}},
		{"ColleaguesChatFailsGoesAndReturnsWithoutDisturbingAnyone", shared, func(s *scene) {
			t := s.team()
			adas, bobs := t.ada.agentOf(Ada), t.bob.agentOf(Bob)
			unblock := t.bob.Block()
			ticket, err := s.service.Ask(s.t.Context(), bridge.Request{Question: yesNo("Merge it?"), Asker: bobs.from})
			equal(s, "error", err, nil)
			s.service.Health("bob", false)
			unblock()
			s.answerInConsole(ticket.WaitID, "no")

			// A listener that was restarted would begin this download again.
			_, bobsCard := bobs.ask(yesNo("Tag it?"))
			id, card := adas.ask(free("Which name?"))
			started, release := s.HangDownloads()
			t.ada.Send(Post{ReplyTo: &card, Text: "orders", File: "plan.txt", Data: []byte("plan")})
			started()
			s.service.SetRoutes(t.routes(Ada))
			t.bob.settled(bobsCard)
			s.service.SetRoutes(t.routes(Ada, Bob))
			bobsID, bobsCard := bobs.ask(yesNo("Ship it?"))
			t.bob.Tap(Bob, bobsCard, "Yes")
			equal(s, "approved", s.closed(bobsID).Approved(), true)
			release()
			equal(s, "files", len(s.closed(id).Answer.Attachments), 1)
			equal(s, "downloads", s.Downloads(), 1)

			sent, err := s.service.ClosedSince(s.t.Context(), time.Time{})
			equal(s, "error", err, nil)
			for _, w := range sent {
				if _, toAda := w.Deliveries["ada"]; toAda && w.Asker.Owner != "ada" {
					s.t.Errorf("Ada was sent %q", w.Question.Text)
				}
			}
		}},
	}
}
