package stores

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"image"
	"image/png"
	"io"
	"mime/multipart"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/web/client"
)

var (
	recordAs   = flag.String("record", "", "record new fixtures in this `folder` of testdata")
	recordWith = flag.String("record-with", "", "record with this `binary`, and not the checkout's")
)

// recordFixtures refuses a folder that exists: a fixture stands for stores that users have.
func recordFixtures(t *testing.T) {
	harness.Must(t, os.Mkdir(filepath.Join("testdata", *recordAs), 0o755))
	for _, h := range []*harness.Home{harness.NewHome(t), harness.NewRedisHome(t, queuetest.StartRedis(t))} {
		tg := configureForFixture(h, "1s")
		serve := h.Command("serve")
		if *recordWith != "" {
			serve.Path = *recordWith
		}
		server := harness.Launch(t, serve)
		server.Stderr.Await("askbridge is ready")
		f := fixture{IDs: map[string]string{}, Replies: map[string]any{}}
		f.makeClosedWaits(h)
		f.makeOpenWaits(h, tg)
		f.makeCoveredWait(h)
		f.makeSettings(h)
		f.makeKeys(h)
		f.makeAgent(h)
		f.listen(h)
		server.Interrupt().Exits(0)

		var packed bytes.Buffer
		packer := must(gzip.NewWriterLevel(&packed, gzip.BestCompression))
		if h.Redis == nil {
			must(packer.Write(must(os.ReadFile(storeFile(h)))))
		} else {
			must(packer.Write(dumpRedis(h)))
		}
		harness.Must(t, packer.Close())
		store, said := fixturePaths(h, *recordAs)
		h.Write(store, packed.String())
		h.Write(said, string(must(json.Marshal(f)))+"\n")
	}
}

func (f *fixture) ask(h *harness.Home, name, question string) (path string) {
	f.IDs[name] = h.Expect(201, "POST /api/waits", question).JSON["wait"].(harness.Args)["id"].(string)
	return "/api/waits/" + f.IDs[name]
}

func (f *fixture) makeClosedWaits(h *harness.Home) {
	h.Expect(200, "POST "+f.ask(h, "answered", `{"question": "Which databases? 数据库", "context": "For the **ledger**",
		"options": ["Postgres", "Redis", "SQLite"], "multiple": true, "recommended": ["Postgres"], "header": "Storage",
		"sessionId": "run-1", "agentName": "builder", "project": "shop", "branch": "main", "host": "laptop", "dir": "/src/shop"}`,
	)+"/respond", `{"options": ["Postgres", "SQLite"], "message": "And a walrus"}`)
	must(h.Client().Result(h.T.Context(), f.IDs["answered"], client.Poll{SessionID: "run-1"}))
	h.Expect(200, "POST "+f.ask(h, "uncollected", uncollectedQuestion)+"/respond", `{"message": "Frankfurt"}`)
	h.Expect(200, "POST "+f.ask(h, "answered form", `{"questions": [{"question": "Which checks?", "options": ["Lint", "Test"], "multiple": true}, {"question": "Why?"}]}`)+"/respond", `{"answers": [{"options": ["Lint", "Test"]}, {"message": "To be sure"}]}`)
	h.Expect(200, "POST "+f.ask(h, "canceled", `{"question": "Never mind"}`)+"/cancel", "")
	h.Expect(200, "GET "+f.ask(h, "expired", `{"question": "Drop table?", "yesNo": true, "timeoutSeconds": 1}`)+"/result?wait=60", "")

	// Its session goes with the first call to give up, and grace then runs out.
	f.ask(h, "interrupted", `{"question": "Still there?", "sessionId": "run-3", "attended": true}`)
	held, leave := context.WithCancel(h.T.Context())
	_ = h.Client().Hold(held, "run-3", leave) // It ends as canceled.
	harness.Eventually(h.T, "the interruption", func() bool { return result(h, f.IDs["interrupted"]).Status == "interrupted" })

	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	harness.Must(h.T, form.WriteField("message", "Like this"))
	harness.Must(h.T, png.Encode(must(form.CreateFormFile("images", "sketch.png")), image.NewGray(image.Rect(0, 0, 40, 30))))
	harness.Must(h.T, form.Close())
	path := f.ask(h, "image", `{"question": "Which layout?"}`)
	h.Expect(200, "POST "+path+"/respond", body.String(), "Content-Type", form.FormDataContentType())
	f.ImagePath = path + "/images/" + regexp.MustCompile(`image-\w+`).FindString(h.Expect(200, "GET /api/export", "").Body)
	f.Image = []byte(h.Expect(200, "GET "+f.ImagePath, "").Body)

	// The log takes two chunks of the store, and two lines of an export.
	log := []client.Upload{{Name: "build.log", Open: func() io.Reader { return strings.NewReader(strings.Repeat("ok\n", 90_000)) }}}
	shown, _, err := h.Client().Create(h.T.Context(), client.Question{Prompt: client.Prompt{Question: "Is this log clean?"}, Attachments: log})
	harness.Must(h.T, err)
	notes := []client.Upload{{Name: "notes.txt", Open: func() io.Reader { return strings.NewReader("Line 7 is not\n") }}}
	harness.Must(h.T, h.Client().Respond(h.T.Context(), shown.ID, client.Reply{Attachments: notes}))
}

