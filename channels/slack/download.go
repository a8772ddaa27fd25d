package slack

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/slack-go/slack"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// downloadTimeout bounds all of a message's files, and so how long they can hold back its text.
const downloadTimeout = 2 * time.Minute

// download fetches a message's images. Each file that it leaves out has an error for the person.
func (c *channel) download(ctx context.Context, files []file) (images []bridge.Image, unfetched []error) {
	ctx, cancel := context.WithTimeout(ctx, downloadTimeout)
	defer cancel()
	for _, f := range files {
		name := channels.Shorten(cmp.Or(f.Name, f.ID), bridge.MaxLabel)
		data, problem := c.fetch(ctx, f, len(images))
		if problem != "" {
			unfetched = append(unfetched, fmt.Errorf("%s: %s", name, problem))
			continue
		}
		images = append(images, bridge.Image{Name: name, Data: data})
	}
	return images, unfetched
}

// fetch returns a file's bytes, or says why not. Whether they are an image is for the service to judge.
func (c *channel) fetch(ctx context.Context, f file, fetched int) (data []byte, problem string) {
	say := c.language.Say
	tooLarge := c.language.TooLarge()
	switch {
	case f.External:
		return nil, say("it is stored outside Slack; upload the image itself", "文件不在 Slack 中，请直接上传图片")
	case !channels.MaybeImage(f.Type):
		return nil, say("it is not an image", "不是图片")
	case f.Size > bridge.MaxImageBytes:
		return nil, tooLarge
	case fetched == bridge.MaxImages:
		return nil, say("an answer takes at most %d images", "每个回答最多 %d 张图片", bridge.MaxImages)
	}

	// Unlike channels.Download, slack-go sends the token to no host but Slack's.
	var body cappedBuffer
	err := c.files.GetFileContext(ctx, f.URL, &body)
	switch status, _ := errors.AsType[slack.StatusCodeError](err); {
	case err == nil:
		return body, ""
	case errors.Is(err, channels.ErrTooLarge):
		return nil, tooLarge
	case status.Code == http.StatusFound || status.Code == http.StatusForbidden:
		// A token that may not read the file is sent to the sign-in page.
		return nil, say("the app may not read it; give the app the scope files:read", "应用无权读取，请为应用添加 files:read 权限")
	}
	return nil, say("the download failed (%s)", "下载失败（%s）", c.secrets.Scrub(err))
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
