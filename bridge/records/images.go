package records

import (
	"context"
	"slices"

	"github.com/askbridge/askbridge/bridge"
)

// ImageKind groups a wait's images, so that all go with it, even any that a crash left behind.
func ImageKind(waitID string) string { return "images:" + waitID }

// Image returns one of an answer's images with its bytes.
func (s *Store) Image(ctx context.Context, w bridge.Wait, id string) (bridge.Image, error) {
	i := slices.IndexFunc(w.Answer.Images, func(image bridge.Image) bool { return image.ID == id })
	if i < 0 {
		return bridge.Image{}, bridge.ErrNotFound
	}
	image := w.Answer.Images[i]
	data, err := s.Load(ctx, ImageKind(w.ID), id)
	if err == nil && data == nil {
		err = bridge.ErrNotFound
	}
	image.Data = data
	return image, err
}

// WithImages loads the images of a wait that has just been read, and passes over any that retention has deleted since.
func (s *Store) WithImages(ctx context.Context, w bridge.Wait) (_ bridge.Wait, err error) {
	// Others may hold the same wait.
	w.Answer.Images, w.Quorum.Votes = slices.Clone(w.Answer.Images), slices.Clone(w.Quorum.Votes)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.Clone(vote.Answer.Images)
	}
	for image := range w.Images() {
		if image.Data, err = s.Load(ctx, ImageKind(w.ID), image.ID); err != nil {
			return bridge.Wait{}, err
		}
	}
	lost := func(image bridge.Image) bool { return image.Data == nil }
	w.Answer.Images = slices.DeleteFunc(w.Answer.Images, lost)
	for i, vote := range w.Quorum.Votes {
		w.Quorum.Votes[i].Answer.Images = slices.DeleteFunc(vote.Answer.Images, lost)
	}
	return w, nil
}
