package node_test

import (
	"errors"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestTypedYesToAStepIsHeldBackByAFileThatCannotGo(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		id := n.ask(bridge.Request{Question: bridge.Question{Steps: []bridge.Step{
			{Text: "Deploy?", Options: []bridge.Option{{Label: "Yes"}, {Label: "No"}}}, {Text: "When?"},
		}}})
		yes := bridge.Answer{ForStep: 1, Text: "yes", Attachments: []bridge.Attachment{{Name: "only-these.txt", Size: bridge.MaxFileBytes + 1}}}
		_, refused, err := n.Answer(w.Context(), id, yes, bridge.Actor{User: "1", Via: "phone"})
		w.equal([]any{len(refused), err != nil, n.wait(id).Step()}, []any{1, true, 1})
	})
}

func TestARuleRaisedWhileAFormIsOpenRefusesOnePersonsYes(t *testing.T) {
	simulate(t, func(w world) {
		n := w.node()
		require := func(approvals int) {
			people := []string{"ada", "bob"}
			n.SetPolicy(bridge.Policy{Grace: grace, People: members(people...), Rules: []bridge.Rule{{Approvers: people, Approvals: approvals}}})
		}
		require(1)
		yesNo := []bridge.Option{{Label: "Yes"}, {Label: "No"}}
		id := n.ask(bridge.Request{Question: bridge.Question{Steps: []bridge.Step{{Text: "Migrate?", Options: yesNo}, {Text: "Deploy?", Options: yesNo}}}})
		refused := func(a bridge.Answer) bool {
			_, _, err := n.Answer(w.Context(), id, a, bridge.Actor{Person: "ada", Via: "console"})
			_, forbidden := errors.AsType[*bridge.ForbiddenError](err)
			return forbidden
		}
		w.equal(refused(bridge.Answer{ForStep: 1, Text: "yes"}), false)
		require(2)
		for name, a := range map[string]bridge.Answer{
			"a yes to a step":             {ForStep: 2, Text: "yes"},
			"a yes from before the raise": {ForStep: 2, Text: "no"},
			"a yes in the whole form":     {Steps: []bridge.StepAnswer{{Text: "no"}, {Selected: []string{"Yes"}}}},
		} {
			if !refused(a) || !n.wait(id).Open() {
				w.Errorf("%s is taken", name)
			}
		}
		w.equal(refused(bridge.Answer{Steps: []bridge.StepAnswer{{Text: "no"}, {Text: "Ask this on its own"}}}), false)
		w.equal(n.wait(id).Status, bridge.Answered)
	})
}
