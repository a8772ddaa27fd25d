package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/keys"
	"github.com/askbridge/askbridge/channels/desktop"
	"github.com/askbridge/askbridge/internal/remote"
	"github.com/askbridge/askbridge/internal/server"
	"github.com/askbridge/askbridge/internal/terminal"
	"github.com/askbridge/askbridge/web/client"
)

// rereadEvery is how many seconds the countdown runs before it asks whether the deadline has moved.
const rereadEvery = 5

// showWaiting says where to answer and how long is left, until stop is called.
func showWaiting(ctx context.Context, out io.Writer, backend *remote.Backend, ticket bridge.Ticket, q bridge.Question) (stop func()) {
	c, err := backend.Connect(ctx)
	if err != nil {
		return func() {} // The wait is stored, and the call will find the server again.
	}
	showPlaces(ctx, out, c, ticket, q)
	if !terminal.Is(out) {
		fmt.Fprintln(out, timeLeft(ticket.Deadline))
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var wg sync.WaitGroup
	wg.Go(func() { countDown(ctx, out, c, ticket) })
	return func() {
		cancel()
		wg.Wait()
	}
}

func showPlaces(ctx context.Context, out io.Writer, c *client.Client, ticket bridge.Ticket, q bridge.Question) {
	// Without these the links below are still right, so a failure only shortens the list.
	about, _ := c.Server(ctx)
	channels, _ := c.Channels(ctx)
	page := "/?wait=" + ticket.WaitID
	place := func(name, where string) { fmt.Fprintf(out, "  %-9s %s\n", name, terminal.Text(where)) }

	if ticket.Attached {
		fmt.Fprintln(out, "This was asked before. Answer in any of these:")
	} else {
		fmt.Fprintln(out, "Asked. Answer in any of these:")
	}
	channels = slices.DeleteFunc(channels, func(c client.Channel) bool { return server.Kinds().Find(c.Type).DisplayOnly })
	alone := len(channels) == 0
	// The shared keys are shown colleagues' channels too, which do not get this question.
	var goesTo struct{ Channels []string }
	if !alone && c.Do(ctx, http.MethodGet, "/api/waits/"+ticket.WaitID, nil, &goesTo) == nil {
		channels = slices.DeleteFunc(channels, func(c client.Channel) bool { return !slices.Contains(goesTo.Channels, c.Name) })
	}
	for _, channel := range channels {
		if channel.Healthy {
			place(channel.Type, channel.Name)
		}
	}
	place("console", cmp.Or(about.PublicURL, c.URL)+page)
	if tunnel := sshTunnel(c.URL); tunnel != "" && about.PublicURL == "" {
		place("", "from your own machine, first run: "+tunnel)
	}
	example := "TEXT"
	if choices := q.Choices(); len(choices) > 0 && !strings.ContainsAny(choices[0], "'\n") {
		example = "'" + choices[0] + "'"
	}
	if len(q.Steps) > 1 {
		example = strings.TrimSpace(strings.Repeat("TEXT ", len(q.Steps)))
	}
	if !strings.HasPrefix(c.Key, keys.Prefix) { // A joined machine's key cannot answer.
		place("terminal", "askbridge answer "+ticket.WaitID+" "+example)
	}
	for _, channel := range channels {
		if channel.State == client.ChannelFailing {
			fmt.Fprintf(out, "Not in %s, which is failing: %s\n", terminal.Text(channel.Name), terminal.Text(channel.LastError))
		} else if !channel.Healthy {
			fmt.Fprintf(out, "Also trying %s (%s), which has not been seen to work yet.\n", terminal.Text(channel.Name), channel.Type)
		}
	}

	if alone && desktop.Available() {
		openBrowser(c.URL + page)
	}
}

// openBrowser tries to show a page whose link has been printed too. opened is closed when the opener exits, which may be with the browser.
func openBrowser(url string) (opened <-chan struct{}) {
	// A browser that had our streams would keep a pipeline waiting for it.
	browser.Stdout, browser.Stderr = nil, nil
	done := make(chan struct{})
	go func() {
		defer close(done)
		_ = browser.OpenURL(url)
	}()
	return done
}

// sshTunnel returns the command that brings a loopback address to the machine that the user came from.
func sshTunnel(serverURL string) string {
	// SSH_CONNECTION is the client's address and port, then this machine's.
	connection := strings.Fields(os.Getenv("SSH_CONNECTION"))
	server, err := url.Parse(serverURL)
	if len(connection) != 4 || err != nil || server.Hostname() != "localhost" && !net.ParseIP(server.Hostname()).IsLoopback() {
		return ""
	}
	command := "ssh -L " + server.Port() + ":" + server.Host + " "
	if connection[3] != "22" {
		command += "-p " + connection[3] + " "
	}
	if user := os.Getenv("USER"); user != "" {
		command += user + "@"
	}
	return command + connection[2]
}

func timeLeft(deadline time.Time) string {
	if deadline.IsZero() {
		return "No deadline. Ctrl-C cancels."
	}
	return terminal.Duration(time.Until(deadline)) + " left. Ctrl-C cancels."
}

func countDown(ctx context.Context, out io.Writer, c *client.Client, ticket bridge.Ticket) {
	// The cursor rests at the start of the line, so that any other message overwrites it.
	const clearLine = "\r\x1b[K"
	defer fmt.Fprint(out, clearLine)
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for n := 1; ; n++ {
		fmt.Fprint(out, clearLine+timeLeft(ticket.Deadline)+"\r")
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		var reply struct{ Wait client.Wait }
		if n%rereadEvery == 0 && c.Do(ctx, http.MethodGet, "/api/waits/"+ticket.WaitID, nil, &reply) == nil {
			ticket.Deadline = client.Time(reply.Wait.ExpiresAt)
		}
	}
}
