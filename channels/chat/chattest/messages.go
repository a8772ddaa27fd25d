package chattest

import (
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// messages tries speaking to agents.
func messages() []test {
	return []test{
		{"ReplyReachesOnlyItsOwnAgentAndItsReceiptSurvivesARestart", private, func(s *scene) {
			agents := []agent{s.agent("a", bridge.AgentIdle), s.agent("b", bridge.AgentWorking), s.agent("c", bridge.AgentIdle)}
			news := agents[0].notify("Tests pass")
			id, card := agents[1].ask(free("Which name?"))
			agents[2].notify("Docs are done")
			s.reply(Ada, card, "orders")
			s.closed(id)

			s.reply(Ada, news, "now open a PR")
			receipt := s.shows("Queued for "+agents[0].Name, "being woken")
			s.reply(Ada, card, "and index it")
			s.shows("Queued for "+agents[1].Name, "next step", "had closed")
			s.restart()
			got := agents[0].gets("now open a PR")
			equal(s, "quote", got[0].Quote, "Tests pass")
			equal(s, "the same receipt", s.shows("Delivered to "+agents[0].Name).ID, receipt.ID)
			agents[1].report(bridge.AgentGone)
			s.Told(Ada, "Not delivered", agents[1].Name, "has gone")
			s.shows("Not delivered", "had closed")
			agents[2].has()
		}},
		{"RepliesFromAGapKeepTheirOrderAndNoAnswerIsSentAgain", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			id, card := a.ask(free("Which name?"))
			s.reply(Ada, card, "orders")
			s.closed(id)
			news := a.notify("Done")
			s.stop()
			long := numbered(3000)
			s.reply(Ada, news, long)
			s.reply(Ada, card, "second")
			s.start()
			a.gets(long, "second")
			s.restart()
			s.reply(Ada, news, "third")
			a.gets(long, "second", "third")
		}},
		{"LateYesIsNoMessageButALateNoIs", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			id, card := a.ask(channeltest.Permission("terraform destroy"))
			s.answerInConsole(id, "no")
			other, _ := a.ask(yesNo("Drop the table?"))
			s.reply(Ada, card, "Yes!")
			s.Told(Ada, "Too late")
			s.reply(Ada, card, "no")
			s.shows("Queued for", "approves nothing", "still open")
			a.gets("no")
			s.stillOpen(other)
		}},
		{"SummaryOfSeveralAgentsIsAskedWhereAReplyGoes", private, func(s *scene) {
			a, b := s.agent("a", bridge.AgentIdle), s.agent("b", bridge.AgentIdle)
			s.stop()
			for i := range 6 {
				[]agent{a, b}[i%2].send(strings.Repeat("step ", i+1))
			}
			s.start()
			summary := s.shows("summary.title")
			s.contains(summary.Text, a.Name, b.Name)
			s.reply(Ada, summary, "carry on")
			which := s.Told(Ada, "Who is this for")
			s.Tap(Ada, which, "💬 "+b.Name)
			b.gets("carry on")
			s.Tap(Ada, which, "💬 "+a.Name)
			s.Told(Ada, "Not sent again")
			a.has()
		}},
		{"SummaryOfOneAgentTakesAReply", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			s.stop()
			a.send("Building")
			id := a.send("Tests pass")
			s.start()
			s.service.Synced(id, s.name)
			s.reply(Ada, s.shows("summary.title"), "carry on")
			a.gets("carry on")
		}},
		{"ReplyInAThreadOfTwoAgentsNeverReachesTheOther", private, func(s *scene) {
			a, b := s.agent("a", bridge.AgentIdle), s.agent("b", bridge.AgentIdle)
			first, card := a.ask(bridge.Question{Text: "Which name?", Thread: bridge.Thread{ID: "release"}})
			second, _ := b.ask(bridge.Question{Text: "Which port?", Thread: bridge.Thread{ID: "release"}})
			s.answerInConsole(first, "orders")
			s.answerInConsole(second, "80")
			s.reply(Ada, card, "and index it")
			// Where a reply is a post in a flat thread, it does not show which card it is for.
			if s.FlatThreads() {
				s.Tap(Ada, s.Told(Ada, "Who is this for"), a.Name)
			}
			a.gets("and index it")
			b.has()
		}},
		{"BareMessageIsOfferedQuestionsAndAgentsAndNeverGuessed", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			s.agent("gone", bridge.AgentIdle).report(bridge.AgentGone)
			id, _ := a.ask(yesNo("Ship it?"))
			which := s.asksWhich("yes", id)
			equal(s, "buttons", len(which.Buttons), 2)
			a.has()
			s.Tap(Ada, which, "💬")
			s.shows("Queued for", "still open")
			a.gets("yes")
			s.stillOpen(id)
		}},
		{"OnlyThoseWhoMayAnswerMayMessageOrInterrupt", shared, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			news := a.notify("Done")
			s.Command(Ada, "agents")
			list := s.Told(Ada, a.Name)
			s.Tap(Eve, list, "Interrupt")
			s.Told(Eve, "may not answer")
			s.reply(Eve, news, "delete it all")
			s.service.Require(1, map[string]string{"ada": s.User(Ada)})
			s.reply(Bob, news, "ship it")
			if s.FlatThreads() {
				s.Tap(Bob, s.Told(Bob, "may be meant for a colleague"), a.Name)
			}
			s.Told(Bob, "who may answer this agent")
			s.reply(Ada, news, "@bob what do you think?")
			s.Tap(Ada, s.Told(Ada, "may be meant for a colleague"), a.Name)
			a.gets("@bob what do you think?")
		}},
		{"PostInASharedThreadGoesToNoAgentUnasked", shared, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			id, card := a.ask(free("Which name?"))
			s.answerInConsole(id, "orders")
			send := func(p Post) {
				s.Send(p)
				if s.FlatThreads() {
					s.Tap(Ada, s.Told(Ada, "may be meant for a colleague"), a.Name)
				}
			}
			if s.FlatThreads() {
				s.reply(Bob, card, "we should just drop that table")
				s.Told(Bob, "may be meant for a colleague")
			}
			send(Post{ReplyTo: &card, Text: "and index it"})
			equal(s, "quote", a.gets("and index it")[0].Quote, "Which name?")
			send(Post{ReplyTo: new(a.notify("Done")), Text: "like this", File: "a.png", Data: []byte(png)})
			withFile := a.gets("and index it", "like this")[1]
			equal(s, "quote and files", withFile.Quote+strings.Repeat(" file", len(withFile.Attachments)), "Done file")

			// The agent's own card is there to be written to.
			s.Command(Ada, "agents")
			s.Tap(Ada, s.Told(Ada, "Tap an agent", "shop · main"), a.Name)
			s.reply(Ada, s.shows("Reply to this"), "open a PR")
			a.gets("and index it", "like this", "open a PR")
		}},
		{"ReceiptSaysWhatAYesCannotDoAndWhatAWaitingAgentNeeds", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWaiting)
			s.reply(Ada, a.notify("Stuck at rm -rf build"), "yes")
			s.shows("Queued for", "once that is answered", "approves nothing")
		}},
		{"AnswerToAnAgentThatHasGoneSaysSo", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			_, card := a.ask(free("Which name?"))
			a.report(bridge.AgentGone)
			s.reply(Ada, card, "orders")
			s.Told(Ada, "Saved", a.Name+" has gone")
			s.Command(Ada, "history")
			s.Told(Ada, "Which name?", a.Name+" · ✅", "orders")
		}},
		{"CorrectionOfASplitTextIsWholeOrIsNotSent", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			id, card := a.ask(free("Which log?"))
			start := strings.Repeat("a", s.Limit())
			s.stop() // Both parts are then waiting, however slowly they are sent.
			first := s.reply(Ada, card, start)
			s.reply(Ada, card, "the end")
			s.start()
			s.closed(id)
			s.Edit(first, "b"+start[1:])
			a.gets("b" + start[1:] + "the end")
			s.restart()
			s.Edit(first, "c"+start[1:])
			s.Told(Ada, "edit is not passed on")
			a.has("b" + start[1:] + "the end")
		}},
		{"AgentsAreListedMessagedInterruptedAndRenamed", private, func(s *scene) {
			s.Command(Ada, "agents")
			s.Told(Ada, "No agent")
			idle, busy := s.agent("a", bridge.AgentIdle), s.agent("b", bridge.AgentWorking)
			id, _ := s.ask(free("Which table shall I drop?"))
			s.Command(Ada, "agents")
			list := s.Told(Ada, idle.Name, "idle for", busy.Name, "working for", "Fix the login", "All green")
			equal(s, "buttons", len(list.Buttons), 3)
			s.Tap(Ada, list, "Interrupt")
			s.shows("Interrupt queued for " + busy.Name)
			equal(s, "interrupt", busy.gets("")[0].Interrupt, true)
			s.shows("interrupt has reached " + busy.Name)

			s.Tap(Ada, list, idle.Name)
			card := s.shows(idle.Name, "Reply to this")
			s.reply(Ada, card, "use the other database")
			idle.gets("use the other database")
			s.Tap(Ada, card, "Rename")
			prompt := s.shows("new name")
			s.reply(Ada, prompt, busy.Name)
			s.Told(Ada, "another agent's")
			s.restart()
			s.reply(Ada, prompt, "billing")
			s.Told(Ada, "now called billing")
			if s.FlatThreads() {
				s.restart()
				s.reply(Ada, prompt, "open a PR")
				idle.gets("use the other database", "open a PR")
			}
			s.Tap(Ada, card, "Interrupt")
			s.shows("billing is idle")
			s.stillOpen(id)
		}},
		{"ListOfAgentsKeepsToTheChannelsPlan", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			news := a.notify("Done")
			s.Command(Ada, "agents")
			s.lacks(s.Told(Ada, "Fix the login").Text, secret)
			for _, step := range []struct {
				plan         bridge.Plan
				shows, hides string
			}{
				{bridge.Plan{Detail: bridge.DetailQuestion}, a.Name, "login"},
				{bridge.Plan{Detail: bridge.DetailLink}, "idle for", "shop"},
				{bridge.Plan{Projects: bridge.Projects{"docs"}}, "No agent", "shop"},
			} {
				s.plan = step.plan
				s.restart()
				s.Command(Ada, "agents")
				told := s.Told(Ada, step.shows)
				s.lacks(told.Text+strings.Join(told.Buttons, " "), step.hides, "Done", "green")
			}
			s.reply(Ada, news, "go on")
			s.Told(Ada, "not known here")
			a.has()
		}},
		{"EditIsSentAsACorrectionAndTheAnswerStands", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			id, card := a.ask(free("Which name?"))
			answer := s.reply(Ada, card, "ordrs")
			s.closed(id)
			s.Edit(answer, "ordrs")
			s.Edit(answer, "orders")
			s.shows("Queued for", "correction", "may have acted")
			s.Edit(answer, "ordrs")
			for _, m := range a.gets("orders", "ordrs") {
				equal(s, "a correction of the answer", m.Correction && m.About == id, true)
			}
			w := s.service.Wait(id, func(w bridge.Wait) bool { return len(w.Corrections) == 2 })
			equal(s, "history", w.Answer.Text+" "+w.Corrections[0].Text, "ordrs orders")
			s.Command(Ada, "history name orders")
			s.Told(Ada, "Which name?", "✏️ orders\n✏️ ordrs")

			message := s.reply(Ada, a.notify("Done"), "open a RP")
			a.gets("orders", "ordrs", "open a RP")
			s.Edit(message, "open a PR")
			equal(s, "a correction", a.gets("orders", "ordrs", "open a RP", "open a PR")[3].Correction, true)
		}},
		{"NoThatIsEditedToYesSendsNothing", private, func(s *scene) {
			a := s.agent("a", bridge.AgentWorking)
			id, card := a.ask(channeltest.Permission("terraform destroy"))
			no := s.reply(Ada, card, "no")
			s.closed(id)
			s.Edit(no, "yes")
			s.Told(Ada, "edit is not passed on")
			a.has()
		}},
		{"MessageWaitsForTheStoreAndSaysWhatItIsWithout", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			news := a.notify("Done")
			s.service.FailWrites(true)
			s.reply(Ada, news, "open a PR")
			s.Told(Ada, "Not saved yet")
			s.service.FailWrites(false)
			s.Send(Post{ReplyTo: &news, Text: "like this", File: "a.png"})
			s.shows("without", "a.png: it is empty")
			s.Send(Post{ReplyTo: &news, File: "b.png"})
			s.Told(Ada, "Not sent", "b.png: it is empty")
			a.gets("open a PR", "like this")
		}},
	}
}

