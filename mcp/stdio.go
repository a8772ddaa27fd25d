package mcp

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/mark3labs/mcp-go/server"

	"github.com/askbridge/askbridge/bridge"
)

// The library's own most. Its default runs five calls at once, and stops reading
// its input, pings included, once a hundred more are queued.
const stdioWorkers, stdioQueue = 100, 10_000

// Stdio serves one client on a pair of pipes.
type Stdio struct {
	Backend Backend
	Version string
	// Asker returns this process's session and place. It is called for each question.
	Asker  func() bridge.Asker
	Sets   []Set
	Choice Choice
	// Timeout is the default for this client's questions, or nil for the server's.
	Timeout *time.Duration
	// CallLimit is waits.call_limit. ExplicitCallLimit, when set, overrides it and what the client is known to allow.
	CallLimit, ExplicitCallLimit time.Duration
	// Getenv reads the environment that the client gave this process.
	Getenv func(string) string
	// Conversation, if set, returns the [bridge.Asker.Conversation] of a call whose client names none, or nothing where it cannot tell.
	// A call from a subagent of that conversation gets none of its messages.
	Conversation func(arguments []byte) (id string, subagent bool)
	// OpenFiles opens the files that the agent names, or refuses them. They stay open until done is called.
	OpenFiles func(paths []string) (files []bridge.Attachment, done func(), err error)
	// Watch may be nil.
	Watch Watcher
}

// Serve returns when the client closes in, out fails, or ctx ends.
func (s Stdio) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	p := &peer{
		asker: s.Asker, transport: transportStdio, choice: s.Choice, timeout: s.Timeout, outbox: &outbox{}, watch: s.Watch, openFiles: s.OpenFiles, conversation: s.Conversation,
		limits: limits{
			standard: s.CallLimit, explicit: s.ExplicitCallLimit,
			foreground: s.Getenv("CLAUDE_CODE_MCP_AUTO_BACKGROUND_MS") == "0",
		},
	}
	defer p.outbox.dropAll()
	ctx, stop := context.WithCancel(context.WithValue(ctx, peerKey{}, p))
	defer stop()

	stdio := server.NewStdioServer(newServer(s.Backend, s.Version, s.Sets))
	server.WithWorkerPoolSize(stdioWorkers)(stdio)
	server.WithQueueSize(stdioQueue)(stdio)
	if err := stdio.Listen(ctx, in, stdioWriter{out, p.outbox, stop}); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// stdioWriter receives one whole message in each Write.
type stdioWriter struct {
	out    io.Writer
	outbox *outbox
	broken func()
}

func (w stdioWriter) Write(message []byte) (int, error) {
	if answersEndedCall(message) {
		return len(message), nil
	}
	n, err := w.out.Write(message)
	if err != nil {
		w.broken()
		return n, err
	}
	w.outbox.wrote(message)
	return n, nil
}
