package setup

import (
	"cmp"
	"net/http"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/jsonarg"
	"github.com/askbridge/askbridge/web/rest"
)

// Agents edits the configs of the MCP clients on the server's machine.
type Agents interface {
	// ServerURL is this server's MCP address.
	ServerURL() string
	List() ([]Standing, error)
	// Connect and Disconnect give each target a result, whether or not it is known.
	Connect(targets []string, serverURL string) ([]Result, error)
	Disconnect(targets []string) ([]Result, error)
}

// Target is an MCP client.
type Target struct {
	ID          string `json:"target"`
	Name        string `json:"name"`
	DisplayPath string `json:"displayPath"`
}

// Result is what became of one target.
type Result struct {
	Target
	Action string `json:"action"`
	Error  string `json:"error,omitempty"`
	Note   string `json:"note,omitempty"`
	// Entry is for pasting, when it could not be written.
	Entry string `json:"entry,omitempty"`
}

// Standing is a target, and whether it is "configured", "not-configured" or "not-found".
type Standing struct {
	Target
	Status string `json:"status"`
	// Problem is the worst fault of its entry, and the fix. An entry that cannot ask unattended is "not-configured".
	Problem string `json:"problem,omitempty"`
}

// localOnly guards the routes that read and write the files of whoever runs the server.
func localOnly(handle rest.Handler) rest.Handler {
	return func(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
		if !who.Local {
			return rest.Refusal(http.StatusForbidden, "forbidden-remote", "agents can be connected only from the server's own machine; run `askbridge setup client NAME` where the agent is")
		}
		return handle(w, r, who)
	}
}

func (s *Setup) agentStatus(w http.ResponseWriter, _ *http.Request, _ rest.Identity) error {
	targets, err := s.Agents.List()
	if err != nil {
		return err
	}
	status := map[string]string{}
	for _, t := range targets {
		status[t.ID] = t.Status
	}
	return rest.OK(w, rest.Object{"ok": true, "serverUrl": s.Agents.ServerURL(), "status": status, "targets": targets})
}

type selection struct {
	Targets   []string `json:"targets"`
	ServerURL string   `json:"serverUrl"`
}

func readSelection(w http.ResponseWriter, r *http.Request) (s selection, err error) {
	body, err := rest.ReadBody(w, r)
	if err == nil {
		err = jsonarg.DecodeKnown(body, &s)
	}
	if err == nil && len(s.Targets) == 0 {
		err = &bridge.InvalidError{Field: "targets", Rule: `must list at least one client, as in ["cursor"]`}
	}
	return s, err
}

func (s *Setup) configure(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	chosen, err := readSelection(w, r)
	if err != nil {
		return err
	}
	serverURL := cmp.Or(chosen.ServerURL, s.Agents.ServerURL())
	results, err := s.Agents.Connect(chosen.Targets, serverURL)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"ok": true, "serverUrl": serverURL, "results": results})
}

func (s *Setup) unconfigure(w http.ResponseWriter, r *http.Request, _ rest.Identity) error {
	chosen, err := readSelection(w, r)
	if err != nil {
		return err
	}
	results, err := s.Agents.Disconnect(chosen.Targets)
	if err != nil {
		return err
	}
	return rest.OK(w, rest.Object{"ok": true, "results": results})
}
