package tools_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	inputTimeout = "User did not reply: Timeout occurred."
	chatTimeout  = "User did not reply to question in intensive chat: Timeout occurred."
	unknownChat  = "Error: Invalid or expired session ID."
)

func startChat(h *harness.Home, a *harness.Agent) (id string) {
	text := a.Call("start_intensive_chat", args{"sessionTitle": "Set-up"}).Text
	match := regexp.MustCompile(`^Intensive chat session started successfully\. Session ID: ([0-9a-f]{16})$`).FindStringSubmatch(text)
	if match == nil {
		h.T.Fatalf("start_intensive_chat: %s", text)
	}
	return match[1]
}

func TestInteractiveResults(t *testing.T) {
	const input, notify, start, ask, stop = "request_user_input", "message_complete_notification", "start_intensive_chat", "ask_intensive_chat", "stop_intensive_chat"
	bad := func(tool string, a args, want string) row {
		return row{name: want, tool: tool, args: a, want: "Invalid arguments for tool " + tool + ": " + want, failed: true}
	}
	eachTransport(t, "", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		a, events := connect("", ""), h.Stream()
		chat := startChat(h, a)
		question, inChat := args{"projectName": "Blog", "message": "Which?"}, args{"sessionId": chat, "question": "Name?"}
		check(h, connect("-t 1", "timeout=1"), input, []row{
			{name: "timeout", args: question, want: inputTimeout},
			{name: "chat timeout", tool: ask, args: inChat, want: chatTimeout},
		})
		check(h, connect("--timeout 0", "timeout=0"), input, []row{
			{name: "never", args: question, shown: &client.Prompt{Question: "Which?"}, person: says("a"), want: "User replied: a"},
		})
		check(h, a, input, []row{
			{name: "reply", args: question, shown: &client.Prompt{Question: "Which?"}, seconds: 60, person: says(" this \n"), want: "User replied: this"},
			{
				name: "option", args: args{"projectName": "two\nlines" + strings.Repeat("x", 300), "message": "Which?", "predefinedOptions": []string{"A", "", "B", "A"}},
				shown: &client.Prompt{Question: "Which?", Options: []string{"A", "B"}}, seconds: 60, person: says("", "B"), want: "User replied: B",
			},
			{name: "empty", args: question, person: sendsPicture(""), want: "User replied with empty input.", blocks: "text image"},
			{name: "cancel", args: question, person: cancels, want: inputTimeout},
			{name: "notice", tool: notify, args: args{"projectName": "Blog", "message": "All green"}, want: "Notification sent. You can now wait for user input."},
			{
				name: "chat reply", tool: ask, args: inChat, shown: &client.Prompt{Question: "Name?", Thread: client.Thread{ID: chat, Title: "Set-up"}}, seconds: 60,
				person: says(" shop "), want: "User replied:  shop ",
			},
			{name: "chat option", tool: ask, args: args{"sessionId": chat, "question": "Db?", "predefinedOptions": []string{"A"}}, person: says("", "A"), want: "User replied: A"},
			{name: "chat empty", tool: ask, args: inChat, person: sendsPicture(""), want: "User replied with empty input in intensive chat.", blocks: "text image"},
			{name: "chat cancel", tool: ask, args: inChat, person: cancels, want: chatTimeout},
			{name: "stop while asking", tool: ask, args: inChat, want: chatTimeout, person: func(*harness.Home, string) {
				equal(h.T, "stop", a.Call(stop, args{"sessionId": chat}).Text, "Session stopped successfully.")
			}},
			{name: "stopped chat", tool: ask, args: inChat, want: unknownChat},
			{name: "second stop", tool: stop, args: args{"sessionId": chat}, want: unknownChat},
			{name: "unknown chat", tool: ask, args: args{"sessionId": "../waits", "question": "Name?"}, want: unknownChat},
			{name: "unknown stop", tool: stop, args: args{"sessionId": ""}, want: unknownChat},
			bad(input, args{"message": "Which?"}, "projectName is required, and must be a string"),
			bad(input, args{"projectName": "Blog", "message": 5}, "message must be a string"),
			bad(input, args{"projectName": "Blog", "message": " "}, "message must not be blank"),
			bad(input, args{"projectName": "Blog", "message": "Which?", "predefinedOptions": [][]string{{"A", "B"}}}, "predefinedOptions must be an array in which each item is a string"),
			bad(input, args{"projectName": "Blog", "message": "Look", "question": "Which?"}, "question would not be shown; put it in message"),
			bad(ask, args{"sessionId": chat, "message": "Look", "question": "Which?"}, "message would not be shown; put it in question"),
			bad(notify, args{"projectName": "Blog"}, "message is required, and must be a string"),
			bad(start, args{"sessionTitle": nil}, "sessionTitle is required, and must be a string"),
			bad(ask, args{"sessionId": chat}, "question is required, and must be a string"),
			bad(stop, args{}, "sessionId is required, and must be a string"),
		})
		harness.Contains(h.T, events.Await(`data: .*All green.*`), `"type":"notification"`, `"title":"Blog"`)
	})
}

