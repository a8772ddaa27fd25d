package server_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/rest"
)

// This file starts a server for a team, and fills it with the work of one of them, Alice.

// role is one of the keys that the tests try, or a set of them.
type role uint16

const (
	nobody role = 1 << iota
	// ownAgent is an agent's key of Alice's, and otherAgent one of the stranger's.
	ownAgent
	otherAgent
	viewer
	auditor
	// owner is Alice, stranger a member whom nothing of hers concerns, and approver one whom a rule names for one of her waits.
	owner
	stranger
	approver
	operator

	everyone = operator<<1 - 1
	anyKey   = everyone &^ nobody
	members  = owner | stranger | approver
	agents   = ownAgent | otherAgent
	people   = members | operator
	askers   = people | agents
	readers  = people | viewer
	// outsiders may learn nothing of Alice's. The approver may, but only what is marked as shared.
	outsiders = nobody | otherAgent | auditor | stranger
)

func (r role) String() string {
	return map[role]string{
		nobody: "nobody", ownAgent: "ownAgent", otherAgent: "otherAgent", viewer: "viewer", auditor: "auditor",
		owner: "owner", stranger: "stranger", approver: "approver", operator: "operator",
	}[r]
}

// key returns the role's key. The server does not know nobody's.
func (r role) key() string { return r.String() + "-key-0123456789abcdef" }

// each lists the roles in a set.
func (r role) each() (roles []role) {
	for one := nobody; one <= operator; one <<= 1 {
		if r&one != 0 {
			roles = append(roles, one)
		}
	}
	return roles
}

// All that Alice writes has one of these marks.
const private, shared = "canary-private", "canary-shared"

type team struct {
	*harness.Home
	routes []rest.Route
	// ids holds the ids of her things, by the names that calls use for them, such as $wait.
	ids map[string]string
	// secrets says who may not be shown each mark and id.
	secrets map[string]role
	// round keeps each thing that is made again from repeating the last.
	round int
}

func startTeam(t *testing.T) *team {
	address := queuetest.FreeAddress(t)
	tm := &team{
		Home: &harness.Home{T: t, Dir: t.TempDir(), URL: "http://" + address},
		ids:  map[string]string{}, secrets: map[string]role{private: outsiders | approver, shared: outsiders, "alice-phone": outsiders},
	}
	receiver := webhooktest.Start(t, "standard", webhooktest.Secret)
	phone := func(person string) string {
		return fmt.Sprintf("[channels.%s-phone]\ntype = 'webhook'\nperson = %[1]q\nurl = %q\nsecret = %q", person, receiver.URL, webhooktest.Secret)
	}
	tm.Configure(
		fmt.Sprintf("listen = %q\ndata_dir = %q\npublic_url = %q\napi_key = %q\nviewer_key = %q", address, tm.DataDir(), tm.URL, operator.key(), viewer.key()),
		"[waits]\ngrace = '1h'",
		fmt.Sprintf("[people.alice]\napi_key = %q\ncover = 'dave'", owner.key()),
		fmt.Sprintf("[people.bob]\napi_key = %q", stranger.key()),
		fmt.Sprintf("[people.carol]\napi_key = %q", approver.key()),
		"[people.dave]\napi_key = 'cover-key-0123456789abcdef'",
		fmt.Sprintf("[people.erin]\napi_key = %q\nrole = 'auditor'", auditor.key()),
		fmt.Sprintf("[agents.laptop]\nkey = %q\nowner = 'alice'", ownAgent.key()),
		fmt.Sprintf("[agents.devbox]\nkey = %q\nowner = 'bob'", otherAgent.key()),
		"[[rules]]\nprojects = ['payments']\napprovers = ['alice', 'carol']\napprovals = 1",
		phone("alice"), phone("bob"), phone("carol"), phone("dave"),
	)
	env := map[string]string{"HOME": tm.Dir, "USERPROFILE": tm.Dir, "SSH_CONNECTION": "set, so that there is no desktop"}
	from := configs.Sources{Path: tm.ConfigPath(), Getenv: func(name string) string { return env[name] }, Chats: server.ChatTypes()}

	run, routes := server.NewListed()
	ended := make(chan error, 1)
	ready := &watchedLog{phrase: "askbridge is ready", seen: make(chan struct{})}
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	go func() { ended <- run(ctx, from, "test", ready) }()
	select {
	case err := <-ended:
		stop()
		t.Fatalf("the server did not start: %v", err)
	case <-ready.seen:
	}
	t.Cleanup(func() {
		stop()
		harness.Must(t, <-ended)
	})
	tm.routes = routes()
	return tm
}

