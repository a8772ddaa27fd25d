package limits

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestQuestionLengthIsOneRuleOnEveryTransport(t *testing.T) {
	s := start(t, "[limits]\nquestion_chars = 10")
	longest := strings.Repeat("长", 10)
	const rule = "has 11 characters; the most is 10 (limits.question_chars)"
	for _, transport := range []harness.Transport{harness.Stdio, harness.HTTP, harness.OlderHTTP} {
		agent := s.Agent(transport)
		for _, c := range []struct {
			tool string
			args harness.Args
		}{
			{"ask_human", harness.Args{"question": longest + "?"}},
			{"ask_human", harness.Args{"question": "?", "context": longest + "."}},
			{"turn_wait", harness.Args{"context": ".", "question": longest + "?"}},
			{"interactive_feedback", harness.Args{"message": longest + "?"}},
			{"request_user_input", harness.Args{"projectName": "p", "message": longest + "?"}},
		} {
			harness.Contains(t, agent.Call(c.tool, c.args).Text, rule)
		}
		call := agent.Ask(harness.Args{"question": longest, "context": longest})
		s.Respond(s.AwaitOpen(1)[0].ID, "fits")
		call.Answered("fits")
	}
	harness.Contains(t, s.Expect(400, "POST /api/waits/create-and-wait", object(harness.Args{"context": ".", "question": longest + "?"})).Body, rule)
	harness.Contains(t, s.Expect(400, "POST /api/tasks", object(harness.Args{"id": "t", "prompt": longest + "?"})).Body, "prompt "+rule)
	harness.Contains(t, s.Run(2, "ask", longest+"?").Stderr.String(), rule)
	s.AwaitOpen(0)
}
