package remote

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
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

// saveFiles sets the Path of each file. For one that cannot be saved, it returns what to tell the person.
// The agent then gets its URL, since their words must still reach it. Only a server that has gone is an error.
func (b *Backend) saveFiles(ctx context.Context, from bridge.Asker, files []bridge.Attachment, open download) (unsaved []string, _ error) {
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
			return nil, cmp.Or(ctx.Err(), err)
		} else if err != nil {
			unsaved = append(unsaved, fmt.Sprintf("Your file %s could not be saved for the agent: %v.", a.Name, err))
		}
	}
	return unsaved, nil
}

// tellUnsaved takes no waitID for the files of a message.
func (b *Backend) tellUnsaved(ctx context.Context, from bridge.Asker, waitID string, unsaved []string) {
	if len(unsaved) > 0 {
		b.TellUndelivered(ctx, from, waitID, strings.Join(unsaved, "\n\n"))
	}
}

// withFiles saves an answer's files, and collects it if all of them are there.
// If the server goes meanwhile, the answer is left for the next call.
func (b *Backend) withFiles(ctx context.Context, call bridge.Call, r bridge.Result) (bridge.Result, error) {
	b.mu.Lock()
	from := b.asker
	b.mu.Unlock()
	all := slices.Concat(r.Images, r.Files)
	unsaved, err := b.saveFiles(ctx, from, all, func(c *client.Client, a bridge.Attachment) (io.ReadCloser, error) {
		return c.OpenFile(ctx, r.WaitID, a.ID)
	})
	r.Images, r.Files = all[:len(r.Images):len(r.Images)], all[len(r.Images):]

	if call.Files, call.Continued = "", true; len(unsaved) > 0 {
		call.Files = bridge.FilesUnsaved
	}
	if err == nil {
		err = b.retry(ctx, func(c *client.Client) error {
			_, err := c.Result(ctx, r.WaitID, pollOf(call, 0))
			return err
		})
	}
	if err != nil {
		_ = b.Abandon(context.WithoutCancel(ctx), call) // The answer can still be read by its id.
		return bridge.Result{}, err
	}
	// A call that nobody listens to leaves this to the one that follows it.
	if call.Listening(time.Now()) {
		b.tellUnsaved(ctx, from, r.WaitID, unsaved)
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
		unsaved, err := b.saveFiles(ctx, from, m.Attachments, open)
		if err != nil {
			return err
		}
		b.tellUnsaved(ctx, from, "", unsaved)
	}
	return nil
}
