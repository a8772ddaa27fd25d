// Package limits tests, on the built binary, that each limit of docs/limits.md refuses
// by name without doing the work, and that a caller who meets one harms no other.
package limits

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestMain(m *testing.M) { harness.Main(m) }

const key = "the-key-of-the-operator"

// server has a key, a public address, and a webhook that tells the test each reply link.
type server struct {
	*harness.Home
	process *harness.Process
	hook    *webhooktest.Receiver
}

func start(t *testing.T, tables ...string) *server {
	t.Parallel()
	s := &server{Home: harness.NewHome(t), hook: webhooktest.Start(t, "standard", webhooktest.Secret)}
	s.Key = key
	s.Configure("api_key = '"+key+"'", "public_url = 'http://ask.example.com'", strings.Join(tables, "\n"),
		fmt.Sprintf("[channels.ops]\ntype = 'webhook'\nurl = '%s'\nsecret = '%s'", s.hook.URL, webhooktest.Secret))
	s.process = s.Serve()
	return s
}

// link returns the path of a wait's reply link.
func (s *server) link(w client.Wait) string {
	created := s.hook.Wait(func(m webhooktest.Request) bool { return m.Data["id"] == w.ID && m.Data["replyUrl"] != nil })
	link, err := url.Parse(created.Data["replyUrl"].(string))
	harness.Must(s.T, err)
	return link.Path
}

// roundTrip fails the test unless someone can ask, be answered and collect.
func (s *server) roundTrip() {
	s.T.Helper()
	w := s.Create(client.Prompt{Question: "Still there?"})
	s.Respond(w.ID, "Still here")
	harness.Contains(s.T, s.Expect(200, "GET /api/waits/"+w.ID+"/result", "").Body, `"answer":"Still here"`)
}

// connection is a request that the test writes and reads at its own pace.
type connection struct {
	*net.TCPConn
	t *testing.T
}

// send writes the head of "METHOD /path" with the key, and none of a body. headers are whole lines.
func (s *server) send(route string, headers ...string) connection {
	address := strings.TrimPrefix(s.URL, "http://")
	conn, err := net.Dial("tcp", address)
	harness.Must(s.T, err)
	s.T.Cleanup(func() { conn.Close() })
	harness.Must(s.T, conn.SetDeadline(time.Now().Add(harness.Patience)))
	headers = append(headers, "Host: "+address, "Authorization: Bearer "+key, "Content-Type: application/json")
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\n%s\r\n\r\n", route, strings.Join(headers, "\r\n"))
	harness.Must(s.T, err)
	return connection{conn.(*net.TCPConn), s.T}
}

// reply returns the status and the body, as in "413 {...}".
func (c connection) reply() string {
	c.t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(c), nil)
	harness.Must(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	harness.Must(c.t, err)
	return fmt.Sprintf("%d %s", response.StatusCode, body)
}

func length(n int) string { return fmt.Sprint("Content-Length: ", n) }

func object(args harness.Args) string {
	data, _ := json.Marshal(args)
	return string(data)
}
