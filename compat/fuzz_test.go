// Package compat_test holds what the translations of all the replaced tools must keep to.
package compat_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/bridge/nodetest"
	"github.com/askbridge/askbridge/compat/aiia"
	"github.com/askbridge/askbridge/compat/interactive"
	"github.com/askbridge/askbridge/compat/turn"
	"github.com/askbridge/askbridge/configs"
	"github.com/askbridge/askbridge/internal/jsonarg"
)

// noStore ends a request at its first use of the store, which is after all its checks.
type noStore struct{ bridge.Store }

func (noStore) Put(context.Context, bridge.Change) error { return bridge.ErrUnavailable }

func (noStore) Range(context.Context, bridge.Span) ([]bridge.Entry, error) {
	return nil, bridge.ErrUnavailable
}

func (noStore) Load(context.Context, string, string) ([]byte, error) {
	return nil, bridge.ErrUnavailable
}

func FuzzArgumentsThatAToolTakesCanBeAsked(f *testing.F) {
	for _, seed := range []string{
		`{"message": "m", "predefined_options": ["a", ["b", 1], {"label": "a", "default": "on"}, 7], "auto_resubmit_timeout": "1e999", "loop_id": "\u0000"}`,
		`{"task_id": "t", "prompt": "p", "options": ["a", " a"], "predefined_options_defaults": [true], "timeout": 0.001, "header_label": "a\nb"}`,
		`{"summary": "s", "question_type": "YesNo", "options": ["a"], "loop_id": "l", "loop_objective": "o", "feedback_placeholder": "\t"}`,
		`{"context": "c", "question": "q", "options": ["a", "a"], "timeoutSeconds": 10, "agentName": "a\u0085"}`,
		`{"projectName": "p\n", "message": "m", "predefinedOptions": ["", "a", "a"]}`,
	} {
		f.Add([]byte(seed))
	}
	cfg, err := configs.LoadText(configs.Sources{Getenv: func(string) string { return "" }, Flags: map[string]string{"data_dir": f.TempDir()}}, nil)
	if err != nil {
		f.Fatal(err)
	}
	service := nodetest.New(noStore{}, node.Options{})
	f.Fuzz(func(t *testing.T, data []byte) {
		check := func(tool string, r bridge.Request, err error) {
			if _, invalid := errors.AsType[*bridge.InvalidError](err); invalid || errors.Is(err, aiia.ErrBlankMessage) {
				return
			}
			if r.Timeout != nil && *r.Timeout != 0 && *r.Timeout < 10*time.Second {
				t.Fatalf("%s gives %s a time-out of %s", tool, data, *r.Timeout)
			}
			if err == nil {
				_, err = service.Ask(t.Context(), r)
			}
			// A task's options are left for the service to count.
			if !errors.Is(err, bridge.ErrUnavailable) && len(r.Question.Options) <= bridge.MaxOptions {
				t.Fatalf("%s takes %s, which cannot be asked: %v", tool, data, err)
			}
		}
		r, err := aiia.FeedbackRequest(data)
		check("interactive_feedback", r, err)
		r, _, err = aiia.NewTask(data, time.Minute)
		check("POST /api/tasks", r, err)
		var arguments jsonarg.Fields
		if arguments, err = jsonarg.Object(data); err == nil {
			r, err = turn.Request(cfg, arguments)
		}
		check("turn.wait", r, err)
		a, err := interactive.Decode("request_user_input", data, []string{"message"})
		check("request_user_input", a.Request(bridge.Thread{}, nil), err)
	})
}

func FuzzSettingsOfAnotherToolLeakNoSecretAndKeepTheirTypes(f *testing.F) {
	const secret = "s3cr3tT0ken"
	f.Add("[notification]\nbark_enabled = true\nbark_device_key = 'SECRET'\n[web_ui]\nport = 1e99\n[network_security]\nallowed_networks = ['::1', 7]", "8080")
	f.Add("{ // c\n\"feedback\": {\"frontend_countdown\": \"nan\"}, \"notification\": {\"bark_device_key\": [\"SECRET\"]},}", "-1")
	f.Add(`{"webhookUrl": "http://127.0.0.1/SECRET", "webhookEvents": "wait_created,x", "timeoutEnabled": false}`, "true")
	f.Add("key = SECRET", "1,2")
	f.Fuzz(func(t *testing.T, text, value string) {
		// The names of keys and events are quoted on purpose, so the secret stands only where the seeds have one.
		text = strings.NewReplacer("key = 'SECRET", "key = '"+secret, "key = SECRET", "key = "+secret,
			`key": ["SECRET`, `key": ["`+secret, `Url": "http://127.0.0.1/SECRET`, `Url": "http://127.0.0.1/`+secret).Replace(text)
		env := map[string]string{"API_KEY": secret, "TELEGRAM_BOT_TOKEN": secret + value}
		for _, name := range []string{"HTTP_PORT", "WEB_UI_PORT", "WEB_UI_HOST", "TELEGRAM_CHAT_ID", "RATE_LIMIT_MAX", "RATE_LIMIT_WINDOW_SECONDS"} {
			env[name] = value
		}
		dir, warnings, values := t.TempDir(), []string{}, map[string]configs.Value{}
		for _, name := range []string{"config.toml", "config.jsonc", "config.json"} {
			path := filepath.Join(dir, name)
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			env["SETTINGS_FILE"], env["CONFIG_FILE"] = path, path
			in := configs.NewInherited(configs.Sources{Getenv: func(string) string { return "" }})
			for name, value := range env {
				in.Environ = append(in.Environ, "TURN_MCP_"+name+"="+value, "AI_INTERVENTION_AGENT_"+name+"="+value)
			}
			err := errors.Join(turn.ReadSettings(in), aiia.ReadSettings(in))
			warnings = append(append(warnings, in.Warnings...), fmt.Sprint(err))
			maps.Copy(values, in.Values)
		}
		if slices.ContainsFunc(warnings, func(w string) bool { return strings.Contains(w, secret) }) {
			t.Fatalf("%q gives %q", text, warnings)
		}
		for key, v := range values {
			if kind := fmt.Sprintf("%T", v.Value); !slices.Contains([]string{"string", "int64", "bool", "[]string"}, kind) {
				t.Fatalf("%q makes %s a %s", text, key, kind)
			}
		}
	})
}