func TestChatToolsNameTheirFailure(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Configure(`api_key = "operator-secret"`)
	h.Serve()
	h.Env = append(h.Env, "ASKBRIDGE_API_KEY=wrong")
	a, chat := h.Agent(harness.Stdio), args{"sessionId": "0123456789abcdef", "sessionTitle": "Set-up", "question": "Name?"}
	for tool, want := range map[string]string{
		"start_intensive_chat": "Failed to start intensive chat session: the server does not know this key",
		"ask_intensive_chat":   "Failed to ask question in session: the server does not know this key",
		"stop_intensive_chat":  "Failed to stop intensive chat session: the server does not know this key",
	} {
		if r := a.Call(tool, chat); !strings.HasPrefix(r.Text, want) || r.Raw.IsError {
			t.Errorf("%s: %s", tool, r)
		}
	}
	harness.Contains(t, a.Call("interactive_feedback", args{"message": "Next?"}).Text, "not approval", "the key that was sent is api_key, from ASKBRIDGE_API_KEY")
}

func TestClientChoosesWhatIsListedAndWhatIsOff(t *testing.T) {
	const ask, chat = "ask_human cancel_wait notify_human resume_wait", "ask_intensive_chat start_intensive_chat stop_intensive_chat"
	eachTransport(t, "", func(h *harness.Home, connect func(flags, query string) *harness.Agent) {
		for _, c := range []struct{ flags, query, want string }{
			{"", "", ask + " turn_wait interactive_feedback request_user_input message_complete_notification " + chat},
			{"--tools turn", "tools=turn", "turn_wait"},
			{"--tools turn.wait,feedback", "tools=turn.wait,feedback", "turn.wait turn interactive_feedback"},
			{"--tools interactive -d intensive_chat,nothing", "tools=interactive&disable_tools=+intensive_chat+,nothing", "request_user_input message_complete_notification"},
		} {
			a := connect(c.flags, c.query)
			got, want := map[string]bool{}, map[string]bool{}
			for tool, err := range a.Tools(h.T.Context(), nil) {
				harness.Must(h.T, err)
				got[tool.Name] = true
			}
			for name := range strings.FieldsSeq(c.want) {
				want[name] = true
			}
			equal(h.T, c.flags, got, want)
			equal(h.T, "instructions", strings.Contains(a.InitializeResult().Instructions, "ask_human"), want["ask_human"])
			resources, err := a.ListResources(h.T.Context(), nil)
			harness.Must(h.T, err)
			equal(h.T, "resource", len(resources.Resources) == 1, want["interactive_feedback"])
			equal(h.T, "a disabled call fails", a.Start("stop_intensive_chat", args{"sessionId": ""}).End().Err != nil, strings.Contains(c.flags, "-d"))
		}
	})
}

func TestBadTimeoutFlagIsRefused(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	for _, value := range []string{"soon", "-1", "NaN"} {
		harness.Contains(t, h.Run(2, "mcp", "--timeout="+value).Stderr.String(), "--timeout must be a number of seconds")
	}
}