func (f *fixture) makeOpenWaits(h *harness.Home, tg *telegramtest.Server) {
	f.ask(h, "keyed", keyedQuestion)
	h.Expect(200, "POST "+f.ask(h, "frozen", `{"question": "Take your time", "timeoutSeconds": 600}`)+"/freeze", "")
	h.Expect(200, "POST "+f.ask(h, "quorum", `{"question": "Pay out?", "yesNo": true, "project": "bank", "timeoutSeconds": 0}`)+"/respond",
		`{"message": "yes"}`, as(oncallKey)...)

	f.IDs["thread"] = must(h.Client().OpenThread(h.T.Context(), client.NewThread{Title: "Checkout"})).ID
	const turn = `{"question": %q, "thread": {"id": %q}, "timeoutSeconds": 0}`
	h.Expect(200, "POST "+f.ask(h, "first turn", fmt.Sprintf(turn, "One page or two?", f.IDs["thread"]))+"/respond", `{"message": "One"}`)
	f.ask(h, "threaded", fmt.Sprintf(turn, "With a coupon field?", f.IDs["thread"]))

	must(h.Client().Notify(h.T.Context(), client.Notification{Title: "Build", Message: "The build is green", Origin: client.Origin{Project: "phone"}}))
	tg.WaitText("The build is green")
	f.ask(h, "card", `{"question": "Deploy now?", "yesNo": true, "project": "phone", "timeoutSeconds": 0}`)
	card := tg.WaitText("Deploy now?")
	yes, _ := card.Button("Yes")
	f.Card.ID, f.Card.Yes = card.ID, yes.Data
	f.ask(h, "linked", `{"question": "Any last words?", "project": "phone", "timeoutSeconds": 0}`)
	f.Link = regexp.MustCompile(`/r/[\w.~-]+`).FindString(string(must(json.Marshal(tg.WaitText("Any last words?")))))
	f.ask(h, "form", `{"project": "phone", "timeoutSeconds": 0, "questions": [
		{"question": "Which store?", "header": "Store", "options": [{"label": "Redis", "description": "Shared"}, "File"]}, {"question": "What name?"}]}`)
	tg.Tap(telegramtest.Ada, tg.WaitText("Question 1 of 2"), "Redis")
	tg.WaitText("Question 2 of 2")
}

