package slack

import (
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func inChat(text string) bridge.Question {
	return bridge.Question{Text: text, Thread: bridge.Thread{ID: "chat", Title: "Set-up"}}
}

func TestThreadHoldsItsCardsAndAReplyAnswersTheNewest(t *testing.T) {
	for name, route := range map[string]keys{"channel": nil, "direct": direct()} {
		t.Run(name, func(t *testing.T) {
			r := start(t, route)
			first, head := r.ask(inChat("Name?"))
			shows(t, head, "Set-up", "Name?")
			r.slack.Reply(ann, head, "shop")
			equal(t, "first answer", r.Closed(first).Message(), "shop")

			for _, answer := range []string{"two", "three"} {
				id, card := r.ask(inChat("Next?"))
				equal(t, "thread", card.Thread, head.TS)
				r.slack.Reply(ann, head, answer)
				equal(t, "answer", r.Closed(id).Message(), answer)
				shows(t, r.card(id), answer)
			}
		})
	}
}

func TestReplyAmongTwoOpenCardsAnswersNeither(t *testing.T) {
	r := start(t, nil)
	first, head := r.ask(inChat("Drop the table?"))
	second, card := r.ask(yesNoInChat("Add an index?"))
	r.slack.Reply(ann, head, "yes")
	r.slack.WaitEphemeral(ann, "Which question")
	r.stillOpen(second)

	r.slack.Tap(ann, card, "Yes")
	equal(t, "the tap approves", r.Closed(second).Approved(), true)
	r.slack.Reply(bob, head, "yes")
	r.slack.WaitEphemeral(bob, "Which question")
	r.stillOpen(first)
}

func TestCatchingUpGivesACardOnlyTheRepliesThatFollowIt(t *testing.T) {
	r := start(t, nil)
	first, head := r.ask(inChat("Name?"))
	r.slack.Reply(ann, head, "shop")
	r.Closed(first)
	second, _ := r.ask(inChat("Database?"))
	r.stop()
	r.slack.Reply(ann, head, "Postgres")
	r.Restart(r.route())
	equal(t, "answer", r.Closed(second).Message(), "Postgres")
}

func TestUnreadReplyMeantForACardThatHasSinceClosedAnswersNoOther(t *testing.T) {
	r := start(t, nil)
	meant, head := r.ask(inChat("Run the tests?"))
	dangerous, _ := r.ask(inChat("Drop the table?"))
	r.stop()
	r.slack.Reply(ann, head, "yes")
	r.answerInConsole(meant, "no")
	r.Restart(r.route())
	r.slack.WaitEphemeral(ann, "Which question")
	r.stillOpen(dangerous)
}

func yesNoInChat(text string) bridge.Question {
	q := inChat(text)
	q.YesNo = true
	return q
}

func TestPostInAThreadOfSeveralCardsSettlesNoYesOrNo(t *testing.T) {
	r := start(t, direct())
	first, head := r.ask(yesNoInChat("Run the tests?"))
	r.slack.Reply(ann, head, "yes")
	equal(t, "a reply to the only card approves", r.Closed(first).Approved(), true)
	second, _ := r.ask(yesNoInChat("Drop the table?"))
	r.slack.Reply(ann, head, "yes")
	r.slack.WaitEphemeral(ann, "Which question")
	r.stillOpen(second)
}
