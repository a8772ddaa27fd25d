package rest

import (
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// ViewQuestion returns a question as the API has it.
func ViewQuestion(q bridge.Question) client.Prompt {
	return client.Prompt{
		Question: q.Text, Context: q.Context, Options: q.Options, Multiple: q.Multiple, YesNo: q.YesNo,
		Recommended: q.Recommended, Header: q.Header, Placeholder: q.Placeholder,
		Permission: q.Permission, Labels: q.Labels, Thread: client.Thread(q.Thread),
	}
}

// Question undoes ViewQuestion.
func Question(p client.Prompt) bridge.Question {
	return bridge.Question{
		Text: p.Question, Context: p.Context, Options: p.Options, Multiple: p.Multiple, YesNo: p.YesNo,
		Recommended: p.Recommended, Header: p.Header, Placeholder: p.Placeholder,
		Permission: p.Permission, Labels: p.Labels, Thread: bridge.Thread(p.Thread),
	}
}

// ViewAsker returns an asker as the API has it, which is without its credential.
func ViewAsker(a bridge.Asker) client.Origin {
	return client.Origin{
		SessionID: a.Session, AgentName: a.Agent, Client: a.Client,
		Project: a.Project, Branch: a.Branch, Host: a.Host, Dir: a.Dir,
	}
}

// Asker undoes ViewAsker, for a request that this identity made.
func (who Identity) Asker(o client.Origin) bridge.Asker {
	return bridge.Asker{
		Credential: who.Credential, Session: o.SessionID, Agent: o.AgentName, Client: o.Client,
		Project: o.Project, Branch: o.Branch, Host: o.Host, Dir: o.Dir,
	}
}
