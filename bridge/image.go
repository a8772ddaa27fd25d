package bridge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
)

// Limits on the images of one answer.
const (
	MaxImages     = 10
	MaxImageBytes = 20 << 20
)

// Image is a picture in an answer. Its bytes are stored apart from the wait, so
// Data is set only on the way in and by [Service.Image].
type Image struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	Type string `json:"type"`
	Size int    `json:"size"`
	Data []byte `json:"-"`
}

// Images yields each image that the wait names, in its answer or in a vote.
func (w Wait) Images() iter.Seq[*Image] {
	return func(yield func(*Image) bool) {
		lists := [][]Image{w.Answer.Images}
		for _, vote := range w.Quorum.Votes {
			lists = append(lists, vote.Answer.Images)
		}
		for _, images := range lists {
			for i := range images {
				if !yield(&images[i]) {
					return
				}
			}
		}
	}
}

// imageKind groups a wait's images, so that all go with it, even any that a crash left behind.
func imageKind(waitID string) string { return "images:" + waitID }

// Image returns one of an answer's images with its bytes.
func (s *Service) Image(ctx context.Context, w Wait, id string) (Image, error) {
	i := slices.IndexFunc(w.Answer.Images, func(image Image) bool { return image.ID == id })
	if i < 0 {
		return Image{}, ErrNotFound
	}
	image := w.Answer.Images[i]
	data, err := s.store.Load(ctx, imageKind(w.ID), id)
	if err == nil && data == nil {
		err = ErrNotFound
	}
	image.Data = data
	return image, err
}

// saveImages stores the uploads that can be used, ahead of the answer that names them.
func (s *Service) saveImages(ctx context.Context, id string, uploads []Image) (saved []Image, refused []error, err error) {
	if len(uploads) == 0 {
		return nil, nil, nil
	}
	if w, err := s.Get(ctx, id); err != nil || !w.Open() {
		return nil, nil, err
	}
	for i, upload := range uploads {
		upload.Name = Head(upload.Name, MaxLabel)
		image, err := s.prepare(upload, len(saved))
		if err != nil {
			refused = append(refused, fmt.Errorf("%s: %w", cmp.Or(upload.Name, fmt.Sprintf("image %d", i+1)), err))
			continue
		}
		image.ID, image.Size = NewID("image"), len(image.Data)
		if err := s.store.Save(ctx, imageKind(id), image.ID, image.Data); err != nil {
			return nil, refused, err
		}
		image.Data = nil
		saved = append(saved, image)
	}
	return saved, refused, nil
}

func (s *Service) prepare(upload Image, accepted int) (Image, error) {
	switch {
	case s.prepareImage == nil:
		return Image{}, errors.New("this server takes no images")
	case accepted == MaxImages:
		return Image{}, fmt.Errorf("an answer takes at most %d images", MaxImages)
	case len(upload.Data) > MaxImageBytes:
		return Image{}, fmt.Errorf("it is over %d MiB; send a smaller one", MaxImageBytes>>20)
	}
	return s.prepareImage(upload)
}

// withImages loads the images of a wait that has just been read, and passes over any that retention has deleted since.
func (s *Service) withImages(ctx context.Context, w Wait) (_ Wait, err error) {
	// Others may hold the same wait.
	w.Answer.Images, w.Quorum.Votes = slices.Clone(w.Answer.Images), slices.Clone(w.Quorum.Votes)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.Clone(vote.Answer.Images)
	}
	for image := range w.Images() {
		if image.Data, err = s.store.Load(ctx, imageKind(w.ID), image.ID); err != nil {
			return Wait{}, err
		}
	}
	lost := func(image Image) bool { return image.Data == nil }
	w.Answer.Images = slices.DeleteFunc(w.Answer.Images, lost)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.DeleteFunc(vote.Answer.Images, lost)
	}
	return w, nil
}