// watchedLog closes seen when a line has the phrase.
type watchedLog struct {
	phrase string
	seen   chan struct{}
	once   sync.Once
}

func (l *watchedLog) Write(line []byte) (int, error) {
	if bytes.Contains(line, []byte(l.phrase)) {
		l.once.Do(func() { close(l.seen) })
	}
	return len(line), nil
}

// as returns the server as one role calls it.
func (tm *team) as(r role) *harness.Home {
	h := *tm.Home
	h.Key = r.key()
	return &h
}

// note keeps the id of one of Alice's things.
func (tm *team) note(name, id string, hiddenFrom role) {
	tm.ids[name], tm.secrets[id] = id, hiddenFrom
}

// post makes something with a role's key, and returns the text at a path in the reply. A list stands for its first item.
func (tm *team) post(r role, route, body string, withFile bool, path ...string) string {
	tm.T.Helper()
	var header []string
	if withFile {
		var data bytes.Buffer
		form := multipart.NewWriter(&data)
		harness.Must(tm.T, form.WriteField("json", body))
		file, err := form.CreateFormFile("attachments", private+".txt")
		harness.Must(tm.T, err)
		_, _ = io.WriteString(file, private)
		harness.Must(tm.T, form.Close())
		body, header = data.String(), []string{"Content-Type", form.FormDataContentType()}
	}
	reply := tm.as(r).Request("POST "+tm.expand(route), body, header...)
	if reply.Status >= http.StatusBadRequest {
		tm.T.Fatalf("POST %s: %s", route, reply.Body)
	}
	return textAt(reply, path...)
}

func textAt(reply harness.Reply, path ...string) string {
	var value any = reply.JSON
	for _, name := range path {
		object, _ := value.(map[string]any)
		if value = object[name]; value != nil {
			if list, ok := value.([]any); ok && len(list) > 0 {
				value = list[0]
			}
		}
	}
	text, _ := value.(string)
	return text
}

// origin is where Alice's agent asks from. Its session and conversation have names that anyone could guess.
const origin = `"sessionId": "run", "conversation": "chat", "project": "shop"`

const hidden = outsiders | approver

// fill gives Alice one of everything.
func (tm *team) fill() {
	tm.note("agent", tm.post(ownAgent, "/api/agent/report", `{`+origin+`, "state": "working", "task": "`+private+`", "lastMessage": "`+private+`"}`, false, "agent", "id"), outsiders)
	tm.note("closed", tm.post(ownAgent, "/api/waits", `{`+origin+`, "question": "Closed, `+private+`?"}`, false, "wait", "id"), hidden)
	tm.post(owner, "/api/waits/$closed/respond", `{"message": "`+private+`"}`, true)
	tm.note("notification", tm.post(ownAgent, "/api/notifications", `{`+origin+`, "message": "`+private+`"}`, true, "id"), hidden)
	tm.note("message", tm.post(owner, "/api/agents/$agent/messages", `{"message": "`+private+`"}`, true, "message", "id"), hidden)
	tm.note("messageFile", textAt(tm.as(owner).Request("GET "+tm.expand("/api/agents/$agent/messages"), ""), "messages", "files", "id"), hidden)
	tm.post(owner, "/api/sessions/name", `{"sessionId": "run", "name": "`+shared+`"}`, false)
	tm.renew("")
}

