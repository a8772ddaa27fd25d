package bridge

import "iter"

// Limits on the images of one answer.
const (
	MaxImages     = 10
	MaxImageBytes = 20 << 20
)

// Image is a picture in an answer. Its bytes are stored apart from the wait, so
// Data is set only on the way in and by the call that fetches one.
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
