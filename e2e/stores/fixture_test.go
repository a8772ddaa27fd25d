package stores

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/telegram/telegramtest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

// fixture is what the release that wrote a store said about it. The store lies beside it.
type fixture struct {
	// IDs names the waits.
	IDs map[string]string
	// Replies holds the reply to each route, and Export the lines of an export.
	Replies map[string]any
	Export  []any
	// Image is the bytes at ImagePath.
	Image     []byte
	ImagePath string
	// Card is the Telegram message that shows the wait "card", and Link the reply link of "linked".
	Card struct {
		ID  int64
		Yes string
	}
	Link string
}

const (
	operatorKey, oncallKey, leadKey = "fixture-operator-key", "fixture-oncall-key", "fixture-lead-key"

	keyedQuestion       = `{"question": "Tag the release?", "key": "release-7", "project": "shop", "timeoutSeconds": 0}`
	uncollectedQuestion = `{"question": "Which region?", "key": "region", "sessionId": "run-2", "timeoutSeconds": 0}`
)

// configureForFixture turns retention off, so that a fixture never ages.
func configureForFixture(h *harness.Home, grace string) *telegramtest.Server {
	tg := telegramtest.Start(h.T)
	h.Key = operatorKey
	h.Configure(fmt.Sprintf(`api_key = %q
public_url = "https://ask.example.com"
waits = {retention = "0", grace = %q}
people = {oncall = {api_key = %q, cover = "lead"}, lead = {api_key = %q}}
rules = [{projects = ["bank"], approvals = 2}]`, operatorKey, grace, oncallKey, leadKey), telegramTable(tg), `projects = ["phone"]`)
	return tg
}

func TestStoreOfEachEarlierReleaseOpens(t *testing.T) {
	if *recordAs != "" {
		recordFixtures(t)
	}
	t.Parallel()
	releases := must(os.ReadDir("testdata"))
	equal(t, releases[0].Name(), "format-1")
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			harness.EachStore(t, func(t *testing.T, h *harness.Home) {
				f := restoreFixture(h, release.Name())
				tg := configureForFixture(h, "36500d") // Its uncollected answer must not go stale either.
				// The chat still has the old cards.
				for range f.Card.ID + 1 {
					form := url.Values{"chat_id": {fmt.Sprint(telegramtest.Ada)}, "text": {"An old card"}}
					reply, err := http.PostForm(tg.URL+"/bot"+telegramtest.Token+"/sendMessage", form)
					harness.Must(t, err)
					reply.Body.Close()
				}
				server := h.Serve()
				f.checkAllIsThere(h)
				f.checkWorkGoesOn(h, tg)

				server.Kill()
				h.Serve()
				equal(t, result(h, f.IDs["keyed"]).Answer, "Tag it")
			})
		})
	}
}

func (f fixture) checkAllIsThere(h *harness.Home) {
	lines := exportOf(h)
	for _, want := range inThisFormat(f.Export) {
		// The chat's address differs from run to run, so the cards of open waits are being checked anew.
		if w, _ := want.(harness.Args)["wait"].(harness.Args); w["status"] == "pending" && w["deliveries"] != nil {
			delete(w, "deliveries")
			delete(w, "version")
		}
		if !slices.ContainsFunc(lines, func(got any) bool { return covers(got, want) }) {
			h.T.Errorf("the export lacks or has changed %s", must(json.Marshal(want)))
		}
	}
	for route, want := range f.Replies {
		if got := h.Expect(200, route, ""); !covers(got.JSON, want) {
			h.T.Errorf("%s gives\n%s\nand gave\n%s", route, got.Body, must(json.Marshal(want)))
		}
	}
	equal(h.T, h.Expect(200, "GET "+f.ImagePath, "").Body, string(f.Image))
	equal(h.T, string(result(h, f.IDs["image"]).Images[0].Data), string(f.Image))
}

