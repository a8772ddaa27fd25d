package slacktest

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// object is a JSON object on the wire.
type object = map[string]any

// method is one call of the Web API. handle runs under the lock.
type method struct {
	scope     string
	perMinute int
	handle    func(args url.Values) object
}

const (
	tier3 = 50
	tier4 = 100
)

func (s *Server) method(name string) method {
	return map[string]method{
		"apps.connections.open":        {"", tier3, s.openConnection},
		"auth.test":                    {"", tier4, authTest},
		"chat.postMessage":             {"chat:write", 60, s.postMessage},
		"chat.update":                  {"chat:write", tier3, s.updateMessage},
		"chat.getPermalink":            {"", tier4, s.permalink},
		"chat.postEphemeral":           {"chat:write", tier4, s.postEphemeral},
		"conversations.history":        {"", tier3, s.history},
		"conversations.replies":        {"", tier3, s.replies},
		"views.open":                   {"", tier4, s.openView},
		"users.info":                   {"users:read", tier4, userInfo},
		"files.getUploadURLExternal":   {"files:write", tier4, s.startUpload},
		"files.completeUploadExternal": {"files:write", tier4, s.completeUpload},
	}[name]
}

func (s *Server) serveAPI(w http.ResponseWriter, r *http.Request) {
	name, args := r.PathValue("method"), arguments(r)
	if !s.admit(w, r, name) {
		return
	}
	defer s.lock()()
	s.host = r.Host
	m := s.method(name)
	reply := s.authorize(name, m, bearer(r), args.Get("token"))
	if reply == nil {
		if s.overRate(w, name, m, args) {
			return
		}
		reply = m.handle(args)
	}
	code, refused := reply["error"].(string)
	if refused {
		s.refusals = append(s.refusals, name+": "+code)
	}
	reply["ok"] = !refused
	writeJSON(w, reply)
}

// arguments reads a query, a form or a JSON body. A JSON value that is no string stays JSON.
func arguments(r *http.Request) url.Values {
	if r.Method == http.MethodGet {
		return r.URL.Query()
	}
	body, _ := io.ReadAll(r.Body)
	if !strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") {
		args, _ := url.ParseQuery(string(body))
		return args
	}
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(body, &fields) // an empty body has no arguments
	args := url.Values{}
	for key, raw := range fields {
		var text string
		if json.Unmarshal(raw, &text) != nil {
			text = string(raw)
		}
		args.Set(key, text)
	}
	return args
}

func (s *Server) permalink(args url.Values) object {
	m := s.find(args.Get("channel"), args.Get("message_ts"))
	if m == nil {
		return refuse("message_not_found")
	}
	return object{"channel": m.Channel, "permalink": "https://example.slack.com/archives/" + m.Channel + "/p" + strings.Replace(m.TS, ".", "", 1)}
}

func bearer(r *http.Request) string {
	return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
}

// authorize returns the refusal for a call that may not be made, or nil.
func (s *Server) authorize(name string, m method, header, field string) object {
	token, want := cmp.Or(header, field), BotToken
	if name == "apps.connections.open" {
		token, want = header, AppToken
	}
	switch {
	case m.handle == nil:
		return refuse("unknown_method")
	case token == "":
		return refuse("not_authed")
	case token != BotToken && token != AppToken:
		return refuse("invalid_auth")
	case token != want:
		return refuse("not_allowed_token_type")
	}
	return s.need(m.scope)
}

// need returns the refusal for a scope that the bot lacks, or nil.
func (s *Server) need(scope string) object {
	if scope == "" {
		return nil
	}
	if s.scopes != nil && !slices.Contains(s.scopes, scope) {
		return object{"error": "missing_scope", "needed": scope, "provided": strings.Join(s.scopes, ",")}
	}
	s.used[scope] = true
	return nil
}

// Grant limits the bot to these scopes. It starts with all of them.
func (s *Server) Grant(scopes ...string) {
	defer s.lock()()
	s.scopes = append([]string{}, scopes...)
}

// ScopesUsed returns the bot scopes that calls and events have needed, sorted.
func (s *Server) ScopesUsed() []string {
	defer s.lock()()
	return slices.Sorted(maps.Keys(s.used))
}

// Refusals returns each call that broke a rule, as "method: code". It leaves out
// the faults that the test asked for.
func (s *Server) Refusals() []string {
	defer s.lock()()
	return slices.Clone(s.refusals)
}

func refuse(code string, details ...string) object {
	return object{"error": code, "errors": details, "response_metadata": object{"messages": details}}
}

func writeJSON(w http.ResponseWriter, reply object) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(reply) // the client may have gone
}

func authTest(url.Values) object {
	return object{"team_id": "T01", "user_id": BotUser, "bot_id": botID}
}

func userInfo(args url.Values) object {
	user := args.Get("user")
	if !strings.HasPrefix(user, "U") {
		return refuse("user_not_found")
	}
	return object{"user": object{"id": user, "name": strings.ToLower(user), "profile": object{"display_name": Name(user)}}}
}
