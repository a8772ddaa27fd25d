package limits

import (
	"bufio"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAnswerThatAShutdownCutsShortStaysUncollected(t *testing.T) {
	t.Parallel()
	const call = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"ask_human","arguments":{"question":"Which?"}}}`
	for name, ask := range map[string]func(*server) connection{
		"REST": func(s *server) connection {
			const body = `{"context":"Which?","key":"which"}`
			reader := s.send("POST /api/waits/create-and-wait", length(len(body)))
			_, err := io.WriteString(reader, body)
			harness.Must(s.T, err)
			return reader
		},
		"MCP over SSE": func(s *server) connection {
			reader, endpoint := s.send("GET /sse", "Accept: text/event-stream"), ""
			for lines := bufio.NewScanner(reader); endpoint == "" && lines.Scan(); {
				_, endpoint, _ = strings.Cut(lines.Text(), "data: ")
			}
			s.Expect(202, "POST "+endpoint, call)
			return reader
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			reader := ask(s)
			harness.Must(t, reader.SetReadBuffer(64<<10))
			id := s.AwaitOpen(1)[0].ID
			// JSON takes six bytes for this character, which makes the reply more than sockets hold.
			s.Expect(200, "POST /api/waits/"+id+"/respond", `{"message":"a`+strings.Repeat("\u2028", 850_000)+`END"}`)
			_, err := io.CopyN(io.Discard, reader, 4<<10)
			harness.Must(t, err)

			s.process.Interrupt().Exits(0)
			if rest, _ := io.ReadAll(reader); strings.Contains(string(rest), "END") {
				if os.Getenv("CI") == "true" {
					t.Fatal("the whole reply arrived, so nothing was cut short; lower net.ipv4.tcp_wmem to its default of 4 MiB")
				}
				t.Skip("this machine's sockets hold the whole reply")
			}
			s.Serve()
			harness.Contains(t, s.Expect(200, "GET /api/events?waitId="+id, "").Body, "wait_uncollected")
		})
	}
}