// inThisFormat returns the lines of an export with any images of format 1 as attachments, on lines of their own.
func inThisFormat(export []any) (lines []any) {
	for _, line := range export {
		line := line.(harness.Args)
		if images, ok := line["images"].(harness.Args); ok {
			wait := line["wait"].(harness.Args)
			answer := wait["answer"].(harness.Args)
			answer["attachments"] = answer["images"]
			delete(answer, "images")
			delete(line, "images")
			for id, data := range images {
				lines = append(lines, harness.Args{"file": harness.Args{"owner": wait["id"], "id": id, "data": data}})
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func TestExportOfTheFirstReleaseImportsWithItsImages(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		var f fixture
		_, said := fixturePaths(h, "format-1")
		harness.Must(t, json.Unmarshal(must(os.ReadFile(said)), &f))
		configureForFixture(h, "36500d")
		h.Serve()
		var export bytes.Buffer
		for _, line := range f.Export {
			line.(harness.Args)["askbridge"] = 1
			harness.Must(t, json.NewEncoder(&export).Encode(line))
		}
		report := must(h.Client().Import(t.Context(), &export))
		equal(t, len(report.Problems), 0)
		equal(t, h.Expect(200, "GET "+f.ImagePath, "").Body, string(f.Image))
		equal(t, string(result(h, f.IDs["image"]).Images[0].Data), string(f.Image))
	})
}

func (f fixture) checkWorkGoesOn(h *harness.Home, tg *telegramtest.Server) {
	t := h.T
	harness.Contains(t, h.Expect(200, "POST /api/waits", keyedQuestion).Body, f.IDs["keyed"])
	h.Respond(f.IDs["keyed"], "Tag it")
	harness.Contains(t, h.Expect(200, "GET /api/history?q=tag+it", "").Body, f.IDs["keyed"])

	// An uncollected answer goes to a repeat, once.
	harness.Contains(t, h.Expect(200, "POST /api/waits", uncollectedQuestion).Body, f.IDs["uncollected"])
	equal(t, must(h.Client().Result(t.Context(), f.IDs["uncollected"], client.Poll{SessionID: "run-2"})).Answer, "Frankfurt")
	h.Expect(201, "POST /api/waits", uncollectedQuestion)

	h.Expect(404, "POST /api/waits/"+f.IDs["answered"]+"/respond", `{"message": "Too late"}`)
	h.Expect(403, "POST /api/waits/"+f.IDs["quorum"]+"/respond", `{"message": "yes"}`, as(oncallKey)...)
	h.Expect(200, "POST /api/waits/"+f.IDs["quorum"]+"/respond", `{"message": "yes"}`, as(leadKey)...)
	equal(t, result(h, f.IDs["quorum"]).By, "oncall, lead")
	h.Expect(200, "POST /api/waits/"+f.IDs["frozen"]+"/unfreeze", "")
	h.Expect(200, "DELETE /api/threads/"+f.IDs["thread"], "")
	equal(t, result(h, f.IDs["threaded"]).Status, "canceled")

	tg.TapData(telegramtest.Ada, telegramtest.Message{Chat: telegramtest.Ada, ID: f.Card.ID}, f.Card.Yes).Answer()
	equal(t, result(h, f.IDs["card"]).Answer, "yes")
	equal(t, tg.WaitText("Deploy now?", "Ada").ID, f.Card.ID)
	h.Expect(200, "POST "+f.Link, `{"message": "By link"}`)
	equal(t, result(h, f.IDs["linked"]).Answer, "By link")
	equal(t, tg.WaitText("Any last words?", "By link").ID, f.Card.ID+1)

	// The first release had no forms.
	if id := f.IDs["form"]; id != "" {
		harness.Contains(t, h.Expect(200, "GET /api/waits/"+id, "").Body, `"progress":[{"options":["Redis"]}]`)
		h.Expect(200, "POST /api/waits/"+id+"/respond", `{"answers": [{"options": ["Redis"]}, {"message": "Heron"}]}`)
		equal(t, result(h, id).Answer, "1. Which store?\nRedis\n\n2. What name?\nHeron")
	}
}

func as(key string) []string { return []string{"Authorization", "Bearer " + key} }

// covers reports whether got has all that want has. A later release may add fields.
func covers(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for name := range want {
			if !covers(got[name], want[name]) {
				return false
			}
		}
		return true
	case []any:
		got, _ := got.([]any)
		return slices.EqualFunc(got, want, covers)
	}
	return got == want
}

// exportOf returns an export's waits, settings and events.
func exportOf(h *harness.Home) (lines []any) {
	for text := range strings.Lines(h.Expect(200, "GET /api/export?secrets=true", "").Body) {
		var line map[string]any
		harness.Must(h.T, json.Unmarshal([]byte(text), &line))
		if delete(line, "askbridge"); line["start"] == nil && line["end"] == nil {
			lines = append(lines, line)
		}
	}
	return lines
}

func fixturePaths(h *harness.Home, release string) (store, said string) {
	dir := filepath.Join("testdata", release)
	if h.Redis != nil {
		return filepath.Join(dir, "redis.keys.gz"), filepath.Join(dir, "redis.json")
	}
	return filepath.Join(dir, "embedded.db.gz"), filepath.Join(dir, "embedded.json")
}

// restoreFixture gives a home a copy of a release's store.
func restoreFixture(h *harness.Home, release string) (f fixture) {
	store, said := fixturePaths(h, release)
	data := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(must(os.ReadFile(store)))))))
	if h.Redis == nil {
		h.Write(storeFile(h), string(data))
	} else {
		loadRedis(h, data)
	}
	harness.Must(h.T, json.Unmarshal(must(os.ReadFile(said)), &f))
	return f
}
