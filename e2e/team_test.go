package e2e

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

const (
	bob = telegramtest.Bob
	cy  = "U07"
)

// team is what docs/teams.md sets up, on two nodes. Ada and Bob are in Telegram, each with a
// machine that has joined a different node. Cy is in Slack.
type team struct {
	t             *testing.T
	first, second *harness.Home
	adasBox       *harness.Home
	bobsBox       *harness.Home
	keys          map[string]string
	telegram      *telegramtest.Server
	slack         *slacktest.Server
}

func startTeam(t *testing.T) *team {
	redis := queuetest.StartRedis(t)
	m := &team{
		t: t, first: harness.NewRedisHome(t, redis), second: harness.NewRedisHome(t, redis),
		adasBox: harness.NewHome(t), bobsBox: harness.NewHome(t),
		keys: map[string]string{}, telegram: telegramtest.Start(t), slack: slacktest.NewServer(t),
	}
	servers := map[*harness.Home]*harness.Process{}
	for _, h := range []*harness.Home{m.first, m.second} {
		h.Key = operatorKey
		h.Configure(keys, slackTable(m.slack))
		servers[h] = h.Serve()
	}
	m.first.Expect(200, "PUT /api/channels/telegram", storedBot(m.telegram))
	m.telegram.WaitIdle()
	m.slack.WaitSocket()

	adas := people(m.first, "add", "ada", "--role", "operator", "--chat", "telegram").Welcome
	bobs, cys := people(m.second, "add", "bob").Welcome, people(m.first, "add", "cy").Welcome
	m.keys["ada"], m.keys["bob"], m.keys["cy"] = adas.Key, bobs.Key, cys.Key
	m.telegram.Say(bob, "/start "+bobs.Code)
	m.slack.Say(cy, slacktest.DirectChannel(cy), cys.Code)
	for name, channel := range map[string]string{"ada": "telegram", "bob": "bob@telegram", "cy": "cy@slack"} {
		awaitChannels(name, []string{channel}, m.first, m.second)
	}
	for h, server := range servers {
		edit(h, server, inForce, keys, slackTable(m.slack), "[[rules]]\nprojects = ['prod-*']\napprovers = ['ada', 'cy']\napprovals = 2")
	}
	m.join(m.adasBox, m.first, adas, ada)
	m.join(m.bobsBox, m.second, bobs, bob)
	return m
}

// join runs the line from a person's welcome on their machine, and answers its test question on their phone.
func (m *team) join(box, node *harness.Home, welcome client.Welcome, user int64) {
	join := box.Start("join", node.URL, welcome.Join[strings.LastIndex(welcome.Join, " ")+1:])
	m.telegram.Tap(user, m.card(user, "has joined askbridge"), "It works")
	join.Exits(0)
}

func (m *team) card(chat int64, text string) telegramtest.Message {
	return m.telegram.WaitMessage(func(card telegramtest.Message) bool { return card.Chat == chat && strings.Contains(card.Text, text) })
}

// open returns the id of the open wait that asks a question.
func (m *team) open(question string) (id string) {
	harness.Eventually(m.t, question+" to be asked", func() bool {
		var list struct{ Waits []client.Wait }
		harness.Must(m.t, json.Unmarshal([]byte(m.first.Expect(200, "GET /api/waits", "").Body), &list))
		if i := slices.IndexFunc(list.Waits, func(w client.Wait) bool { return w.Question == question }); i >= 0 {
			id = list.Waits[i].ID
		}
		return id != ""
	})
	return id
}

