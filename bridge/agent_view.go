package bridge

import "github.com/askbridge/askbridge/bridge/mask"

// ViewUnder returns what a channel with a plan may show of the agent. It copies each field by name, so a new one stays hidden.
// Its task and its last message count as context.
func (a Agent) ViewUnder(p Plan) Agent {
	v := Agent{ID: a.ID, Name: "#" + a.ID[max(len(a.ID)-6, 0):], State: a.State, Since: a.Since, Hooks: a.Hooks, Wakes: a.Wakes}
	if p.Detail != DetailLink {
		v.Name, v.Kind, v.Project, v.Branch, v.Host = a.Name, a.Kind, a.Project, a.Branch, a.Host
	}
	if p.Detail == DetailFull {
		v.Task, v.LastMessage = a.Task, a.LastMessage
	}
	if !p.Unmasked {
		mask.Texts(&v.Name, &v.Project, &v.Branch, &v.Task, &v.LastMessage)
	}
	return v
}
