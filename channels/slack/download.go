package slack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/chat"
)

// downloadTimeout bounds the fetching of one file.
const downloadTimeout = 2 * time.Minute

func (f file) name() string { return channels.Shorten(cmp.Or(f.Name, f.ID), bridge.MaxLabel) }

// unusable says why a file is not worth fetching, or returns "".
func (c *channel) unusable(f file) (problem string) {
	switch {
	case f.External:
		return c.Language.Say("left_out.outside_slack")
	case !channels.MaybeImage(f.Type):
		return c.Language.Say("left_out.not_an_image")
	case f.Size > bridge.MaxImageBytes:
		return channels.TooLarge(c.Language)
	}
	return ""
}

// Download returns a file's bytes, or says why not. Whether they are an image is for the service to judge.
func (c *channel) Download(ctx context.Context, f chat.File) (data []byte, problem string) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()

	// Unlike channels.Send, slack-go sends the token to no host but Slack's.
	var body cappedBuffer
	err := c.files.GetFileContext(ctx, f.ID, &body)
	switch status, _ := errors.AsType[slack.StatusCodeError](err); {
	case err == nil:
		return body, ""
	case errors.Is(err, channels.ErrTooLarge):
		return nil, channels.TooLarge(c.Language)
	case status.Code == http.StatusFound || status.Code == http.StatusForbidden:
		// A token that may not read the file is sent to the sign-in page.
		return nil, c.Language.Say("left_out.no_files_scope")
	}
	return nil, c.Language.Say("left_out.slack_download_failed", c.secrets.Scrub(err))
}

// cappedBuffer holds up to one image's worth of bytes, whatever size the file declared.
type cappedBuffer []byte

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(*b)+len(p) > bridge.MaxImageBytes {
		return 0, channels.ErrTooLarge
	}
	*b = append(*b, p...)
	return len(p), nil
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