// agent is an agent with hooks. All are on one branch.
type agent struct {
	bridge.Agent
	s    *scene
	from bridge.Asker
}

func (s *scene) agent(conversation string, state bridge.AgentState) agent {
	a := agent{s: s, from: bridge.Asker{Credential: "key", Conversation: conversation, Client: "claude", Project: "shop", Branch: "main"}}
	a.Agent = a.report(state)
	return a
}

func (a agent) report(state bridge.AgentState) bridge.Agent {
	stored, err := a.s.service.Node.Node.Roster.Report(a.s.t.Context(), bridge.Report{
		Asker: a.from, State: state, Wakes: true, Task: "Fix the login, password=" + secret, LastMessage: "All green",
	})
	equal(a.s, "error", err, nil)
	return stored
}

func (a agent) send(text string) (id string) {
	id, err := a.s.service.Notify(a.s.t.Context(), a.from, "", text)
	equal(a.s, "error", err, nil)
	return id
}

func (a agent) notify(text string) Message {
	a.s.service.Synced(a.send(text), a.s.name)
	return a.s.Shown(func(m Message) bool { return strings.Contains(m.Text, text) && strings.Contains(m.Text, "shop") })
}

func (a agent) ask(q bridge.Question) (string, Message) {
	ticket, err := a.s.service.Ask(a.s.t.Context(), bridge.Request{Question: q, Asker: a.from})
	equal(a.s, "error", err, nil)
	a.s.service.Synced(ticket.WaitID, a.s.name)
	return ticket.WaitID, a.s.Shown(func(m Message) bool {
		return strings.Contains(m.Text, q.Text) && strings.Contains(m.Text, strings.Trim(q.Context, "`sh\n")) && len(m.Buttons) > 0
	})
}

