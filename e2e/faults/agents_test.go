package faults

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

const (
	retryPause, longestPause = 250 * time.Millisecond, time.Second
	// callLimit is when an agent hangs up on a call, to make another.
	callLimit = 8 * time.Second
)

var (
	errPending = errors.New("the call has ended and the wait has not")
	errTool    = errors.New("the tool call failed")
)

// agent asks one question, and keeps calling, on any node, until it learns how that ended.
type agent struct {
	question
	cluster *cluster
	saw     agentView
	// session is its connection, if that is MCP over HTTP.
	session *harness.Agent
}

func (a *agent) run(ctx context.Context) agentView {
	call := map[style]func(context.Context) error{
		polling: a.createAndPoll, blocking: a.createAndWait, stdio: a.overStdio(), overHTTP: a.overHTTP,
	}[a.style]
	for pause := retryPause; ; pause = min(2*pause, longestPause) {
		limited, cancel := context.WithTimeout(ctx, callLimit)
		err := call(limited)
		cancel()
		switch {
		case err == nil:
			return a.saw
		case errors.Is(err, errPending):
			pause = retryPause
		case errors.Is(err, errTool) || passing(err):
			a.saw.failedCalls++
		default:
			a.saw.refusal = err.Error()
			return a.saw
		}
		if !sleep(ctx, pause) {
			return a.saw
		}
	}
}

// passing reports whether a REST call is worth making again.
func passing(err error) bool {
	return client.Temporary(err) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled)
}

// key is what makes a repeat safe. A lookalike has only its session for that.
func (a *agent) key() string {
	if a.lookalike {
		return ""
	}
	return a.tag
}

// api is a client of any node, with the key of the agent's machine.
func (a *agent) api() *client.Client { return a.cluster.any().as(machineKey(a.desk)) }

func (a *agent) createAndPoll(ctx context.Context) error {
	api := a.api()
	if len(a.saw.accepted) == 0 {
		w, _, err := api.Create(ctx, client.Question{
			Prompt: client.Prompt{Question: a.text(), Options: a.options()},
			Origin: client.Origin{SessionID: a.tag, Project: a.project()},
			Key:    a.key(), TimeoutSeconds: new(int64(a.timeout.Seconds())),
		})
		if err != nil {
			return err
		}
		a.accept(w.ID)
		api = a.api()
	}
	result, err := api.Result(ctx, a.saw.accepted[0], client.Poll{SessionID: a.tag, Block: callLimit / 2})
	if err != nil {
		return err
	}
	return a.learn(result.WaitID, result.Status, result.Answer)
}

// createAndWait never learns its wait's id, so it can only ask again.
func (a *agent) createAndWait(ctx context.Context) error {
	request := harness.Args{"context": "The tests pass.", "question": a.text(), "project": a.project()}
	if a.lookalike {
		request["sessionId"] = a.tag
	} else {
		request["key"], request["options"] = a.key(), a.options()
	}
	var reply struct{ Resolution, Message string }
	if err := a.api().Do(ctx, http.MethodPost, "/api/waits/create-and-wait", request, &reply); err != nil {
		return err
	}
	status := map[string]string{"message": client.Answered, "timeout": client.Expired}[reply.Resolution]
	return a.learn("", cmp.Or(status, reply.Resolution), reply.Message)
}

// overStdio shares one process, and so one session, with the other agents of its node, or of its desk.
func (a *agent) overStdio() func(context.Context) error {
	session := cmp.Or(a.cluster.machines[a.desk], a.cluster.any().stdio)
	return func(ctx context.Context) error { return a.callTool(ctx, session) }
}

// overHTTP keeps to one node until a call fails. Half of these agents speak a revision
// with sessions of its own, so that connecting again makes them strangers to their waits.
func (a *agent) overHTTP(ctx context.Context) (err error) {
	if a.session == nil {
		transport := []harness.Transport{harness.HTTP, harness.OlderHTTP}[a.think%2]
		a.saw.newSession = transport == harness.OlderHTTP && len(a.saw.accepted) > 0
		if a.session, err = a.cluster.any().TryConnect(harness.Connection{Transport: transport, Query: "session=" + a.tag, Key: machineKey(a.desk)}); err != nil {
			return errTool
		}
	}
	if err = a.callTool(ctx, a.session); !errors.Is(err, errPending) {
		_ = a.session.Close() // Its node may have gone.
		a.session = nil
	}
	return err
}

// callTool does as a model is told to: it resumes a wait that is pending, and tries again after an error.
func (a *agent) callTool(ctx context.Context, session *harness.Agent) error {
	tool, args := "ask_human", harness.Args{"question": a.text(), "options": a.options(), "project": a.project(), "key": a.key()}
	if len(a.saw.accepted) > 0 {
		tool, args = "resume_wait", harness.Args{"wait_id": a.saw.accepted[0]}
	}
	result := session.Try(ctx, tool, args)
	if result.Err != nil || result.Raw.IsError {
		return errTool
	}
	return a.learn(result.WaitID, result.Status, result.Answer)
}

func (a *agent) accept(id string) {
	if id != "" && !slices.Contains(a.saw.accepted, id) {
		a.saw.accepted = append(a.saw.accepted, id)
	}
}

func (a *agent) learn(id, status, answer string) error {
	if a.accept(id); status == client.Pending {
		return errPending
	}
	a.saw.outcome = outcome{bridge.Status(status), answer}
	return nil
}
