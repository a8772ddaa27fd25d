package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/slack/slacktest"
	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

// people runs `askbridge people` with --json.
func people(h *harness.Home, args ...string) (reply client.PersonReply) {
	h.T.Helper()
	harness.Must(h.T, json.Unmarshal([]byte(h.Run(0, slices.Concat([]string{"people"}, args, []string{"--json"})...).Stdout.String()), &reply))
	return reply
}

// refusedPeople runs `askbridge people`, and expects it to fail with the fragments.
func refusedPeople(h *harness.Home, command string, fragments ...string) {
	h.T.Helper()
	harness.Contains(h.T, h.Run(2, strings.Fields("people "+command)...).Stderr.String(), fragments...)
}

// awaitChannels waits until each node gives a person these channels.
func awaitChannels(name string, channels []string, nodes ...*harness.Home) {
	for _, h := range nodes {
		harness.Eventually(h.T, fmt.Sprint(name, " to have ", channels), func() bool {
			team, _ := h.Client().People(h.T.Context())
			return slices.ContainsFunc(team.People, func(p client.Person) bool { return p.Name == name && slices.Equal(p.Channels, channels) })
		})
	}
}

// askAs asks with a key, and returns the wait's id and the channels that are to get it.
func askAs(h *harness.Home, key, question string) (id string, channels []string) {
	h.T.Helper()
	w, _, err := (&client.Client{URL: h.URL, Key: key}).Create(h.T.Context(), client.Question{Prompt: client.Prompt{Question: question, YesNo: true}})
	harness.Must(h.T, err)
	return w.ID, channelsOf(h, w.ID)
}

func channelsOf(h *harness.Home, id string) (channels []string) {
	for line := range strings.Lines(h.Expect(200, "GET /api/export", "").Body) {
		var stored struct{ Wait bridge.Wait }
		if harness.Must(h.T, json.Unmarshal([]byte(line), &stored)); stored.Wait.ID == id {
			channels = slices.Sorted(maps.Keys(stored.Wait.Deliveries))
		}
	}
	return channels
}

func statusOf(h *harness.Home, id string) any {
	return h.Expect(200, "GET /api/waits/"+id+"/result", "").JSON["status"]
}

func toldInTelegram(tg *telegramtest.Server, chat int64, text string) {
	tg.WaitMessage(func(m telegramtest.Message) bool { return m.Chat == chat && strings.Contains(m.Text, text) })
}

func storedBot(tg *telegramtest.Server) string {
	return fmt.Sprintf(`{"type": "telegram", "token": %q, "api_url": %q, "chat_id": %d, "messages_per_minute": 0}`, telegramtest.Token, tg.URL, ada)
}

