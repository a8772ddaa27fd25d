package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// File is something that a person has attached to a message.
type File struct {
	// ID is whatever its service needs to fetch it.
	ID string `json:"id"`
	// Name is empty for a photo.
	Name string `json:"name,omitempty"`
	// Size is what the service declares, which may be wrong or zero.
	Size int `json:"size,omitempty"`
	// Voice is set for speech that was recorded in the app.
	Voice bool `json:"voice,omitempty"`
}

// download stores a draft's files, and returns a phrase for the person about each that cannot be passed on.
// An error is the store's, and then none is kept.
func (c *Conversation) download(ctx context.Context, r Route, d draft) (files []bridge.Attachment, problems []string, err error) {
	// Nothing is fetched for a draft that has nowhere to go yet, or any more.
	if w, err := c.in.Get(ctx, d.WaitID); d.AgentID == "" && (d.WaitID == "" || err == nil && !w.Open() && w.Agent.ID == "") {
		return nil, nil, nil
	}
	for i, f := range d.files() {
		f.Name = bridge.FileName(cmp.Or(f.Name, fmt.Sprintf("photo-%d.jpg", i+1)))
		var file bridge.Attachment
		problem := r.Say("left_out.too_many_files", bridge.MaxAttachments)
		if len(files) < bridge.MaxAttachments {
			file, problem, err = c.fetch(ctx, r, f)
		}
		switch {
		case err != nil:
			c.in.DiscardFiles(ctx, files...)
			return nil, nil, err
		case problem != "":
			problems = append(problems, f.Name+": "+problem)
		default:
			files = append(files, file)
		}
	}
	return files, problems, nil
}

// fetch streams one file from its service into the store.
func (c *Conversation) fetch(ctx context.Context, r Route, f File) (file bridge.Attachment, problem string, err error) {
	tooLarge := channels.TooLarge(r.Language, bridge.MaxFileBytes)
	if f.Size > bridge.MaxFileBytes {
		return file, tooLarge, nil
	}
	problem = r.Download(ctx, f, func(content io.Reader) error {
		source := &watchedReader{Reader: content}
		file, err = c.in.SaveFile(ctx, f.Name, source)
		return source.err
	})
	switch {
	case problem != "":
		return file, problem, nil
	case errors.Is(err, bridge.ErrFileTooLarge):
		return file, tooLarge, nil
	case errors.Is(err, bridge.ErrFileEmpty):
		return file, r.Say("left_out.empty_file"), nil
	}
	return file, "", err
}

// watchedReader remembers a failure to read, which tells a broken download from a store that is down.
type watchedReader struct {
	io.Reader
	err error
}

func (r *watchedReader) Read(p []byte) (n int, err error) {
	if n, err = r.Reader.Read(p); err != nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return n, err
}
