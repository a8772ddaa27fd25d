// Package files keeps the bytes of attachments in the store, in chunks, so that no file is ever held whole.
//
// A file is saved before the record that names it. Until that record is written the file is listed as an
// upload, and a sweep deletes the uploads that a crash has left. From then on it is deleted with its owner.
package files

import (
	"bufio"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

// chunkBytes is the size of one write. It is small enough that an answer does not wait long behind one.
const chunkBytes = 256 << 10

// Store saves, reads and deletes files.
type Store struct {
	// PrepareImage returns a person's picture, which is in Data, as a model should receive it.
	// With an error, or when PrepareImage is nil, the picture goes on unchanged as a file.
	PrepareImage func(bridge.Attachment) (bridge.Attachment, error)
	// Owners has one function for each kind of record that has files. Set it before Run.
	Owners []Exists

	store bridge.Store
	log   *run.Logger
}

// Exists reports whether the record that an owner's name stands for is stored.
type Exists func(ctx context.Context, owner string) (bool, error)

// New returns the files of a store.
func New(store bridge.Store, log *run.Logger) *Store { return &Store{store: store, log: log} }

// SaveFile stores a file that a person has sent. A picture becomes an image that a model can read.
// Put the result in an answer, or give it to DiscardFiles.
//
// It stops reading at the limit. It then returns ErrFileTooLarge, and a result that has only a Name and a Size.
// A file with no bytes gets ErrFileEmpty in the same way. Any other error is the store's, or content's own.
func (s *Store) SaveFile(ctx context.Context, name string, content io.Reader) (bridge.Attachment, error) {
	a, content, err := describe(name, content)
	if err != nil {
		return a, err
	}
	if a.Image = false; s.PrepareImage != nil && mayBePicture(a.Type) {
		var data []byte
		if data, err = io.ReadAll(io.LimitReader(content, bridge.MaxImageBytes+1)); err != nil {
			return a, err
		}
		content = io.MultiReader(bytes.NewReader(data), content)
		if len(data) <= bridge.MaxImageBytes {
			if image, err := s.PrepareImage(bridge.Attachment{Name: a.Name, Data: data}); err == nil {
				a.ID, a.Name, a.Type, a.Image, content = bridge.NewID("image"), image.Name, image.Type, true, bytes.NewReader(image.Data)
			}
		}
	}
	return s.write(ctx, a, content)
}

// SaveOriginal is SaveFile for a file from an agent, which is never changed.
func (s *Store) SaveOriginal(ctx context.Context, name string, content io.Reader) (bridge.Attachment, error) {
	a, content, err := describe(name, content)
	if err != nil {
		return a, err
	}
	return s.write(ctx, a, content)
}

// describe tells what a file is from its start. It returns a reader of the whole.
func describe(name string, content io.Reader) (bridge.Attachment, io.Reader, error) {
	buffered := bufio.NewReader(content)
	head, err := buffered.Peek(sniffBytes)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	a := bridge.Attachment{ID: bridge.NewID("file"), Name: bridge.FileName(name), Type: mediaType(head)}
	a.Image = bridge.IsImageType(a.Type)
	return a, buffered, err
}

// write stores content as the bytes of a, and returns a with its Size, SHA256 and Location. It fails as SaveFile does.
func (s *Store) write(ctx context.Context, a bridge.Attachment, content io.Reader) (_ bridge.Attachment, err error) {
	a.Location, a.Size, a.Open, a.Data = bridge.NewID(locationPrefix), 0, nil, nil
	digest := sha256.New()
	content = io.TeeReader(content, digest)
	var chunk bytes.Buffer
	for n := 0; ; n++ {
		chunk.Reset()
		if _, err = chunk.ReadFrom(io.LimitReader(content, chunkBytes)); err != nil || n > 0 && chunk.Len() == 0 {
			break
		}
		a.Size += chunk.Len()
		if err = a.Check(0); err == nil && n%renewEvery == 0 {
			err = s.listUpload(ctx, a.Location, "")
		}
		if err == nil {
			err = s.store.Save(ctx, a.Location, chunkName(a, n), chunk.Bytes())
		}
		if err != nil {
			break
		}
	}
	if err != nil {
		s.DiscardFiles(ctx, a)
		return bridge.Attachment{Name: a.Name, Size: a.Size}, err
	}
	a.SHA256 = hex.EncodeToString(digest.Sum(nil))
	return a, nil
}

// chunkName names a file's nth document. An image from format 1 is a file of one chunk.
func chunkName(a bridge.Attachment, n int) string {
	if n == 0 {
		return a.ID
	}
	return a.ID + "." + strconv.Itoa(n)
}

// OpenFile streams a stored file. Once retention has deleted it, reading gives ErrNotFound.
func (s *Store) OpenFile(ctx context.Context, a bridge.Attachment) io.Reader {
	return &reader{left: a.Size, load: func(n int) ([]byte, error) {
		chunk, err := s.store.Load(ctx, a.Location, chunkName(a, n))
		if err == nil && len(chunk) == 0 {
			err = fmt.Errorf("the file %s is no longer stored: %w", a.Name, bridge.ErrNotFound)
		}
		return chunk, err
	}}
}

type reader struct {
	load func(n int) ([]byte, error)
	// chunk is the unread part of the one before next, and left counts the bytes that follow it.
	chunk      []byte
	next, left int
}

func (r *reader) Read(p []byte) (n int, err error) {
	if len(r.chunk) == 0 {
		if r.left <= 0 {
			return 0, io.EOF
		}
		if r.chunk, err = r.load(r.next); err != nil {
			return 0, err
		}
		r.next, r.left = r.next+1, r.left-len(r.chunk)
	}
	n = copy(p, r.chunk)
	r.chunk = r.chunk[n:]
	return n, nil
}

// ForResult parts an answer's files as a result lists them, and loads the Data of images and of short text.
// It leaves out any of those that retention has deleted since the answer was read.
func (s *Store) ForResult(ctx context.Context, all []bridge.Attachment) (images, files []bridge.Attachment, err error) {
	var kept []bridge.Attachment
	for _, a := range all {
		if a.Image || a.IsShortText() {
			if a.Data, err = io.ReadAll(s.OpenFile(ctx, a)); errors.Is(err, bridge.ErrNotFound) {
				continue
			} else if err != nil {
				return nil, nil, err
			}
		}
		kept = append(kept, a)
	}
	images, files = bridge.SplitImages(kept)
	return images, files, nil
}
