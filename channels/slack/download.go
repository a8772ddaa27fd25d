package slack

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/chat"
)

// downloadTimeout bounds the fetching of one file.
const downloadTimeout = 5 * time.Minute

func (f file) name() string { return bridge.FileName(cmp.Or(f.Name, f.ID)) }

// Download implements [chat.Adapter].
func (c *channel) Download(ctx context.Context, f chat.File, read func(io.Reader) error) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	var fetching sync.WaitGroup
	defer fetching.Wait()
	defer cancel()
	pipe, into := io.Pipe()
	defer pipe.Close()
	// Unlike channels.Send, slack-go sends the token to no host but Slack's.
	fetching.Go(func() { into.CloseWithError(c.files.GetFileContext(ctx, f.ID, into)) })

	// A refusal comes before the first byte, and read is then not called.
	content := bufio.NewReader(pipe)
	_, err := content.Peek(1)
	if err == nil || errors.Is(err, io.EOF) {
		err = read(content)
	}
	switch status, _ := errors.AsType[slack.StatusCodeError](err); {
	case err == nil:
		return ""
	case status.Code == http.StatusFound || status.Code == http.StatusForbidden:
		// A token that may not read the file is sent to the sign-in page.
		return c.Language.Say("left_out.no_files_scope")
	}
	return c.Language.Say("left_out.slack_download_failed", c.secrets.Scrub(err))
}

const maxRedirects = 5

// following returns a copy of client that follows a download's redirects, such as from
// files.slack.com to files-origin.slack.com. The token goes only to Slack, or to the host of api.
func following(client http.Client, api *url.URL) *http.Client {
	client.CheckRedirect = func(next *http.Request, via []*http.Request) error {
		to, first := next.URL, via[0]
		// A token that may not read the file is sent to the sign-in page, which would lead back here.
		signIn := to.Query().Has("redir")
		if signIn || len(via) > maxRedirects || to.Scheme != first.URL.Scheme {
			return http.ErrUseLastResponse
		}
		// net/http's own rule would drop the token between Slack's hosts, and keep it across ports.
		next.Header.Del("Authorization")
		next.Header.Del("Referer")
		if to.Host == api.Host || to.Scheme == "https" && strings.HasSuffix(to.Host, ".slack.com") {
			next.Header.Set("Authorization", first.Header.Get("Authorization"))
		}
		return nil
	}
	return &client
}
