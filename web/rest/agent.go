package rest

import (
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// ViewAgent returns an agent as the API shows it.
func ViewAgent(a bridge.Agent) client.Agent {
	return client.Agent{
		ID: a.ID, Name: a.Name, Kind: a.Kind, Project: a.Project, Branch: a.Branch, Host: a.Host, Credential: a.Credential, Owner: a.Owner,
		State: string(a.State), Since: bridge.Millis(a.Since), Task: a.Task, LastMessage: a.LastMessage,
		Hooks: a.Hooks, Wakes: a.Wakes, Queued: len(a.Queue),
	}
}

// ViewMessages returns messages as the API shows them, never nil.
func ViewMessages(messages ...bridge.Message) []client.Message {
	views := make([]client.Message, len(messages))
	for i, m := range messages {
		views[i] = client.Message{
			ID: m.ID, AgentID: m.AgentID, Seq: m.Seq, Text: m.Text, By: m.By, Via: m.Via, At: bridge.Millis(m.At),
			Interrupt: m.Interrupt, About: m.About, Quote: m.Quote, Correction: m.Correction,
			State: string(m.State), SettledAt: bridge.Millis(m.SettledAt), Reason: m.Reason, Repeated: m.Repeated,
			Files: viewFiles(m.ServedBy("").Attachments),
		}
	}
	return views
}

// Messages undoes ViewMessages.
func Messages(views ...client.Message) (messages []bridge.Message) {
	for _, m := range views {
		messages = append(messages, bridge.Message{
			ID: m.ID, AgentID: m.AgentID, Seq: m.Seq, Text: m.Text, Actor: bridge.Actor{By: m.By, Via: m.Via}, At: client.Time(m.At),
			Interrupt: m.Interrupt, About: m.About, Quote: m.Quote, Correction: m.Correction,
			State: bridge.MessageState(m.State), SettledAt: client.Time(m.SettledAt), Reason: m.Reason, Repeated: m.Repeated,
			Attachments: attachments(m.Files),
		})
	}
	return messages
}
