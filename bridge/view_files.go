package bridge

import (
	"context"
	"io"
	"slices"

	"github.com/askbridge/askbridge/bridge/mask"
)

// OpenFile streams one of the files in v.Question.Attachments, and says how many bytes that will be.
// Text is masked like the rest of the view, so size may differ from the attachment's own.
// Any file that the view does not show gets ErrNotFound.
func (v View) OpenFile(ctx context.Context, id string) (content io.Reader, size int, err error) {
	i := slices.IndexFunc(v.Question.Attachments, func(a Attachment) bool { return a.ID == id })
	if i < 0 || v.Opener == nil {
		return nil, 0, ErrNotFound
	}
	a := v.Question.Attachments[i]
	if !v.Masked || !a.IsText() {
		return v.Opener.OpenFile(ctx, a), a.Size, nil
	}
	// Services ask for the length first, and only masking the whole can tell it.
	n, err := io.Copy(io.Discard, mask.NewReader(v.Opener.OpenFile(ctx, a)))
	return mask.NewReader(v.Opener.OpenFile(ctx, a)), int(n), err
}

// shownFiles copies what a channel may know of some files.
func shownFiles(files []Attachment) (shown []Attachment) {
	for _, a := range files {
		shown = append(shown, Attachment{ID: a.ID, Name: a.Name, Type: a.Type, Size: a.Size, Image: a.Image, Location: a.Location})
	}
	return shown
}
