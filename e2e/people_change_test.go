package e2e

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestOwnedQuestionsNeverFallToTheSharedChannels(t *testing.T) {
	t.Parallel()
	const annKey = "the-key-of-ann-herself"
	h, tg, hook := harness.NewHome(t), telegramtest.Start(t), webhooktest.Start(t, "standard", webhooktest.Secret)
	h.Key = operatorKey
	chat := func(name string, id int64) string {
		return fmt.Sprintf("[channels.%s]\ntype = 'telegram'\ntoken = %q\napi_url = %q\nchat_id = %d\nmessages_per_minute = 0\n", name, telegramtest.Token, tg.URL, id)
	}
	base := fmt.Sprintf("%s\n[people.ann]\napi_key = %q\ntelegram = %d\n[channels.push]\ntype = 'webhook'\nurl = %q\nsecret = %q\n", keys, annKey, ada, hook.URL, webhooktest.Secret) +
		chat("group", telegramtest.Group) + chat("founder", telegramtest.Eve) + chat("phone", ada)
	h.Configure(base)
	server := h.Serve()
	goesTo := func(key, question string) string {
		_, channels := askAs(h, key, question)
		return strings.Join(channels, " ")
	}

	// Someone in the config keeps the shared channels until one is made theirs. Turning that off does not bring them back.
	equal(t, goesTo(annKey, "As before?"), "founder group phone push")
	harness.Contains(t, h.Run(0, "people").Stdout.String(), `shared channels too; to end that, set person = "ann"`)
	edit(h, server, inForce, base, "person = 'ann'")
	equal(t, goesTo(annKey, "Only hers?"), "phone")
	edit(h, server, inForce, base, "person = 'ann'\nenabled = false")
	equal(t, goesTo(annKey, "While it is off?"), "")
	harness.Contains(t, h.Run(0, "people").Stdout.String(), "ann has no channel that runs")

	// A newcomer is reached only where they could answer.
	bob := people(h, "add", "bob").Welcome
	equal(t, goesTo(bob.Key, "Before pairing?"), "")
	people(h, "set", "bob", "--telegram", fmt.Sprint(telegramtest.Bob))
	equal(t, goesTo(bob.Key, "With an id?"), "group")
	tg.Say(telegramtest.Bob, "/start "+bob.Code)
	awaitChannels("bob", []string{"bob@telegram"}, h)
	toldInTelegram(tg, telegramtest.Bob, "Before pairing?")
	equal(t, goesTo(bob.Key, "Paired?"), "bob@telegram")
	h.Expect(200, "PUT /api/channels/muted", fmt.Sprintf(`{"type": "telegram", "token": %q, "api_url": %q, "chat_id": %d, "enabled": false}`, telegramtest.Token, tg.URL, telegramtest.Bob))
	equal(t, goesTo(bob.Key, "Muted?"), "")
}

func TestTakingTheSharedKeysNamesTheChannelsThatLoseTheirQuestions(t *testing.T) {
	t.Parallel()
	h, hook := harness.NewHome(t), webhooktest.Start(t, "json", "")
	tg := withTelegram(h)
	serveWithKey(h, telegramTable(tg), fmt.Sprintf("[channels.push]\ntype = 'webhook'\nformat = 'json'\nurl = %q\n", hook.URL))
	h.Expect(200, "PUT /api/channels/lamp", fmt.Sprintf(`{"type": "webhook", "format": "json", "url": %q}`, hook.URL+"/lamp"))
	notes := func(args ...string) string { return strings.Join(people(h, args...).Notes, "\n") }
	steps := []string{`add person = "ann" under [channels.push]`, `lamp no longer gets ann's questions; to make it theirs, edit it in the console`}

	harness.Contains(t, notes("add", "ann", "--chat", "phone"), steps...)
	equal(t, notes("set", "ann", "--shared-keys=false"), "")
	harness.Contains(t, notes("set", "ann", "--shared-keys"), steps...)
	equal(t, notes("set", "ann", "--time-zone", "UTC"), "")
}

// lateBody runs a function when the server first asks for the body.
type lateBody struct {
	io.Reader
	first func()
}

func (b lateBody) Read(p []byte) (int, error) {
	b.first()
	return b.Reader.Read(p)
}

func TestKeyThatGoesOrChangesHandsGivesNothingAway(t *testing.T) {
	t.Parallel()
	const oldKey, newKey = "the-old-key-of-the-box", "the-new-key-of-the-box"
	h := harness.NewHome(t)
	h.Key = operatorKey
	base := keys + "\n[people.ann]\n[people.cy]\n"
	box := func(key, owner string) string { return fmt.Sprintf("[agents.box]\nkey = %q\nowner = %q", key, owner) }
	h.Configure(base, box(oldKey, "ann"))
	server := h.Serve()

	// The key is let in, and is removed before its question has arrived.
	admitted, removed := make(chan struct{}), make(chan struct{})
	body := lateBody{strings.NewReader(`{"question": "Whose?"}`), sync.OnceFunc(func() {
		close(admitted)
		select {
		case <-removed:
		case <-t.Context().Done():
		}
	})}
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, h.URL+"/api/waits", body)
	harness.Must(t, err)
	request.Header = http.Header{"Authorization": {"Bearer " + oldKey}, "Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		if reply, err := (&http.Transport{ExpectContinueTimeout: time.Hour, DisableKeepAlives: true}).RoundTrip(request); err == nil {
			reply.Body.Close()
		}
	}()
	select {
	case <-admitted:
	case <-ended:
		t.Fatal("the key was not let in")
	}
	edit(h, server, inForce, base)
	close(removed)
	anns := h.AwaitOpen(1)[0]
	equal(t, anns.Owner, "ann")

	edit(h, server, inForce, base, box(newKey, "cy"))
	h.Expect(404, "GET /api/waits/"+anns.ID, "", as(newKey)...)
	h.Expect(404, "GET /api/waits/"+anns.ID+"/result", "", as(newKey)...)

	// An auditor gets no questions, so none may be asked as theirs.
	people(h, "add", "bob", "--shared-keys")
	_, machineKey, err := h.Client().AddKey(t.Context(), client.KeySpec{Name: "laptop", Owner: "bob"})
	harness.Must(t, err)
	refusedPeople(h, "set bob --role auditor", "would go to everyone")
	people(h, "set", "bob", "--role", "auditor", "--shared-keys=false")
	harness.Contains(t, h.Expect(401, "POST /api/waits", `{"question": "Anyone?"}`, as(machineKey)...).Body, "owner is an auditor")
}