// phones returns everyone who has been sent a text so far, with Slack's shared channel as "team".
func (m *team) phones(text string) (names []string) {
	for _, message := range m.telegram.Messages() {
		if strings.Contains(message.Text, text) {
			names = append(names, map[int64]string{ada: "ada", bob: "bob"}[message.Chat])
		}
	}
	for _, message := range m.slack.Messages() {
		if message.Has(text) {
			names = append(names, map[string]string{slacktest.DirectChannel(cy): "cy", slacktest.Channel: "team"}[message.Channel])
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func TestThreePeopleAndTwoMachinesShareTwoNodes(t *testing.T) {
	t.Parallel()
	m := startTeam(t)
	adasAgent, bobsAgent := m.adasBox.Agent(harness.Stdio), m.bobsBox.Agent(harness.Stdio)
	yesNo := func(question string) harness.Args { return harness.Args{"question": question, "yes_no": true} }

	// Each answers their own, and nobody else's.
	adas, bobs := adasAgent.Ask(yesNo("Merge?")), bobsAgent.Ask(yesNo("Rebase?"))
	adasCard, bobsCard, id := m.card(ada, "Merge?"), m.card(bob, "Rebase?"), m.open("Merge?")
	for _, node := range []*harness.Home{m.first, m.second} {
		for _, member := range []string{"bob", "cy"} {
			key := as(m.keys[member])
			node.Expect(404, "GET /api/waits/"+id, "", key...)
			node.Expect(404, "POST /api/waits/"+id+"/respond", `{"message": "yes"}`, key...)
			node.Expect(404, "POST /api/waits/"+id+"/cancel", "", key...)
			list := node.Expect(200, "GET /api/waits", "", key...).Body
			equal(t, regexp.MustCompile(`Merge|Rebase`).FindString(list), map[string]string{"bob": "Rebase"}[member])
		}
	}
	m.telegram.Tap(bob, bobsCard, "Yes")
	m.telegram.Tap(ada, adasCard, "No")
	bobs.Answered("yes")
	adas.Answered("no")

	// Two approvers, of whom the owner is none.
	release := bobsAgent.Ask(harness.Args{"question": "Release?", "yes_no": true, "project": "prod-shop"})
	m.second.Expect(403, "POST /api/waits/"+m.open("Release?")+"/respond", `{"message": "yes"}`, as(m.keys["bob"])...)
	m.telegram.Tap(ada, m.card(ada, "Release?"), "Yes")
	m.slack.Tap(cy, m.slack.WaitText("Release?", "1 of 2"), "Yes")
	equal(t, release.Answered("yes").By, "ada, cy")

	// A cover, who is sent what is open already.
	people(m.second, "set", "bob", "--cover", "cy")
	covered := bobsAgent.Ask(yesNo("Restart?"))
	m.card(bob, "Restart?")
	m.first.Expect(404, "GET /api/waits/"+m.open("Restart?"), "", as(m.keys["cy"])...)
	m.second.Expect(200, "POST /api/cover", `{"on": true}`, as(m.keys["bob"])...)
	m.slack.Tap(cy, m.slack.WaitText("Restart?", "bob"), "Yes")
	covered.Answered("yes")
	m.telegram.WaitMessage(func(card telegramtest.Message) bool {
		return card.Chat == bob && strings.Contains(card.Text, "Restart?") && strings.Contains(card.Text, "received by the agent")
	})
	m.second.Expect(200, "POST /api/cover", `{"on": false}`, as(m.keys["bob"])...)

	// A machine that is revoked on the other node.
	cut := m.bobsBox.Start("ask", "--yes-no", "Delete?")
	m.card(bob, "Delete?")
	machine := regexp.MustCompile(`(?m)^(\S+) +machine +bob`).FindStringSubmatch(m.first.Run(0, "keys").Stdout.String())
	if machine == nil {
		t.Fatal("keys does not list Bob's machine")
	}
	m.first.Run(0, "keys", "revoke", machine[1])
	m.second.Expect(401, "GET /api/auth-check", "", as(joinedKey(m.bobsBox))...)
	harness.Contains(t, cut.Exits(2).Stderr.String(), "revoked")
	harness.Contains(t, m.bobsBox.Run(2, "ask", "Again?").Stderr.String(), "revoked")

	// Every channel takes the common pool, and shows its questions in order. So each has now been sent all that it will be.
	people(m.first, "set", "ada", "--shared-keys=false")
	m.first.Create(client.Prompt{Question: "Lunch?"})
	harness.Eventually(t, "the common question to reach everyone", func() bool { return len(m.phones("Lunch?")) == 4 })
	for question, want := range map[string][]string{
		"Merge?": {"ada"}, "Rebase?": {"bob"}, "Release?": {"ada", "bob", "cy"}, "Restart?": {"bob", "cy"}, "Delete?": {"bob"}, "Again?": nil,
	} {
		if got := m.phones(question); !slices.Equal(got, want) {
			t.Errorf("%s went to %q, want %q", question, got, want)
		}
	}
}