func TestColleaguesAreAddedPairedAndRemovedOnTwoNodes(t *testing.T) {
	t.Parallel()
	const bob, eve = telegramtest.Bob, telegramtest.Eve
	redis, tg, slack := queuetest.StartRedis(t), telegramtest.Start(t), slacktest.NewServer(t)
	first, second := harness.NewRedisHome(t, redis), harness.NewRedisHome(t, redis)
	for _, h := range []*harness.Home{first, second} {
		h.Key = operatorKey
		h.Configure(keys, slackTable(slack))
	}
	first.Serve()
	first.Expect(200, "PUT /api/channels/phone", storedBot(tg))
	tg.WaitIdle()
	slack.WaitSocket()
	second.Serve() // The first node listens, and the second makes the codes.

	founder := people(second, "add", "ada", "--role", "operator", "--chat", "phone")
	equal(t, founder.Person.Channels, []string{"phone"})
	equal(t, founder.Welcome.Code, "")
	block := second.Run(0, "people", "add", "bob").Stdout.String()
	harness.Contains(t, block, "https://t.me/"+telegramtest.Username+"?start=pair-", "Slack: send pair-", "askbridge join http")
	code, bobKey := regexp.MustCompile(`pair-\w+`).FindString(block), regexp.MustCompile(`abk_\w+`).FindString(block)
	harness.Contains(t, second.Run(0, "status").Stdout.String(), "show only in the console;", "`askbridge people pair bob`")

	slack.Say("U07", slacktest.DirectChannel("U07"), "hello")
	slack.WaitEphemeral("U07", "If you were sent a pairing code")
	tg.Send(telegramtest.Post{From: bob, Chat: telegramtest.Group, Text: "/start " + code})
	toldInTelegram(tg, telegramtest.Group, "only in a private chat")
	tg.Say(ada, "/start "+code)
	toldInTelegram(tg, ada, "someone else’s")
	tg.Say(bob, block) // He pastes all that he was sent.
	toldInTelegram(tg, bob, "You are bob")
	tg.Say(eve, "/start "+code)
	toldInTelegram(tg, eve, "wrong, used or expired")
	awaitChannels("bob", []string{"bob@telegram"}, first, second)

	cy := people(second, "add", "cy").Welcome
	fresh := people(second, "pair", "cy").Welcome
	slack.Say("U07", slacktest.DirectChannel("U07"), cy.Code)
	slack.WaitEphemeral("U07", "wrong, used or expired")
	slack.Say("U07", slacktest.DirectChannel("U07"), "`"+fresh.Code+"`")
	slack.WaitEphemeral("U07", "You are cy")
	awaitChannels("cy", []string{"cy@slack"}, first, second)

	for _, key := range []string{operatorKey, agentKey} {
		_, channels := askAs(second, key, "From the founder's machine?")
		equal(t, channels, []string{"phone"})
	}
	asking := second.Start("ask", "Where is this shown?")
	asking.Stderr.Await("Ctrl-C cancels")
	equal(t, regexp.MustCompile(`phone|team|bob@|cy@`).FindAllString(asking.Stderr.String(), -1), []string{"phone"})
	refusedPeople(second, "set cy --shared-keys", "ada")
	bobs, channels := askAs(second, bobKey, "Bob's?")
	equal(t, channels, []string{"bob@telegram"})
	equal(t, tg.WaitText("Bob's?").Chat, bob)
	cys, channels := askAs(first, cy.Key, "Cy's?")
	equal(t, channels, []string{"cy@slack"})
	slack.Tap("U07", slack.WaitText("Cy's?"), "Yes")
	harness.Contains(t, first.Expect(200, "GET /api/waits/"+cys+"/result?wait=60", "").Body, `"approved":true`)

	harness.Contains(t, second.Expect(200, "GET /api/people", "", as(bobKey)...).Body, `{"name":"ada"}`, `"bob@telegram"`, `{"name":"cy"}`)
	second.Expect(200, "PATCH /api/people/bob", `{"cover": "cy", "timeZone": "Asia/Tokyo"}`, as(bobKey)...)
	second.Expect(403, "PATCH /api/people/cy", `{"cover": "bob"}`, as(bobKey)...)
	for _, change := range []string{`{"role": "operator"}`, `{"sharedKeys": true}`, `{"accounts": {"slack": "U09"}}`, `{"chat": "phone"}`} {
		second.Expect(403, "PATCH /api/people/bob", change, as(bobKey)...)
	}

	backup := second.Expect(200, "GET /api/export?secrets=true", "").Body
	equal(t, strings.Count(backup, telegramtest.Token), 1)
	equal(t, strings.Contains(backup, code) || strings.Contains(backup, bobKey), false)

	// The founder's channel holds the only token.
	adas, _ := askAs(first, founder.Welcome.Key, "Ada's?")
	people(second, "set", "ada", "--cover", "bob")
	second.Run(0, "cover", "on", "--person", "ada")
	equal(t, second.Run(0, "away", "--person", "ada").Stdout.String(), "on\n")
	harness.Contains(t, second.Run(0, "people", "remove", "ada").Stderr.String(), "phone now gets nothing, but is kept")
	first.Expect(401, "GET /api/waits", "", as(founder.Welcome.Key)...)
	equal(t, statusOf(first, adas), "canceled")
	harness.Eventually(t, "the other node to drop the channel", func() bool { return !strings.Contains(first.Expect(200, "GET /api/channels", "").Body, `"phone"`) })
	_, channels = askAs(second, operatorKey, "Anyone's?")
	equal(t, channels, []string{"bob@telegram", "cy@slack", "team"})
	equal(t, slices.Contains(channelsOf(second, adas), "team"), false)
	tg.Tap(bob, tg.WaitText("Bob's?"), "Yes")
	harness.Contains(t, first.Expect(200, "GET /api/waits/"+bobs+"/result?wait=60", "").Body, `"approved":true`)

	refusedPeople(second, "add ada", "was here before", "--returning")
	equal(t, people(second, "add", "ada", "--returning", "--cover", "bob").Person.Role, "member")
	for _, name := range []string{"away", "cover"} {
		equal(t, second.Run(0, name, "--person", "ada").Stdout.String(), "off\n")
	}
	second.Expect(401, "GET /api/waits", "", as(founder.Welcome.Key)...)

	stale := "pair-" + strings.Repeat("A", 26)
	record := fmt.Sprintf(`{"pairing": {"hash": "%x", "expiresAt": "2020-01-01T00:00:00Z"}}`, sha256.Sum256([]byte(stale)))
	second.Expect(200, "POST /api/import", fmt.Sprintf(`{"askbridge": 2, "setting": {"group": "people", "name": "late", "value": %q}}`, record))
	awaitChannels("late", nil, first)
	slack.Say("U08", slacktest.DirectChannel("U08"), stale)
	slack.WaitEphemeral("U08", "wrong, used or expired")

	restored, file := harness.NewHome(t), filepath.Join(t.TempDir(), "backup.jsonl")
	restored.Key = operatorKey
	restored.Configure(keys)
	// Only the people and the keys: a second server must not poll the bot.
	restored.Write(file, strings.Join(slices.DeleteFunc(strings.SplitAfter(backup, "\n"), func(line string) bool {
		return strings.Contains(line, telegramtest.Token)
	}), ""))
	restored.Run(0, "import", file)
	harness.Contains(t, restored.Expect(200, "GET /api/people", "", as(bobKey)...).Body, `"timeZone":"Asia/Tokyo","cover":"cy"`, `"telegram":"1002"`, `{"name":"ada"}`)
}