// makeCoveredWait leaves a person's two switches on.
func (f *fixture) makeCoveredWait(h *harness.Home) {
	h.Expect(200, "POST /api/away", `{"away": true}`, as(oncallKey)...)
	h.Expect(200, "POST /api/cover", `{"on": true}`, as(oncallKey)...)
	f.IDs["covered"] = h.Expect(201, "POST /api/waits", `{"question": "Restart it?"}`, as(oncallKey)...).JSON["wait"].(harness.Args)["id"].(string)
	harness.Eventually(h.T, "the cover to have it", func() bool {
		return h.Request("POST /api/waits/"+f.IDs["covered"]+"/respond", `{"message": "Go on"}`, as(leadKey)...).Status == 200
	})
}

func (f *fixture) makeSettings(h *harness.Home) {
	h.Expect(200, "POST /api/settings", `{"defaultTimeoutSeconds": 900}`)
	h.Expect(200, "POST /api/sessions/name", `{"sessionId": "run-1", "name": "Ledger work"}`)
	h.Expect(200, "POST /api/away", `{"away": true}`)
	// No wait has this project, so nothing is ever sent to it.
	h.Expect(200, "PUT /api/channels/ops", `{"type": "webhook", "format": "json", "url": "https://hook.invalid/", "projects": ["none"]}`)
	// As auditors they leave the rule's approvers as they are.
	h.Expect(201, "POST /api/people", `{"name": "newcomer", "role": "auditor", "quietHours": "22:00-07:00", "timeZone": "Asia/Tokyo", "cover": "lead"}`)
	h.Expect(201, "POST /api/people", `{"name": "leaver", "role": "auditor"}`)
	h.Expect(200, "DELETE /api/people/leaver", "")
}

// makeKeys leaves a live key, a revoked one and an invitation.
func (f *fixture) makeKeys(h *harness.Home) {
	h.Expect(201, "POST /api/keys", `{"name": "devbox", "owner": "oncall", "project": "shop"}`)
	h.Expect(201, "POST /api/keys", `{"name": "lost-phone", "owner": "lead", "kind": "person"}`)
	h.Expect(200, "DELETE /api/keys/lost-phone", "")
	h.Expect(201, "POST /api/invites", `{"owner": "lead"}`)
}

// makeAgent ends its conversation, since a live agent would go as the fixture aged.
func (f *fixture) makeAgent(h *harness.Home) {
	api, ctx, origin := h.Client(), h.T.Context(), client.Origin{Conversation: "talk-1", Client: "codex", Project: "shop"}
	id := must(api.Report(ctx, client.Report{Origin: origin, State: client.Working, Task: "Tidy up"})).ID
	h.Expect(200, "POST "+f.ask(h, "corrected", `{"question": "Which port?", "conversation": "talk-1"}`)+"/respond", `{"message": "80"}`)
	correction := must(api.Tell(ctx, id, client.NewMessage{Message: "8080", About: f.IDs["corrected"], Correction: true}))
	harness.Must(h.T, api.Settle(ctx, client.Outcome{Origin: origin, State: client.Delivered, IDs: []string{correction.ID}}))
	must(api.Interrupt(ctx, id))
	f.IDs["agent"] = must(api.Report(ctx, client.Report{Origin: origin, State: client.Gone})).ID
}

// listen notes what the server says about its store, once the channels have caught up.
func (f *fixture) listen(h *harness.Home) {
	awaitDelivered(h)
	for _, path := range []string{
		"waits", "history", "history?q=walrus", "history?q=数据库", "history?resolution=timeout", "history/timeline?sessionId=run-1",
		"keys", "sessions", "settings/timeouts", "away", "people", "threads/" + f.IDs["thread"], "waits/" + f.IDs["answered"] + "/result",
		"agents/" + f.IDs["agent"], "agents/" + f.IDs["agent"] + "/messages",
	} {
		f.Replies["GET /api/"+path] = h.Expect(200, "GET /api/"+path, "").JSON
	}
	f.Export = exportOf(h)
}
