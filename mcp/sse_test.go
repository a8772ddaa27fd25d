package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/channeltest"
	"github.com/askbridge/askbridge/internal/slowreader"
)

// large is the size of a message that takes several writes. The backlog has room for two besides the largest.
const large = 2 * slowreader.Chunk

// sseNode serves streams that have no buffer. Its tests run in a bubble, where no time-out passes unless they let it.
type sseNode struct {
	*HTTP
	t       *testing.T
	service *channeltest.Service
}

func testSSE(t *testing.T, test func(*testing.T, sseNode)) {
	synctest.Test(t, func(t *testing.T) {
		service := channeltest.Start(t)
		h := NewHTTP(service, service.Tracker, "test", []Set{AskTools()}, func() time.Duration { return time.Minute }, slog.New(slog.DiscardHandler))
		h.backlog.limit = 2*large + large/2
		t.Cleanup(func() { _ = h.Close(context.Background()) })
		test(t, sseNode{h, t, service})
	})
}

type sseClient struct {
	sseNode
	*bufio.Reader
	endpoint string
	served   chan struct{}
}

func (n sseNode) connect() *sseClient {
	server, client := net.Pipe()
	c := &sseClient{sseNode: n, Reader: bufio.NewReader(client), served: make(chan struct{})}
	go func() {
		defer close(c.served)
		defer server.Close()
		_ = n.ServeSSE(pipeResponse{server}, httptest.NewRequestWithContext(n.t.Context(), http.MethodGet, "/sse", nil), bridge.Caller{})
	}()
	n.t.Cleanup(func() { <-c.served })
	c.endpoint = c.next()
	return c
}

// next returns the rest of an event's data.
func (c *sseClient) next() (data string) {
	c.t.Helper()
	for {
		line, err := c.ReadString('\n')
		if err != nil {
			c.t.Fatalf("the stream ended: %v", err)
		}
		if line == "\n" {
			return data
		}
		data = strings.TrimSpace(strings.TrimPrefix(line, "data:"))
	}
}

// post sends a message, and returns once the server can do no more with it.
func (c *sseClient) post(format string, args ...any) {
	body := strings.NewReader(fmt.Sprintf(format, args...))
	go c.ServeSSEMessage(httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, c.endpoint, body), bridge.Caller{})
	synctest.Wait()
}

// ping asks for a large reply: MCP repeats a request's id.
func (c *sseClient) ping() {
	c.post(`{"jsonrpc": "2.0", "method": "ping", "id": %q}`, strings.Repeat("x", large))
}

func (c *sseClient) ask(question string) (waitID string) {
	c.post(`{"jsonrpc": "2.0", "id": %[1]q, "method": "tools/call", "params": {"name": "ask_human", "arguments": {"question": %[1]q}}}`, question)
	open, err := c.service.OpenWaits(c.t.Context())
	if err != nil || len(open) != 1 {
		c.t.Fatalf("%d waits are open: %v", len(open), err)
	}
	return open[0].ID
}

func (c *sseClient) ended() bool {
	select {
	case <-c.served:
		return true
	default:
		return false
	}
}

func TestStuckReadersAreEndedOldestFirstOnceTheBacklogIsFull(t *testing.T) {
	testSSE(t, func(t *testing.T, n sseNode) {
		idle := n.connect()
		var stuck []*sseClient
		for i := range 8 {
			stuck = append(stuck, n.connect())
			stuck[i].ping()
		}
		for i, c := range stuck {
			if c.ended() != (i < 5) {
				t.Errorf("reader %d ended: %t", i, c.ended())
			}
		}
		idle.ping()
		if got := idle.next(); len(got) < large {
			t.Errorf("a reader that was idle meanwhile got %.100q", got)
		}
	})
}

func TestSlowReaderOutlastsStuckOnesThatCameLater(t *testing.T) {
	testSSE(t, func(t *testing.T, n sseNode) {
		slow := n.connect()
		slow.ping()
		for range 2 {
			n.connect().ping()
			n.connect().ping()
			if _, err := slow.Discard(slowreader.Chunk); err != nil {
				t.Fatal(err)
			}
			synctest.Wait()
		}
		if got := slow.next(); !strings.HasSuffix(got, `"result":{}}`) {
			t.Errorf("the slow reader got %.100q", got)
		}
	})
}

func TestMessagesPostedToAStuckStreamCountInTheBacklog(t *testing.T) {
	testSSE(t, func(t *testing.T, n sseNode) {
		c := n.connect()
		for i := range 4 {
			if c.ping(); c.ended() != (i == 3) {
				t.Fatalf("after %d messages, ended: %t", i+1, c.ended())
			}
		}
	})
}

func TestAnswerOfAnEndedStreamStaysUncollectedAndReachesAnotherWhole(t *testing.T) {
	testSSE(t, func(t *testing.T, n sseNode) {
		// In base64 it is larger than the whole backlog.
		image := append([]byte("GIF89a"), bytes.Repeat([]byte{1}, 2*large)...)
		stuck := n.connect()
		id := stuck.ask("Which?")
		answer := bridge.Answer{Text: "This one", Attachments: []bridge.Attachment{bridge.NewFile("a.gif", image)}}
		if _, refused, err := n.service.Answer(t.Context(), id, answer, bridge.Actor{By: "ada", Via: "console"}); err != nil || len(refused) > 0 {
			t.Fatal(refused, err)
		}
		synctest.Wait()
		if stuck.ended() || !n.service.Closed(id).Collected() {
			t.Fatal("the result is not being written")
		}
		for range 3 {
			n.connect().ping()
		}
		if !stuck.ended() || n.service.Closed(id).Collected() {
			t.Fatalf("ended: %t, collected: %t", stuck.ended(), n.service.Closed(id).Collected())
		}

		reading := n.connect()
		reading.post(`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "resume_wait", "arguments": {"wait_id": %q}}}`, id)
		if got := reading.next(); !strings.Contains(got, "This one") || !strings.Contains(got, base64.StdEncoding.EncodeToString(image)) {
			t.Errorf("a new stream got %.300q", got)
		}
	})
}
