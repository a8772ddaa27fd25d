package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/received"
	"github.com/askbridge/askbridge/web/client"
)

// download opens a stored file through a client.
type download func(c *client.Client, a bridge.Attachment) (io.ReadCloser, error)

// workIn remembers where the agent works, which for a hook need not be where this process runs.
func (b *Backend) workIn(from bridge.Asker) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.asker = from
}

// saveFiles sets the Path of each file. If one cannot be saved, the person is told and the agent gets its URL,
// since their words must still reach it. Only a server that has gone is an error.
func (b *Backend) saveFiles(ctx context.Context, from bridge.Asker, files []bridge.Attachment, open download) error {
	here, _ := os.Getwd()
	for i, a := range files {
		err := b.retry(ctx, func(c *client.Client) (err error) {
			content := io.NopCloser(bytes.NewReader(a.Data))
			if a.Data == nil {
				if content, err = open(c, a); err != nil {
					return err
				}
			}
			defer content.Close()
			files[i].Path, err = received.Save(cmp.Or(from.Dir, here), a, content)
			return err
		})
		if ctx.Err() != nil || errors.Is(err, bridge.ErrUnavailable) {
			return cmp.Or(ctx.Err(), err)
		} else if err != nil {
			// This is the last thing that can be done for the file.
			_, _ = b.Notify(ctx, from, "Not delivered", fmt.Sprintf("Your file %s could not be saved for the agent: %v.", a.Name, err))
		}
	}
	return nil
}

// withFiles saves an answer's files. If the server goes meanwhile, the answer is left for the next call.
func (b *Backend) withFiles(ctx context.Context, call bridge.Call, r bridge.Result) (bridge.Result, error) {
	b.mu.Lock()
	from := b.asker
	b.mu.Unlock()
	for _, files := range [][]bridge.Attachment{r.Images, r.Files} {
		err := b.saveFiles(ctx, from, files, func(c *client.Client, a bridge.Attachment) (io.ReadCloser, error) {
			return c.OpenFile(ctx, r.WaitID, a.ID)
		})
		if err != nil {
			_ = b.Abandon(context.WithoutCancel(ctx), call) // The answer can still be read by its id.
			return bridge.Result{}, err
		}
	}
	return r, nil
}

// messageFilesTimeout bounds the download of the files that one take brings.
const messageFilesTimeout = 2 * time.Minute

// saveMessageFiles outlasts ctx. A take is given only seconds, and a large file would be queued again for ever.
func (b *Backend) saveMessageFiles(ctx context.Context, from bridge.Asker, messages []bridge.Message) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), messageFilesTimeout)
	defer cancel()
	defer context.AfterFunc(b.lifetime, cancel)()
	for _, m := range messages {
		open := func(c *client.Client, a bridge.Attachment) (io.ReadCloser, error) {
			return c.OpenMessageFile(ctx, m.AgentID, m.ID, a.ID)
		}
		if err := b.saveFiles(ctx, from, m.Attachments, open); err != nil {
			return err
		}
	}
	return nil
}
