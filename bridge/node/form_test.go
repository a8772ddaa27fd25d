package node_test

import (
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
