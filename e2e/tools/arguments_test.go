package tools_test

import (
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestEveryToolTakesArgumentsWithOnePlainMeaning(t *testing.T) {
	ab := []string{"A", "B"}
	eachTransport(t, "", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		agent := connect("", "")
		for _, c := range []struct {
			tool  string
			args  args
			shown client.Prompt
		}{
			{"ask_human", args{"question": "?", "options": `["A", "B"]`, "multiple": "true"}, client.Prompt{Question: "?", Options: ab, Multiple: true}},
			{"ask_human", args{"question": "?", "yes_no": "true"}, client.Prompt{Question: "?", YesNo: true}},
			{"ask_human", args{"question": "?", "yesNo": true, "options": ""}, client.Prompt{Question: "?", YesNo: true}},
			{"ask_human", args{"question": "?", "options": []int{80}, "recommended": 80}, client.Prompt{Question: "?", Options: []string{"80"}, Recommended: []string{"80"}}},
			{"turn_wait", args{"context": "?", "options": `["A", "B"]`, "timeoutSeconds": "600"}, client.Prompt{Context: "?", Options: ab}},
			{"interactive_feedback", args{"message": "?", "predefinedOptions": `["A", {"label": "B"}]`}, client.Prompt{Context: "?", Options: ab, Multiple: true}},
			{"interactive_feedback", args{"message": "?", "questionType": "yes_no"}, client.Prompt{Context: "?", YesNo: true}},
			{"request_user_input", args{"project_name": "p", "message": "?", "predefined_options": `["A", "B"]`}, client.Prompt{Question: "?", Options: ab}},
		} {
			call := agent.Start(c.tool, c.args)
			w := h.AwaitOpen(1)[0]
			equal(h.T, c.tool, w.Prompt, c.shown)
			equal(h.T, "cancel_wait", agent.Call("cancel_wait", args{"waitId": w.ID}).Status, "canceled")
			call.Result()
		}
		for tool, a := range map[string]args{
			"ask_human":            {"question": "?", "choices": ab},
			"turn_wait":            {"context": "?", "choices": ab},
			"interactive_feedback": {"message": "?", "choices": ab},
			"request_user_input":   {"projectName": "p", "message": "?", "choices": ab},
		} {
			refused := agent.Call(tool, a)
			harness.Contains(h.T, refused.Text, "choices")
			equal(h.T, tool+": isError", refused.Raw.IsError, true)
		}
		h.AwaitOpen(0)
	})
}
