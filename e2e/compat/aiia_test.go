package compat_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"mime/multipart"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const aiiaCommand, aiiaPrefix = "ai-intervention-agent", "AI_INTERVENTION_AGENT_"

func aiiaHome(t *testing.T, variables ...string) *harness.Home {
	h := newHome(t, aiiaPrefix+"WEB_UI_PORT")
	for _, variable := range variables {
		h.Env = append(h.Env, aiiaPrefix+variable)
	}
	return h
}

func configureAIIA(h *harness.Home, lines ...string) {
	h.Write(filepath.Join(h.Dir, "config", aiiaCommand, "config.toml"), strings.Join(lines, "\n"))
}

func TestAIInterventionAgent(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"routes": aiiaRoutes, "countdown": aiiaCountdown, "variables": aiiaVariables, "config file": aiiaConfigFile, "token": aiiaToken,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

// upload returns a multipart answer with an image, and its header.
func upload(t *testing.T) (string, []string) {
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	harness.Must(t, form.WriteField("feedback_text", "See\r\nthis"))
	harness.Must(t, form.WriteField("selected_options", `["Test"]`))
	file, err := form.CreateFormFile("image_0", "shot.png")
	harness.Must(t, err)
	harness.Must(t, png.Encode(file, image.NewGray(image.Rect(0, 0, 2, 2))))
	harness.Must(t, form.Close())
	return body.String(), []string{"Content-Type", form.FormDataContentType()}
}

func aiiaRoutes(t *testing.T) {
	h := aiiaHome(t)
	h.Configure("[limits]", "open_waits = 3", "question_chars = 500", "answer_chars = 50", "[feedback]", `countdown = "100s"`)
	server := h.Serve()
	stream := events(h, "/api/events")
	picture, multipartForm := upload(t)
	form := []string{"Content-Type", "application/x-www-form-urlencoded"}
	const ok, failed = `{"success": true}`, `{"success": false, "error": "<text>"}`
	code := func(code string) string { return `{"success": false, "error": "<text>", "code": "` + code + `"}` }
	const meta = `"header_label": "0123456789abcdef", "question_type": null, "loop_id": "L", "loop_objective": "Green", "loop_phase": "fix", "success_criteria": "CI", "iteration_label": "2"`
	const base = `"task_id": "a", "status": "active", "created_at": "<text>", "auto_resubmit_timeout": 100, "remaining_time": "<number>", "deadline": "<number>", ` + meta
	names := strings.NewReplacer("$LONG", strings.Repeat("长", 201), "$HUNDRED", strings.Repeat("长", 100))
	check(h, names, []row{
		{"GET /api/health", "", 200, `{"status": "ok"}`, nil},
		{"GET /api/system/health", "", 200, `{"status": "healthy", "ts_unix": "<number>", "checks": {}, "version": "<text>", "uptime_seconds": "<number>"}`, nil},
		{"GET /api/system/metrics", "", 200, "", nil},
		{"GET /api/settings", "", 200, `{"resubmitSeconds": 100}`, nil},
		{"GET /api/config", "", 404, "", nil},
		{"GET /api/loops", "", 404, "", nil},
		{"GET /api/tasks", "", 200, `{"success": true, "tasks": [], "server_time": "<number>", "stats": {"total": 0, "pending": 0, "active": 0, "completed": 0, "max": 3}}`, nil},
		{"POST /api/submit", `{"feedback_text": "x"}`, 400, failed, nil},

		{"POST /api/tasks", `{"prompt": "x"}`, 400, failed, nil},
		{"POST /api/tasks", `{"task_id": "a/b", "prompt": "x"}`, 400, failed, nil},
		{"POST /api/tasks", `{"task_id": "a"}`, 400, failed, nil},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "x", "options": [{"label": "A"}]}`, 400, failed, nil},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "$LONG$LONG$LONG"}`, 400, failed, nil},
		{"POST /api/tasks", `{`, 400, failed, nil},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "$LONG", "predefined_options": ["Lint", "Test"], "predefined_options_defaults": [true], "feedback_placeholder": "$LONG", ` + strings.Replace(meta, "cdef", "cdefCUT", 1) + `}`,
			200, `{"success": true, "task_id": "a", "placeholder_truncated": true, "placeholder_original_length": 201, "placeholder_max_length": 200}`, nil},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "Other"}`, 409, failed, nil},
		{"POST /api/tasks", `{"id": "b", "message": "Go?", "question_type": "yesno", "timeout": 0}`, 200, `{"task_id": "b", "placeholder_truncated": "<absent>"}`, nil},
		{"POST /api/tasks", `{"id": "c", "message": "Third", "auto_resubmit_timeout": 99999}`, 200, ok, nil},
		{"POST /api/tasks", `{"id": "d", "message": "Full"}`, 409, failed, nil},
		{"GET /api/tasks", "", 200, `{"stats": {"total": 3, "pending": 2, "active": 1}, "tasks": [{` + base + `, "prompt": "$HUNDRED", "extends_used": 0, "extends_max": 3},
			{"status": "pending", "question_type": "yesno", "auto_resubmit_timeout": 0, "deadline": null, "loop_id": null}, {"auto_resubmit_timeout": 3600}]}`, nil},
		{"GET /api/tasks/a", "", 200, `{"success": true, "server_time": "<number>", "task": {` + base + `, "prompt": "$LONG", "predefined_options": ["Lint", "Test"], "predefined_options_defaults": [true, false], "result": null}}`, nil},
		{"GET /api/waits", "", 200, `{"waits": [{"labels": {"task_id": "a", "loop_id": "L"}}, {}, {}]}`, nil},
		{"GET /api/tasks/z", "", 404, failed, nil},

		{"POST /api/tasks/b/activate", "", 200, `{"success": true, "active_task_id": "b"}`, nil},
		{"GET /api/tasks/b", "", 200, `{"task": {"status": "active"}}`, nil},
		{"POST /api/tasks/z/activate", "", 400, failed, nil},
		{"POST /api/tasks/a/extend", `{"seconds": 301}`, 400, code("invalid_seconds"), nil},
		{"POST /api/tasks/a/extend", `{"seconds": "x"}`, 400, code("invalid_seconds"), nil},
		{"POST /api/tasks/a/extend", "", 200, `{"success": true, "extends_used": 1, "extends_max": 3, "new_remaining_time": "<number>", "new_auto_resubmit_timeout": 160}`, nil},
		{"POST /api/tasks/a/extend", `{"seconds": 10}`, 200, `{"new_auto_resubmit_timeout": 170}`, nil},
		{"POST /api/tasks/a/extend", "{}", 200, `{"extends_used": 3}`, nil},
		{"POST /api/tasks/a/extend", "", 422, code("extends_limit_reached"), nil},
		{"POST /api/tasks/b/extend", "", 400, code("auto_resubmit_disabled"), nil},
		{"POST /api/tasks/z/extend", "", 404, failed, nil},
		{"POST /api/tasks/a/freeze", "", 200, `{"success": true, "new_auto_resubmit_timeout": 0}`, nil},
		{"POST /api/tasks/a/freeze", "", 409, code("already_frozen"), nil},
		{"POST /api/tasks/z/freeze", "", 404, failed, nil},

		{"POST /api/submit", "feedback_text=whose", 400, failed, form},
		{"POST /api/tasks/z/submit", "feedback_text=x", 404, failed, form},
		{"POST /api/tasks/a/submit", "feedback_text=", 400, failed, form},
		{"POST /api/tasks/a/submit", "feedback_text=$LONG", 400, failed, form},
		{"POST /api/tasks/a/submit", "selected_options=Lint", 400, failed, form},
		{"POST /api/tasks/a/submit", `selected_options=["Other"]`, 400, failed, form},
		{"POST /api/tasks/a/submit", picture, 200, `{"success": true, "message": "<text>"}`, multipartForm},
		{"POST /api/tasks/a/submit", "feedback_text=late", 409, code("task_completed"), form},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "Before the answer is read"}`, 409, failed, nil},
		{"GET /api/tasks/export?include_images=false", "", 200, `{"success": true, "schema_version": 1, "exported_at": "<text>", "server_time": "<number>", "stats": {"completed": 1}, "include_images": false, "since": null, "incremental": false, "tasks": [{"result": {"images": "<absent>"}}, {}, {}]}`, nil},
		{"GET /api/tasks/export?since=2999-01-01T00:00:00+08:00", "", 200, `{"incremental": true, "tasks": []}`, nil},
		{"GET /api/tasks/export?since=then", "", 400, failed, nil},
		{"GET /api/tasks/export?format=pdf", "", 400, failed, nil},
		{"POST /api/tasks/a/extend", "", 400, code("task_completed"), nil},
		{"POST /api/tasks/a/freeze", "", 400, code("task_completed"), nil},
		{"POST /api/tasks/a/close", "", 200, `{"success": true, "skipped": true, "reason": "task_completed"}`, nil},
		{"POST /api/tasks/c/close", "", 200, `{"success": true, "skipped": "<absent>"}`, nil},
		{"GET /api/tasks/c", "", 404, failed, nil},
		{"POST /api/tasks/c/close", "", 404, failed, nil},
		{"GET /api/events?limit=1", "", 200, `{"count": 1}`, nil},
	})
	exported := h.Expect(200, "GET /api/tasks/export?format=markdown", "")
	harness.Contains(t, exported.Header.Get("Content-Disposition")+exported.Body, "attachment", ".md", "```\nGo?\n```")

	first := await(t, stream, "task_changed", `{"task_id": "a", "old_status": null, "stats": {}}`)
	await(t, stream, "task_changed", `{"task_id": "c", "old_status": null, "new_status": "pending"}`)
	await(t, stream, "task_changed", `{"task_id": "c", "new_status": "removed"}`)

	// Tasks, their answers and the replay all outlive the server.
	server.Kill()
	h.Serve()
	stream = events(h, "/api/events", "Last-Event-ID", first.id)
	if next := harness.Await(t, "the replay", stream); !likeJSON(t, next.data, `{"task_id": "b", "old_status": null}`) {
		t.Errorf("the replay starts with %v", next)
	}
	await(t, stream, "task_changed", `{"task_id": "a", "new_status": "completed"}`)
	await(t, events(h, "/api/events?last_event_id=1"), "gap_warning", `{"reason": "<text>", "after_id": 1}`)
	check(h, names, []row{
		{"GET /api/tasks/a", "", 200, `{"task": {"status": "completed", "result": {"user_input": "See\nthis", "selected_options": ["Test"], "images": [{"filename": "shot.png", "content_type": "image/png", "data": "<text>", "size": "<number>"}]}}}`, nil},
		{"POST /api/submit", `{"user_input": "yes"}`, 200, `{"status": "success", "message": "<text>", "persistent": true, "clear_content": true}`, nil},
		{"GET /api/tasks/b", "", 200, `{"task": {"result": {"user_input": "yes", "selected_options": []}}}`, nil},
		{"POST /api/tasks", `{"task_id": "a", "prompt": "The id is free again"}`, 200, ok, nil},
		{"GET /api/tasks/a", "", 200, `{"task": {"status": "active", "result": null}}`, nil},
		{"POST /api/submit", "task_id=a&feedback_text=Again", 200, `{"status": "success"}`, form},
		{"GET /api/tasks/a", "", 200, `{"task": {"result": {"user_input": "Again"}}}`, nil},
		{"POST /api/settings", `{"resubmitSeconds": 30}`, 200, `{"resubmitSeconds": 30}`, nil},
	})
	await(t, stream, "config_changed", `{"reason": "<text>", "hint": "<text>"}`)
}

func aiiaCountdown(t *testing.T) {
	h := aiiaHome(t)
	h.Serve()
	stream := events(h, "/api/events")
	w, _, err := h.Client().Create(t.Context(), client.Question{
		Prompt: client.Prompt{Question: "Drop it?", Options: []string{"Drop"}, Recommended: []string{"Drop"}}, TimeoutSeconds: new(int64(1)),
	})
	harness.Must(t, err)
	await(t, stream, "task_changed", `{"new_status": "completed"}`)
	check(h, strings.NewReplacer(), []row{{"GET /api/tasks/" + w.ID, "", 200,
		`{"task": {"resolution": "timeout", "result": {"user_input": "请立即调用 interactive_feedback 工具", "selected_options": []}}}`, nil}})
}

// aiiaVariables starts no server, so nothing goes near the ports that it names.
func aiiaVariables(t *testing.T) {
	for variables, want := range map[string][2]string{
		"WEB_UI_PORT=":                           {`{"using_defaults": true, "config_file_path": "<text>", "web_ui": {"host": "127.0.0.1", "port": 8080, "language": "auto"}, "sections": {"web_ui": {}, "mdns": {}, "feedback": {"frontend_countdown": 240}, "notification": {}, "network_security": "<absent>"}}`},
		"WEB_UI_PORT=81 WEB_UI_HOST=::1":         {`{"web_ui": {"host": "::1", "port": 81}, "env_overrides": {"` + aiiaPrefix + `WEB_UI_PORT": "81", "` + aiiaPrefix + `WEB_UI_HOST": "::1"}}`},
		"WEB_UI_PORT=http":                       {`{"web_ui": {"port": 8080}}`, aiiaPrefix + "WEB_UI_PORT has no effect"},
		"WEB_UI_HOST=0.0.0.0":                    {`{"web_ui": {"host": "127.0.0.1"}}`, aiiaPrefix + "WEB_UI_HOST has no effect: with no key"},
		"WEB_UI_LANGUAGE=zh-TW":                  {`{"web_ui": {"language": "zh-TW"}}`},
		"OPEN_WITH=code":                         {`{}`, aiiaPrefix + "OPEN_WITH has no effect"},
		"CONFIG_FILE=. WEB_UI_PORT=":             {`{"using_defaults": false, "web_ui": {"port": 82}, "sections": {"notification": {"bark_device_key": "***REDACTED***", "bark_url": "***REDACTED***", "My-Token": "***REDACTED***"}}}`},
		"CONFIG_FILE=config.toml WEB_UI_PORT=83": {`{"web_ui": {"port": 83}, "sections": {"web_ui": {"port": 82}}}`},
		"DEV_MODE=1":                             {`{"using_defaults": false}`},
		"DEV_MODE=1 USER_MODE=true":              {`{"using_defaults": true}`},
	} {
		h := aiiaHome(t, strings.Fields(variables)...)
		h.Write(filepath.Join(h.Cwd, "config.toml"), "[web_ui]\nport = 82\n[notification]\nbark_url = 'http://127.0.0.1/hush'\nbark_device_key = 'hush'\nMy-Token = 'hush'")
		p := run(h, 0, aiiaCommand, "--print-config")
		if harness.Contains(t, p.Stderr.String(), want[1]); !likeJSON(t, p.Stdout.String(), want[0]) || strings.Contains(p.Stdout.String(), "hush") {
			t.Errorf("%s gives %s, want %s", variables, p.Stdout, want[0])
		}
	}

	h := aiiaHome(t, "WEB_UI_LANGUAGE=zh-CN", "LOG_LEVEL=CRITICAL", "DEV_MODE=1")
	p := h.Run(0, "config", "print")
	harness.Contains(t, p.Stdout.String()+p.Stderr.String(), "language = 'zh'", "log_level = 'error'", ":"+port(h), "DEV_MODE has no effect")
	for _, flag := range []string{"-V", "--version"} {
		run(h, 0, aiiaCommand, flag).Stdout.Await(`^ai-intervention-agent \S+\n$`)
	}
	run(h, 0, aiiaCommand, "-h").Stdout.Await("--print-config")
	configureAIIA(h, "[web_ui")
	if p := run(h, 1, aiiaCommand, "--print-config"); !likeJSON(t, p.Stdout.String(), `{"error": "<text>"}`) {
		t.Errorf("a broken file gives %s", p.Stdout)
	}
}

// aiiaConfigFile goes from the file, through the server that the command starts, to the phone and back.
func aiiaConfigFile(t *testing.T) {
	bark := barktest.Start(t, barktest.Options{})
	h := aiiaHome(t, "WEB_UI_PORT=")
	file := []string{
		"[web_ui]", "port = " + port(h),
		"[notification]", "bark_enabled = true", fmt.Sprintf("bark_url = %q", bark.URL+"/push"), fmt.Sprintf("bark_device_key = %q", barktest.DeviceKey),
		"[network_security]", `bind_interface = "0.0.0.0"`,
		"[feedback]", `prompt_suffix = "\nGo on"`,
	}
	configureAIIA(h, file...)
	session, tools := connect(h, aiiaCommand)
	if tools != "interactive_feedback" {
		t.Errorf("the tools are %s", tools)
	}
	results := make(chan *sdk.CallToolResult, 1)
	go func() {
		result, _ := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tools, Arguments: harness.Args{"message": "Merge it?"}})
		results <- result
	}()
	harness.Contains(t, bark.Wait(nil).Request, "Merge it?")
	harness.Contains(t, h.ServerLog(), "bind_interface", "serves this machine alone", "console="+h.URL)

	configureAIIA(h, append(file, "frontend_countdown = 55")...)
	harness.Eventually(t, "the edit to take effect", func() bool { return h.Request("GET /api/settings", "").JSON["resubmitSeconds"] == 55.0 })
	h.Expect(200, "POST /api/submit", `{"feedback_text": "Merge"}`)
	if result := harness.Await(t, "the result", results); result == nil || result.Content[0].(*sdk.TextContent).Text != "用户输入: Merge\nGo on" {
		t.Errorf("the result is %+v", result)
	}
}

func aiiaToken(t *testing.T) {
	h := aiiaHome(t)
	h.Configure(`agent_key = "the-key-of-an-agent"`)
	h.Key = "sixteen-characters"
	configureAIIA(h, "[network_security]", `bind_interface = "127.0.0.1"`, `api_token = "sixteen-characters"`, `blocked_ips = ["10.0.0.7"]`, `trusted_hosts = ["desk.test"]`)
	harness.Launch(t, linked(h, aiiaCommand, "serve")).Stderr.Await("askbridge is ready")
	agent := []string{"Authorization", "Bearer the-key-of-an-agent"}
	check(h, strings.NewReplacer(), []row{
		{"GET /api/health", "", 200, "", []string{"Authorization", ""}},
		{"GET /api/tasks", "", 401, "", []string{"Authorization", ""}},
		{"GET /api/tasks", "", 200, "", []string{"Authorization", "", "X-API-Token", h.Key}},
		{"GET /api/tasks", "", 200, "", []string{"X-Forwarded-For", "10.0.0.8", "Host", "desk.test"}},
		{"GET /api/tasks", "", 403, "", []string{"X-Forwarded-For", "10.0.0.7"}},
		{"GET /api/tasks", "", 403, "", []string{"X-Forwarded-For", "192.0.2.1"}},
		{"GET /api/tasks", "", 403, "", []string{"Host", "other.test"}},

		{"POST /api/tasks", `{"id": "ours", "prompt": "x"}`, 200, "", nil},
		{"POST /api/tasks", `{"id": "ours", "prompt": "x"}`, 409, "", agent},
		{"POST /api/tasks", `{"id": "its", "prompt": "x"}`, 200, "", agent},
		{"GET /api/tasks", "", 200, `{"tasks": [{"task_id": "its"}]}`, agent},
		{"GET /api/tasks/ours", "", 404, "", agent},
		{"POST /api/tasks/ours/close", "", 404, "", agent},
		{"POST /api/tasks/its/submit", `{"feedback_text": "yes"}`, 401, "", agent},
	})
}

func TestInteractiveMCPTakesItsOwnFlags(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	if _, tools := connect(h, "interactive-mcp", "-t", "30", "-d", "intensive_chat"); tools != "message_complete_notification request_user_input" {
		t.Errorf("the tools are %s", tools)
	}
	h.AwaitOpen(0)
}
