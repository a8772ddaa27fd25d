package server

import (
	"net/url"
	"sync"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/setup"
)

// localAgents implements setup.Agents, with the code behind `askbridge setup client`.
type localAgents struct {
	node    *server
	editing sync.Mutex
}

func (a *localAgents) ServerURL() string { return a.node.url + a.node.config().MCPPath }

func (a *localAgents) List() (all []setup.Standing, err error) {
	m, err := agents.Here(a.node.config())
	if err != nil {
		return nil, err
	}
	for _, c := range agents.Clients() {
		s, status, problem := m.Inspect(c), "not-found", ""
		if len(s.Faults) > 0 {
			problem = s.Faults[0].Harm + "; " + s.Faults[0].Fix
		}
		if s.Connected() {
			status = "configured"
		} else if s.Installed {
			status = "not-configured"
		}
		all = append(all, setup.Standing{Target: setup.Target{ID: c.ID, Name: c.Name, DisplayPath: s.Path}, Status: status, Problem: problem})
	}
	return all, nil
}

func (a *localAgents) Connect(targets []string, serverURL string) ([]setup.Result, error) {
	m, err := agents.Here(a.node.config())
	if err != nil {
		return nil, err
	}
	if m.ServerURL = ""; serverURL != a.ServerURL() {
		u, err := url.Parse(serverURL)
		if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			return nil, &bridge.InvalidError{Field: "serverUrl", Rule: "must be an http or https address, or left out"}
		}
		m.ServerURL = u.Scheme + "://" + u.Host
	}
	return a.apply(targets, m.Connect, m.Entry), nil
}

func (a *localAgents) Disconnect(targets []string) ([]setup.Result, error) {
	m, err := agents.Here(a.node.config())
	if err != nil {
		return nil, err
	}
	return a.apply(targets, m.Disconnect, func(agents.Client) string { return "" }), nil
}

func (a *localAgents) apply(targets []string, do func(agents.Client) agents.Change, entry func(agents.Client) string) (results []setup.Result) {
	a.editing.Lock()
	defer a.editing.Unlock()
	for _, id := range targets {
		result := setup.Result{Target: setup.Target{ID: id, Name: id}, Action: string(agents.Failed)}
		c, err := agents.Find(id)
		if err == nil {
			change := do(c)
			result.Name, result.DisplayPath, result.Action, result.Note, err = c.Name, change.Path, string(change.Action), change.Note, change.Err
			if err != nil || change.Action == agents.NoFile {
				result.Entry = entry(c)
			}
		}
		if err != nil {
			result.Error = err.Error()
		}
		results = append(results, result)
	}
	return results
}
