package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func numbered(n int) []string {
	labels := make([]string, n)
	for i := range labels {
		labels[i] = fmt.Sprint("option ", i)
	}
	return labels
}

func TestBadArgumentsAreNamedAndChangeNothing(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	open := h.Create(client.Prompt{Question: "Already open"})
	for _, agent := range []*harness.Agent{h.Agent(harness.Stdio), h.Agent(harness.HTTP)} {
		for _, tc := range []struct {
			tool string
			args harness.Args
			want string
		}{
			{"ask_human", nil, "question is required"},
			{"ask_human", harness.Args{"question": 7}, "question must be a string"},
			{"ask_human", harness.Args{"question": "?", "options": "a, b"}, "options must be an array in which each item is a string"},
			{"ask_human", harness.Args{"question": "?", "choices": []string{"a"}}, `"choices" is not a field here; the fields are question,`},
			{"ask_human", harness.Args{"question": "?", "options": numbered(101)}, "options has 101 items; the most is 100"},
			{"ask_human", harness.Args{"question": "?", "options": []string{"a"}, "recommended": "b"}, "recommended must be the exact label"},
			{"ask_human", harness.Args{"question": "?", "options": []string{"a"}, "yes_no": true}, "options cannot be given"},
			{"ask_human", harness.Args{"question": "?", "timeout_seconds": "soon"}, "timeout_seconds must be a number"},
			{"ask_human", harness.Args{"question": "?", "header": "a\nb"}, "header must be one line"},
			{"ask_human", harness.Args{"question": "?", "context": strings.Repeat("x", 1_000_000)}, "the most is 1000000"},
			{"resume_wait", nil, "wait_id is required"},
			{"resume_wait", harness.Args{"wait_id": "../healthz"}, "no such wait"},
			{"cancel_wait", harness.Args{"wait_id": "wait_none"}, "no such wait"},
			{"notify_human", harness.Args{"title": "t"}, "message must not be blank"},
		} {
			result := agent.Call(tc.tool, tc.args)
			harness.Contains(t, result.Text, tc.want)
			equal(t, result.Raw.IsError, true)
			equal(t, strings.Contains(result.Text, "was not asked"), tc.tool == "ask_human")
		}
	}
	equal(t, h.AwaitOpen(1)[0].ID, open.ID)
}

func TestBadBodiesAreNamedAndChangeNothing(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	open := h.Create(client.Prompt{Question: "Already open", Options: []string{"a", "b"}})
	wait, huge := "POST /api/waits/"+open.ID, `{"message": "`+strings.Repeat("x", 4<<20)+`"}`
	tooLong, _ := json.Marshal(harness.Args{"message": strings.Repeat("字", 1_000_001)})
	for _, tc := range []struct {
		route, body string
		status      int
		want        string
	}{
		{"POST /api/waits", `{"question": `, 400, "body is not valid JSON"},
		{"POST /api/waits", `["question"]`, 400, "body must be a JSON object"},
		{"POST /api/waits", `{}`, 400, "question must not be blank"},
		{"POST /api/waits", `{"question": "?", "yes_no": true}`, 400, "yesNo"},
		{"POST /api/waits", `{"question": "?", "timeoutSeconds": -1}`, 400, "timeoutSeconds must be from 1"},
		{"POST /api/waits", `{"question": "?", "timeoutSeconds": 1.5}`, 400, "timeoutSeconds must be a whole number"},
		{"POST /api/waits", `{"question": "?", "sessionId": "a\u001bb"}`, 400, "sessionId must be one line"},
		{"POST /api/waits", huge, 413, "4 MiB"},
		{wait + "/respond", huge, 413, "4 MiB"},
		{wait + "/respond", string(tooLong), 400, "message-too-long(max=1000000)"},
		{wait + "/respond", `{"message": 1}`, 400, "message must be a string"},
		{wait + "/respond", `{"mesage": "a"}`, 400, "empty-message"},
		{wait + "/respond", `{"options": ["c"]}`, 400, "labels that the question offers"},
		{wait + "/respond", `{"options": ["a", "b"]}`, 400, "takes one"},
		{wait + "/extend", `{"seconds": 5}`, 400, "invalid-seconds(range=30-3600)"},
		{"GET /api/waits/" + open.ID + "/result?wait=NaN", "", 400, "wait must be a number"},
		{"GET /api/history?limit=many", "", 400, "limit must be a whole number"},
		{"POST /mcp?tools=none", "{}", 400, "no tool set named"},
		{"POST /mcp", huge, 413, ""},
	} {
		harness.Contains(t, h.Expect(tc.status, tc.route, tc.body).Body, tc.want)
	}
	still := h.AwaitOpen(1)[0]
	equal(t, []any{still.ID, still.ExpiresAt}, []any{open.ID, open.ExpiresAt})
}