func TestConfigAndStoreNameEachOthersPeople(t *testing.T) {
	t.Parallel()
	const annKey, boxKey = "the-key-of-ann-herself", "the-key-of-the-box"
	h, tg := harness.NewHome(t), telegramtest.Start(t)
	h.Key = operatorKey
	group := strings.Replace(telegramTable(tg), fmt.Sprint("chat_id = ", ada), fmt.Sprint("allow = [1002]\nchat_id = ", telegramtest.Group), 1)
	base := keys + "\n" + group + "[people.ann]\ntime_zone = 'UTC'\napi_key = '" + annKey + "'"
	h.Configure(base)
	server := h.Serve()

	people(h, "add", "bob", "--telegram", "1002", "--cover", "ann")
	equal(t, people(h, "add", "aud", "--role", "auditor").Welcome.Join, "")
	for command, want := range map[string]string{
		"add Ann":                     "ann is already a person here",
		"add a/b":                     "letters, digits",
		"add cy --role admin":         "role is not a role; use one of member, operator, auditor",
		"add cy --telegram 1002":      "bob",
		"add cy --chat phone":         "private chat",
		"set bob --cover bob":         "the person themselves",
		"set bob --cover anne":        "did you mean ann?",
		"set bob --cover aud":         "an auditor",
		"set bob --quiet-hours 22-7":  "two different times",
		"set ann --role operator":     "in the config file",
		"set ann --time-zone Etc/GMT": "in the config file",
		"set Bob --role operator":     "no such person",
		"remove ann":                  "in the config file",
		"pair aud":                    "auditor",
	} {
		refusedPeople(h, command, want)
	}
	equal(t, people(h, "set", "ann", "--cover", "bob").Person.Cover, "bob")
	tg.Say(ada, "/start")
	toldInTelegram(tg, ada, "If you were sent a pairing code")
	tg.Say(ada, "/start "+people(h, "pair", "ann").Welcome.Code)
	awaitChannels("ann", []string{"ann@telegram"}, h)

	anns, _ := askAs(h, annKey, "Ann's?")
	edit(h, server, notInForce, base, "role = 'auditor'\ncover = 'ann'")
	h.Expect(401, "GET /api/waits", "", as(annKey)...)
	harness.Contains(t, tg.Tap(ada, tg.WaitText("Ann's?"), "Yes").Answer(), "no longer")
	equal(t, statusOf(h, anns), "pending")
	edit(h, server, inForce, base, "[agents.box]\nkey = '"+boxKey+"'\nowner = 'bob'\n[[rules]]\nprojects = ['prod']\napprovals = 2")
	refusedPeople(h, "set bob --role auditor", "agents.box.owner", "an auditor")

	// With bob gone, the rule still needs two, and his id in allow no longer counts.
	ruled := "/api/waits/" + h.Expect(201, "POST /api/waits", `{"question": "Deploy?", "yesNo": true, "project": "prod"}`).JSON["wait"].(harness.Args)["id"].(string)
	boxes, _ := askAs(h, boxKey, "The box's?")
	harness.Contains(t, h.Run(0, "people", "remove", "bob").Stderr.String(), "agents.box.owner names bob", "rules.1 can never be met")
	equal(t, statusOf(h, boxes), "canceled")
	h.Expect(401, "GET /api/waits", "", as(boxKey)...)
	h.Expect(200, "POST "+ruled+"/respond", `{"message": "yes"}`, as(annKey)...)
	equal(t, statusOf(h, filepath.Base(ruled)), "pending")
	common, _ := askAs(h, operatorKey, "Anyone's?")
	card := tg.WaitMessage(func(m telegramtest.Message) bool {
		return m.Chat == telegramtest.Group && strings.Contains(m.Text, "Anyone's?")
	})
	harness.Contains(t, tg.Tap(telegramtest.Bob, card, "Yes").Answer(), "no longer")
	equal(t, statusOf(h, common), "pending")

	harness.Contains(t, h.Run(0, "doctor").Stdout.String(), "agents.box.owner names bob", "has bob as cover")
	server.Interrupt().Exits(0)
	h.Serve().Interrupt().Exits(0)
	h.Configure(keys, "[people.ann]\n[agents.box]\nkey = '"+boxKey+"'\nowner = 'an'\n[people.Aud]")
	harness.Contains(t, h.Run(2, "serve").Stderr.String(), "agents.box.owner", "did you mean ann?", "has the name of aud")
	harness.Contains(t, h.Run(1, "doctor").Stdout.String(), "did you mean ann?", "show only in the console", "add a bot with `askbridge setup`")
}

func TestFirstPersonOnAKeylessServer(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	harness.Contains(t, h.Expect(409, "POST /api/people", `{"name": "ann"}`).Body, "set api_key in")
	added := people(h, "add", "ann")
	harness.Contains(t, strings.Join(added.Notes, "\n"), "no bot to pair with yet")
	harness.Contains(t, h.Expect(200, "GET /api/auth-check", "", as(added.Welcome.Key)...).Body, `"member"`, `"ann"`)
	h.Expect(401, "GET /api/people", "")

	people(h, "set", "ann", "--shared-keys")
	hook := webhooktest.Start(t, "standard", webhooktest.Secret)
	setup := []string{"setup", "webhook", "--yes", "--connect", "none", "--url", hook.URL}
	harness.Contains(t, h.Run(2, append(setup, "--person", "an")...).Stderr.String(), "did you mean ann?")
	h.Run(0, append(setup, "--person", "ann", "--no-test")...)
	harness.Contains(t, h.Run(0, append(setup, "--name", "shared")...).Stdout.String(), "go only to the channels of ann")
}
