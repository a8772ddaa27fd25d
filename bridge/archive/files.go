package archive

import (
	"context"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
)

// storeWithFiles saves an imported wait's files, and then the wait. A file that has changed on the way is refused.
func (ar *Archive) storeWithFiles(ctx context.Context, w bridge.Wait) (stored bridge.Wait, err error) {
	w = w.CloneAttachments()
	var saved []bridge.Attachment
	defer func() { ar.files.DiscardFiles(ctx, saved...) }()
	// An answer that needed several approvals names its votes' files again.
	byID := map[string]bridge.Attachment{}
	for a := range w.Attachments() {
		if _, done := byID[a.ID]; !done {
			a.Name = bridge.FileName(a.Name)
			copied, err := ar.files.Write(ctx, *a, a.Open())
			if err != nil {
				return bridge.Wait{}, err
			}
			byID[a.ID], saved = copied, append(saved, copied)
			if a.SHA256 != "" && a.SHA256 != copied.SHA256 {
				return bridge.Wait{}, bridge.Unusable(fmt.Errorf("%s: its bytes are not those that were exported; export it again", a.Name))
			}
		}
		*a = byID[a.ID]
	}
	err = ar.files.Attach(ctx, w.ID, saved, func() (_ []bridge.Attachment, err error) {
		if stored, err = ar.storeImported(ctx, w); err != nil {
			return nil, err
		}
		return saved, nil
	})
	return stored, err
}