// renew makes again those of her things that a call has named, or all that can be used up if it names none.
func (tm *team) renew(call string) {
	tm.round++
	used := func(name string) bool { return strings.Contains(call, "$"+name) || !strings.Contains(call, "$") }
	ask := func(fields string, withFile bool) string {
		return tm.post(ownAgent, "/api/waits", `{"sessionId": "run", "conversation": "chat", "timeoutSeconds": 3600, `+fields+`}`, withFile, "wait", "id")
	}
	text := fmt.Sprintf(`"%s %d"`, private, tm.round)
	if used("grant") {
		tm.note("grant", ask(`"project": "shop", "yesNo": true, "permission": true, "question": `+text+`, "scope": {"dir": "/src", "command": `+text+`}`, false), hidden)
		tm.post(owner, "/api/waits/$grant/respond", `{"forSession": true}`, false)
	}
	if used("wait") {
		tm.note("wait", ask(`"project": "shop", "question": `+text, true), hidden)
		tm.note("file", textAt(tm.as(owner).Request("GET "+tm.expand("/api/waits/$wait"), ""), "wait", "attachments", "id"), hidden)
	}
	if used("ruled") {
		tm.note("ruled", ask(fmt.Sprintf(`"project": "payments", "question": "%s %d"`, shared, tm.round), false), outsiders)
	}
	if used("thread") {
		tm.note("thread", tm.post(ownAgent, "/api/threads", `{"title": `+text+`}`, false, "thread", "id"), hidden)
	}
	if used("task") {
		tm.ids["task"] = fmt.Sprint("task", tm.round)
		tm.post(ownAgent, "/api/tasks", tm.expand(`{"task_id": "$task", "prompt": `+text+`, "auto_resubmit_timeout": 3600}`), false)
	}
	if used("key") {
		tm.ids["key"] = fmt.Sprint("machine", tm.round)
		tm.post(owner, "/api/keys", tm.expand(`{"name": "$key"}`), false)
	}
}

// settle returns once the channels have been sent everything, after which nothing changes by itself.
func (tm *team) settle() {
	harness.Eventually(tm.T, "the channels to catch up", func() bool {
		channels, err := tm.as(operator).Client().Channels(tm.T.Context())
		queued := 0
		for _, c := range channels {
			queued += c.Queued
		}
		return err == nil && queued == 0
	})
}

// state returns all that is stored of Alice's, with the server's own settings and keys.
func (tm *team) state() string {
	tm.settle()
	op := tm.as(operator)
	lines := slices.DeleteFunc(strings.Split(op.Expect(http.StatusOK, "GET /api/export?secrets=true", "").Body, "\n"), func(line string) bool {
		has := func(part string) bool { return strings.Contains(line, part) }
		if has(`,"setting":`) {
			return has("bob") || has("carol") // They may change what is their own.
		}
		return has(`,"event":`) || !has(`"alice"`) && !has("canary")
	})
	keys, err := op.Client().Keys(tm.T.Context())
	harness.Must(tm.T, err)
	for _, key := range keys {
		if key.Owner != "bob" && key.Owner != "carol" {
			lines = append(lines, key.Name)
		}
	}
	return strings.Join(append(lines, tm.as(ownAgent).Request("GET "+tm.expand("/api/threads/$thread"), "").Body), "\n")
}

// checkSecrets fails the test if a role has been shown something that it may not see.
func (tm *team) checkSecrets(r role, what, shown string) {
	tm.T.Helper()
	for secret, hiddenFrom := range tm.secrets {
		if r&hiddenFrom != 0 && strings.Contains(shown, secret) {
			tm.T.Errorf("%s shows %s to %s: %.1500s", what, secret, r, shown)
		}
	}
}
