package slack

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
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

// fetch returns a file's bytes, or says why not. Whether they are an image is for the service to judge.
func (c *channel) fetch(ctx context.Context, url string) (data []byte, problem string) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()

	// Unlike channels.Send, slack-go sends the token to no host but Slack's.
	var body cappedBuffer
	err := c.files.GetFileContext(ctx, url, &body)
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