// has checks that these are all the messages that the agent has ever been sent.
func (a agent) has(texts ...string) []bridge.Message {
	a.s.t.Helper()
	all, err := a.s.service.Node.Node.Roster.Messages(a.s.t.Context(), a.ID)
	var got []string
	for _, m := range all {
		got = append(got, m.Text)
	}
	if err != nil || len(got) != len(texts) || strings.Join(got, "|") != strings.Join(texts, "|") {
		a.s.t.Fatalf("%s has %.200q (error %v), want %.200q", a.Name, got, err, texts)
	}
	return all
}

// gets waits until the agent has the messages, and has it confirm them.
func (a agent) gets(texts ...string) []bridge.Message {
	a.s.t.Helper()
	ctx, roster := a.s.t.Context(), a.s.service.Node.Node.Roster
	for timeout := time.After(channeltest.Patience); ; {
		changed := roster.MessagesChanged()
		if all, _ := roster.Messages(ctx, a.ID); len(all) >= len(texts) {
			break
		}
		select {
		case <-changed:
		case <-timeout:
			a.has(texts...)
		}
	}
	all, outcome := a.has(texts...), bridge.Outcome{State: bridge.MessageDelivered}
	for _, m := range all {
		outcome.IDs = append(outcome.IDs, m.ID)
	}
	equal(a.s, "error", roster.Settle(ctx, a.from, outcome), nil)
	return all
}

// shows waits for a message that everyone sees, and that holds all the fragments.
func (s *scene) shows(fragments ...string) Message {
	s.t.Helper()
	return s.Shown(func(m Message) bool {
		for _, fragment := range fragments {
			if !strings.Contains(m.Text, fragment) {
				return false
			}
		}
		return true
	})
}
