package slack

import (
	"context"
	"errors"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/chat"
)

// followUp sends the next thing that follows v's card, and notes that in p.
func (c *channel) followUp(ctx context.Context, v bridge.View, p *shown) error {
	layout := c.layout(v.Question, p.Form)
	var pages []card.Text
	if p.partial {
		pages = layout.Card(v).Pages
	}
	err := chat.FollowUp(ctx, followUps{c, p.head()}, layout, v, pages, &p.Sent)
	// The receipt takes a yes from the last page on, so Allow works as soon as it shows.
	p.partial = p.partial && (len(pages) == 0 || len(p.Sent.Unsent(pages)) > 0)
	return err
}

// followUps posts in a card's thread, where any reply answers the card.
type followUps struct {
	*channel
	thread address
}

func (f followUps) SendPage(ctx context.Context, page card.Text) error {
	if err := f.posts.Take(); err != nil {
		return err
	}
	message := rendered{text: channels.Shorten(page.Plain(), maxLabel), blocks: []slack.Block{richText("page", page)}}
	_, err := f.write(ctx, shown{At: address{Channel: f.thread.Channel}, Under: f.thread.TS}, message, true)
	return f.explain(err)
}

// SendFile uploads a file, which Slack shows in place if it is a picture. Only the last of the three steps posts anything.
func (f followUps) SendFile(ctx context.Context, v bridge.View, a bridge.Attachment) error {
	if err := f.posts.Take(); err != nil {
		return err
	}
	content, size, err := v.OpenFile(ctx, a.ID)
	if err != nil {
		return err
	}
	upload, err := f.api.GetUploadURLExternalContext(ctx, slack.GetUploadURLExternalParameters{FileName: a.Name, FileSize: size})
	if err == nil {
		err = f.api.UploadToURL(ctx, slack.UploadToURLParameters{UploadURL: upload.UploadURL, Filename: a.Name, Reader: content})
	}
	if code(err) == "missing_scope" {
		return &bridge.PermanentError{Err: errors.New(f.Language.Say("slack.no_upload_scope"))}
	} else if err != nil {
		return f.explain(err)
	}
	_, err = f.api.CompleteUploadExternalContext(ctx, slack.CompleteUploadExternalParameters{
		Files: []slack.FileSummary{{ID: upload.FileID, Title: a.Name}}, Channel: f.thread.Channel, ThreadTimestamp: f.thread.TS,
	})
	if _, limited := rateLimit(err); err != nil && code(err) == "" && !limited {
		return chat.ErrUnconfirmed
	}
	return f.explain(err)
}
