package setup

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// target is an MCP client on the server's machine, with its status or with what was done to it.
type target struct {
	ID          string `json:"target"`
	Name        string `json:"name"`
	DisplayPath string `json:"displayPath"`

	// Status is "configured", "not-configured" or "not-found". An entry that cannot ask
	// unattended is "not-configured", and Problem is its worst fault and the fix.
	Status  string `json:"status,omitempty"`
	Problem string `json:"problem,omitempty"`

	Action string `json:"action,omitempty"`
	Error  string `json:"error,omitempty"`
	Note   string `json:"note,omitempty"`
	// Entry is for pasting, when it could not be written.
	Entry string `json:"entry,omitempty"`
}

// onMachine guards a route that reads or writes the files of whoever runs the server.
func (s *Setup) onMachine(handle func(http.ResponseWriter, *http.Request, agents.Machine) error) rest.Handler {
	return func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
		if !who.Local {
			return rest.Refusal(http.StatusForbidden, "forbidden-remote", "agents can be connected only from the server's own machine; run `askbridge setup client NAME` where the agent is")
		}
		m, err := agents.Here(s.Config())
		if err != nil {
			return err
		}
		return handle(w, r, m)
	}
}

func (s *Setup) agentStatus(w http.ResponseWriter, _ *http.Request, m agents.Machine) error {
	var targets []target
	statuses := map[string]string{}
	for _, c := range agents.Clients() {
		found := m.Inspect(c)
		t := target{ID: c.ID, Name: c.Name, DisplayPath: found.Path, Status: "not-found"}
		if len(found.Faults) > 0 {
			t.Problem = found.Faults[0].Harm + "; " + found.Faults[0].Fix
		}
		if found.Connected() {
			t.Status = "configured"
		} else if found.Installed {
			t.Status = "not-configured"
		}
		targets, statuses[c.ID] = append(targets, t), t.Status
	}
	return rest.OK(w, rest.Object{"ok": true, "serverUrl": s.MCPURL, "status": statuses, "targets": targets})
}

type selection struct {
	Targets   []string `json:"targets"`
	ServerURL string   `json:"serverUrl"`
}

func readSelection(w http.ResponseWriter, r *http.Request) (s selection, err error) {
	fields, err := rest.ReadObject(w, r)
	if err = cmp.Or(err, fields.DecodeKnown(&s)); err == nil && len(s.Targets) == 0 {
		err = &bridge.InvalidError{Field: "targets", Rule: `must list at least one client, as in ["cursor"]`}
	}
	return s, err
}

func (s *Setup) configure(w http.ResponseWriter, r *http.Request, m agents.Machine) error {
	chosen, err := readSelection(w, r)
	if err != nil {
		return err
	}
	serverURL := cmp.Or(chosen.ServerURL, s.MCPURL)
	if m.ServerURL = ""; serverURL != s.MCPURL {
		u, err := url.Parse(serverURL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return &bridge.InvalidError{Field: "serverUrl", Rule: "must be an http or https address, or left out"}
		}
		m.ServerURL = u.Scheme + "://" + u.Host
	}
	return rest.OK(w, rest.Object{"ok": true, "serverUrl": serverURL, "results": s.editAgents(chosen.Targets, m.Connect, m.Entry)})
}

func (s *Setup) unconfigure(w http.ResponseWriter, r *http.Request, m agents.Machine) error {
	chosen, err := readSelection(w, r)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"ok": true, "results": s.editAgents(chosen.Targets, m.Disconnect, func(agents.Client) string { return "" })})
}

// editAgents gives each id a result, whether or not it is known.
func (s *Setup) editAgents(ids []string, edit func(agents.Client) agents.Change, entry func(agents.Client) string) (results []target) {
	s.editing.Lock()
	defer s.editing.Unlock()
	for _, id := range ids {
		t := target{ID: id, Name: id, Action: string(agents.Failed)}
		c, err := agents.Find(id)
		if err == nil {
			change := edit(c)
			t.Name, t.DisplayPath, t.Action, t.Note, err = c.Name, change.Path, string(change.Action), change.Note, change.Err
			if err != nil || change.Action == agents.NoFile {
				t.Entry = entry(c)
			}
		}
		if err != nil {
			t.Error = err.Error()
		}
		results = append(results, t)
	}
	return results
}
