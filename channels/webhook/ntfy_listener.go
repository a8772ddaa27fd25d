package webhook

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// ntfySilence ends a subscription that has missed three of ntfy's keep-alives, which are 45 s apart.
	ntfySilence = 150 * time.Second
	// resubscribePause keeps to the rate at which ntfy allows requests, should it keep ending the stream.
	resubscribePause = 5 * time.Second
	// cacheDelay lets a tap reach the cache. ntfy hands a message to its subscribers first, and caches it after.
	cacheDelay = time.Second
	// maxStreamLine is far more than ntfy's longest message, with every character escaped.
	maxStreamLine = 1 << 20
)

// tapShape spares the store a read for whatever else is published to the topic.
var tapShape = channels.Pattern(`^[\w-]+\.[\w-]*\.\d+\.[\w-]{22}$`)

// ntfyListener takes the taps that buttons publish to a reply topic.
//
// It keeps no position. Each connection reads all that ntfy has cached, which brings in the taps
// that were made while askbridge was down. Those that it has seen before find their waits closed.
type ntfyListener struct {
	*channel
	// topic is at the channel's own server, so that its credentials go nowhere else.
	topic url.URL
}

// Name implements [bridge.Listener].
func (l *ntfyListener) Name() string { return "ntfy:" + channels.Digest(l.topic.Host+l.topic.Path) }

// Listen implements [bridge.Listener].
func (l *ntfyListener) Listen(ctx context.Context, in bridge.Inbox) error {
	for {
		if err := l.follow(ctx, in); err != nil || !channels.Sleep(ctx, resubscribePause) {
			return err
		}
	}
}

// follow handles the topic's cached messages, and then those that follow until the stream ends.
// It subscribes before it reads the cache, or a tap between the two would be missed.
func (l *ntfyListener) follow(ctx context.Context, in bridge.Inbox) error {
	connection, disconnect := context.WithCancel(ctx)
	defer disconnect()
	watchdog := time.AfterFunc(2*requestTimeout, disconnect)
	defer watchdog.Stop()
	stream, err := l.subscribe(connection, false)
	if err != nil {
		return err
	}
	defer stream.Body.Close()

	channels.Sleep(connection, cacheDelay)
	cache, err := l.subscribe(connection, true)
	if err != nil {
		return err
	}
	defer cache.Body.Close()

	for _, response := range []*http.Response{cache, stream} {
		lines := bufio.NewScanner(response.Body)
		for lines.Buffer(nil, maxStreamLine); lines.Scan(); {
			watchdog.Reset(ntfySilence)
			if err := l.handle(ctx, in, lines.Bytes()); err != nil {
				return err
			}
		}
		if response == cache {
			if err := lines.Err(); err != nil {
				return fmt.Errorf("ntfy: the reply topic was cut short: %w", l.secrets.Scrub(err))
			}
			in.Report(ctx, nil)
		}
	}
	return nil
}

// subscribe asks for the messages to come or, with poll, for those in the cache.
func (l *ntfyListener) subscribe(ctx context.Context, poll bool) (*http.Response, error) {
	address, query := l.topic.JoinPath("json"), l.topic.Query()
	if poll {
		query.Set("since", "all")
		query.Set("poll", "1")
	}
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, l.secrets.Scrub(err)
	}
	request.Header = l.header.Clone()
	response, err := l.client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("ntfy: cannot subscribe to the reply topic, so buttons do not work; check url, the network and any proxy: %w", l.secrets.Scrub(err))
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	_ = response.Body.Close() // The status says all that is needed.
	if response.StatusCode == http.StatusUnauthorized || response.StatusCode == http.StatusForbidden {
		return nil, errors.New("ntfy: may not read the reply topic, so buttons do not work; on the ntfy server, let this account read " +
			"TOPIC-reply and everyone write to it")
	}
	return nil, fmt.Errorf("ntfy: the reply topic cannot be read (HTTP %d), so buttons do not work; trying again", response.StatusCode)
}

// handle takes one line of the stream. It fails only if the store does, and the tap is then read again.
func (l *ntfyListener) handle(ctx context.Context, in bridge.Inbox, line []byte) error {
	var m struct {
		ID, Event, Message string
		Time               int64
	}
	if err := json.Unmarshal(line, &m); err != nil {
		return errors.New("ntfy: the reply topic's stream is not ntfy's; check url")
	}
	if m.Event != "message" || !tapShape().MatchString(m.Message) {
		return nil
	}
	id, _, _ := strings.Cut(m.Message, ".")
	w, err := in.Get(ctx, id)
	if choice, channel, ok := w.ChoiceOf(m.Message); ok && w.Open() {
		answer := bridge.Answer{Selected: []string{choice}, Source: "ntfy:" + m.ID, SentAt: time.Unix(m.Time, 0)}
		_, _, err = in.Answer(ctx, id, answer, bridge.Actor{By: "ntfy button", Via: channel})
	}
	// Any other refusal is final. The wait's own message says how it ended.
	if errors.Is(err, bridge.ErrUnavailable) {
		return err
	}
	return nil
}
