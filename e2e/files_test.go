package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"image/png"
	"io"
	"math/rand/v2"
	"mime/multipart"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const shortLog = "panic: 空指针\n"

func screenshot(t *testing.T) string {
	var data bytes.Buffer
	harness.Must(t, png.Encode(&data, image.NewGray(image.Rect(0, 0, 40, 30))))
	return data.String()
}

// coreDump is binary, and takes several chunks of the store.
func coreDump() string {
	data := make([]byte, 700_000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	return string(data)
}

func upload(name, content string) client.Upload {
	return client.Upload{Name: name, Open: func() io.Reader { return strings.NewReader(content) }}
}

func replyWith(h *harness.Home, id, message string, files ...client.Upload) {
	h.T.Helper()
	harness.Must(h.T, h.Client().Respond(h.T.Context(), id, client.Reply{Message: message, Attachments: files}))
}

// holds fails the test unless a file in the agent's folder has the content.
func holds(h *harness.Home, path, content string) {
	h.T.Helper()
	data, err := os.ReadFile(path)
	if err != nil || string(data) != content || !strings.Contains(path, filepath.Join(filepath.Base(h.Cwd), ".askbridge")) {
		h.T.Fatalf("%s has %d bytes, want %d in the agent's folder: %v", path, len(data), len(content), err)
	}
}

func TestFilesGoBothWaysOverStdioAndOutliveACrashAndAMove(t *testing.T) {
	harness.EachStore(t, func(t *testing.T, h *harness.Home) {
		h.Env = append(h.Env, "ASKBRIDGE_URL="+h.URL) // Otherwise the agent races the test to restart the server.
		server := h.Serve()
		h.Write(filepath.Join(h.Cwd, "out", "shot.png"), screenshot(t))
		h.Write(filepath.Join(h.Cwd, "core"), coreDump())
		agent := h.Agent(harness.Stdio)
		agent.Call("notify_human", harness.Args{"message": "Built", "attachments": []string{"core"}})

		// The ask finds no server, and is sent again once there is one.
		server.Kill()
		call := agent.Ask(harness.Args{"question": "Does this look right?", "attachments": []string{"out/shot.png", filepath.Join(h.Cwd, "core")}})
		server = h.Serve()
		w := h.AwaitOpen(1)[0]
		shown := func(h *harness.Home) {
			equal(t, h.Expect(200, "GET "+w.Attachments[0].URL, "").Body, screenshot(t))
			equal(t, h.Expect(200, "GET "+w.Attachments[1].URL, "").Body == coreDump(), true)
		}
		equal(t, []any{w.Attachments[0].Name, w.Attachments[0].Type, w.Attachments[0].Image}, []any{"shot.png", "image/png", true})
		server.Kill()
		h.Serve()
		shown(h)

		replyWith(h, w.ID, "No", upload("crash.log", shortLog), upload(`..\..\core.1`, coreDump()), upload("seen.png", screenshot(t)))
		r := call.Answered("No")
		equal(t, r.Files, []client.File{
			{Name: "crash.log", Type: "text/plain", Size: len(shortLog), Path: r.Files[0].Path, Text: shortLog},
			{Name: "core.1", Type: "application/octet-stream", Size: len(coreDump()), Path: r.Files[1].Path},
		})
		holds(h, r.Files[0].Path, shortLog)
		holds(h, r.Files[1].Path, coreDump())
		holds(h, r.ImagePaths[0], string(r.Images[0].Data))

		lines := slices.Collect(strings.Lines(h.Expect(200, "GET /api/export", "").Body))
		slices.Reverse(lines)
		moved := harness.NewHome(t)
		moved.Serve()
		part := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"file":{"owner":"`+w.ID) })
		cut := strings.Join(slices.Delete(slices.Clone(lines), part, part+1), "")
		harness.Contains(t, moved.Expect(200, "POST /api/import", cut).Body, "all its bytes")
		moved.Expect(200, "POST /api/import", strings.Join(lines, ""))
		shown(moved)
		holds(moved, moved.Agent(harness.Stdio).Call("resume_wait", harness.Args{"wait_id": w.ID}).Files[1].Path, coreDump())
	})
}

func TestAFileThatMayNotBeSentFailsTheCallByName(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Key = "a-key-in-a-file-of-its-own"
	for name, text := range map[string]string{"fine.txt": "fine", ".env": "A=b", "key.txt": h.Key, "huge.bin": "", "../diary.txt": "dear"} {
		h.Write(filepath.Join(h.Cwd, name), text)
	}
	harness.Must(t, os.Truncate(filepath.Join(h.Cwd, "huge.bin"), 50<<20+1))
	h.Configure("api_key = 'file:" + filepath.Join(h.Cwd, "key.txt") + "'")
	h.Serve()
	agent := h.Agent(harness.Stdio)
	for path, why := range map[string]string{
		"missing.png": "no such file", "huge.bin": "over 50 MiB", ".env": "secrets", "../diary.txt": "outside the workspace",
		"key.txt": "askbridge's own", h.ConfigPath(): "askbridge's own", filepath.Join(h.DataDir(), "askbridge.db"): "askbridge's own",
	} {
		paths := []string{"fine.txt", path}
		harness.Contains(t, agent.Ask(harness.Args{"question": "See?", "attachments": paths}).End().Text, "was not asked", path+": ", why)
		harness.Contains(t, agent.Start("notify_human", harness.Args{"message": "See", "attachments": paths}).End().Text, "nothing was sent", path+": ", why)
	}
	for _, command := range []string{"ask", "notify"} {
		harness.Contains(t, h.Run(2, command, "See", "--attach", "fine.txt", "--attach", ".env").Stderr.String(), ".env: ", "secrets")
	}

	// The server could read this path, and must not.
	fine := []string{filepath.Join(h.Cwd, "fine.txt")}
	harness.Contains(t, h.Agent(harness.HTTP).Ask(harness.Args{"question": "See?", "attachments": fine}).End().Text, "only over stdio")
	body, _ := json.Marshal(harness.Args{"question": "See?", "attachments": fine})
	harness.Contains(t, h.Expect(400, "POST /api/waits", string(body)).Body, "reads no path")

	for want, files := range map[string][]client.Upload{
		"10.txt: at most 10 files": append(slices.Repeat([]client.Upload{upload("a.txt", "a")}, 10), upload("10.txt", "a")),
		"empty.txt: it is empty":   {upload("a.txt", "a"), upload("empty.txt", "")},
		"endless.bin: it is over":  {{Name: "endless.bin", Open: func() io.Reader { return rand.NewChaCha8([32]byte{}) }}},
	} {
		if _, err := h.Client().Notify(t.Context(), client.Notification{Message: "See", Attachments: files}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	equal(t, strings.Contains(h.Expect(200, "GET /api/export", "").Body, `"wait":`), false)
}

func TestAMultipartAskTakesTheFieldsOfItsJSON(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	h.Serve()
	post := func(status int, fields ...string) harness.Reply {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("attachments", "a.log")
		_, _ = file.Write([]byte(shortLog))
		for _, field := range fields {
			name, value, _ := strings.Cut(field, "=")
			if content, fromFile := strings.CutPrefix(value, "@"); fromFile {
				file, _ = form.CreateFormFile(name, "blob")
				_, _ = file.Write([]byte(content))
			} else {
				harness.Must(t, form.WriteField(name, value))
			}
		}
		harness.Must(t, form.Close())
		return h.Expect(status, "POST /api/waits", body.String(), "Content-Type", form.FormDataContentType())
	}
	harness.Contains(t, post(201, "question=42", "options=A", "options=true", "multiple=true", "timeoutSeconds=0", `labels={"round": "2"}`, `json={"project": "shop"}`).Body,
		`"question":"42"`, `"options":["A","true"]`, `"multiple":true`, `"expiresAt":0`, `"round":"2"`, `"project":"shop"`, `"name":"a.log"`)
	harness.Contains(t, post(400, "question=A", "question=B").Body, "question must be given once")
	harness.Contains(t, post(400, "question=A", "optoins=B").Body, "optoins", `call"`)
	harness.Contains(t, post(201, "question=A", `options=["B", "C"]`).Body, `"options":["B","C"]`)
	harness.Contains(t, post(201, `json=@{"question": "Title"}`, "context=@Notes", `questions=@[{"question": "A"}, {"question": "B"}]`).Body,
		`"question":"Title"`, `"context":"Notes"`, `"questions":[{"question":"A"}`)
	harness.Contains(t, post(400, `questions=[{"question": "A", "options": [1]}]`).Body, "questions[0].options must be")
	harness.Contains(t, post(400, "question=A", "attachments=shot.png").Body, "reads no path")
}

func TestAFormThatCannotBeReadSaysWhy(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	for questions, why := range map[string]string{
		"[\n{\"question\": \"A\"},\n]": "line 3", "[{": "line 1", "form.json": "- < form.json", `{"questions": []}`: "by itself", "[]": "no questions",
	} {
		harness.Contains(t, h.Run(2, "ask", "--questions", questions).Stderr.String(), why)
	}
}

func TestEveryWayOfAskingGetsAPersonsFile(t *testing.T) {
	h, _ := awayHome(t)
	reply := func() { replyWith(h, h.AwaitOpen(1)[0].ID, "See the log", upload("crash.log", shortLog)) }
	saved := func(said string) {
		t.Helper()
		harness.Contains(t, said, "See the log")
		holds(h, regexp.MustCompile(`/[^\s"]+/crash\.log`).FindString(said), shortLog)
	}
	for _, flags := range [][]string{nil, {"--json"}} {
		run := h.Start(append([]string{"ask", "What happened?"}, flags...)...)
		reply()
		saved(run.Exits(0).Stdout.String() + run.Stderr.String())
	}
	for _, event := range []string{permissionEvent, stopEvent} {
		hook := startHook(h, "codex", event)
		reply()
		said := decision(hook)
		harness.Contains(t, said, strings.TrimSpace(shortLog))
		saved(said)
	}

	agent := h.Agent(harness.Stdio)
	for tool, args := range map[string]harness.Args{
		"turn_wait": {"context": "What happened?"}, "interactive_feedback": {"message": "What happened?"},
		"request_user_input": {"projectName": "shop", "message": "What happened?"},
	} {
		call := agent.Start(tool, args)
		reply()
		blocks := call.Result().Raw.Content
		own, files := blocks[0].(*sdk.TextContent).Text, blocks[1].(*sdk.TextContent).Text
		equal(t, strings.Contains(own, "crash.log"), false)
		saved(own + files)
	}

	call := h.Agent(harness.HTTP).Ask(harness.Args{"question": "What happened?"})
	reply()
	file := call.Result().Files[0]
	equal(t, []string{file.Path, file.Text}, []string{"", shortLog})
	route, onServer := strings.CutPrefix(file.URL, h.URL)
	equal(t, []any{onServer, h.Expect(200, "GET "+route, "").Body}, []any{true, shortLog})
}

func TestAMessageCarriesFilesToItsAgentAndThroughAMove(t *testing.T) {
	t.Parallel()
	h, moved := harness.NewHome(t), harness.NewHome(t)
	h.Serve()
	moved.Serve()
	own := h.Agent(harness.Stdio)
	agent := agentOf(h, own, "Working")
	m, err := h.Client().Tell(t.Context(), agent.ID, client.NewMessage{Attachments: []client.Upload{upload("crash.log", shortLog), upload("core", coreDump())}})
	harness.Must(t, err)

	var got struct {
		Messages []struct{ Files []client.File }
	}
	harness.Must(t, json.Unmarshal([]byte(own.Call("notify_human", harness.Args{"message": "Still working"}).Text), &got))
	files := got.Messages[0].Files
	equal(t, files[0].Text, shortLog)
	holds(h, files[0].Path, shortLog)
	holds(h, files[1].Path, coreDump())

	backup := h.Expect(200, "GET /api/export", "").Body
	for range 2 {
		moved.Expect(200, "POST /api/import", backup)
		equal(t, moved.Expect(200, "GET "+m.Files[1].URL, "").Body == coreDump(), true)
	}
}
