package files

import (
	"context"
	"fmt"
	"iter"

	"github.com/askbridge/askbridge/bridge"
)

// Import saves the files of a record that was made elsewhere, from their Open, and updates each in place.
// It then calls write to store the record, as Attach does. A file that has changed on the way is refused.
func (s *Store) Import(ctx context.Context, owner string, files iter.Seq[*bridge.Attachment], write func() error) error {
	var saved []bridge.Attachment
	defer func() { s.DiscardFiles(ctx, saved...) }()
	// An answer names the files of its votes and steps again.
	byID := map[string]bridge.Attachment{}
	for a := range files {
		if _, done := byID[a.ID]; !done {
			if err := a.CheckImported(); err != nil {
				return err
			}
			a.Name = bridge.FileName(a.Name)
			copied, err := s.write(ctx, *a, a.Open())
			if err != nil {
				return err
			}
			byID[a.ID], saved = copied, append(saved, copied)
			if a.SHA256 != "" && a.SHA256 != copied.SHA256 {
				return bridge.Unusable(fmt.Errorf("%s: its bytes are not those that were exported; export it again", a.Name))
			}
		}
		*a = byID[a.ID]
	}
	return s.Attach(ctx, owner, saved, func() ([]bridge.Attachment, error) {
		if err := write(); err != nil {
			return nil, err
		}
		return saved, nil
	})
}
