package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/internal/run"
)

const (
	// uploadsKind has a document for each file that no record is known to name, under the file's location.
	uploadsKind = "uploads"
	// locationPrefix starts the kind of a file's chunks.
	locationPrefix = "chunks"

	// An upload is deleted once it has lain for uploadTTL. One that is being written is renewed every renewEvery chunks.
	uploadTTL  = time.Hour
	renewEvery = 16
	sweepEvery = 10 * time.Minute
)

type upload struct {
	At time.Time `json:"at"`
	// Owner is set while the record that names the file is being written.
	Owner string `json:"owner,omitempty"`
}

func (s *Store) listUpload(ctx context.Context, location, owner string) error {
	value, _ := json.Marshal(upload{run.Now(), owner}) // never fails
	return s.store.Save(ctx, uploadsKind, location, value)
}

// Attach gives saved files to the record whose id is owner. write stores that record, and returns the
// files that it then names. The rest of the files are deleted, as all are when the record is refused.
// If the store fails, the write may have landed all the same, so the files stay for a retry or for the sweep.
func (s *Store) Attach(ctx context.Context, owner string, files []bridge.Attachment, write func() ([]bridge.Attachment, error)) error {
	var uploads []bridge.Attachment
	for _, a := range files {
		listed, err := s.claim(ctx, owner, a)
		if err != nil {
			return err
		}
		if listed {
			uploads = append(uploads, a)
		}
	}
	named, err := write()
	if errors.Is(err, bridge.ErrUnavailable) || err != nil && ctx.Err() != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	for _, a := range uploads {
		used := slices.ContainsFunc(named, func(kept bridge.Attachment) bool { return kept.Location == a.Location })
		s.log.WarnIf(ctx, "settle an upload", s.settle(ctx, a.Location, owner, used))
	}
	return err
}

// claim notes the owner of an upload. listed is false for a file that an earlier attempt gave to the same owner.
func (s *Store) claim(ctx context.Context, owner string, a bridge.Attachment) (listed bool, err error) {
	entry, err := s.store.Load(ctx, uploadsKind, a.Location)
	if err != nil {
		return false, err
	}
	if entry == nil {
		owned, err := s.store.Load(ctx, bridge.FilesKind(owner), a.Location)
		if err == nil && owned == nil {
			err = bridge.Unusable(fmt.Errorf("%s: it is no longer stored; send it again", a.Name))
		}
		return false, err
	}
	if err := s.listUpload(ctx, a.Location, owner); err != nil {
		return false, err
	}
	return true, s.store.Save(ctx, bridge.FilesKind(owner), a.Location, []byte(a.ID))
}

// settle takes a file off the list of uploads. Unless it is to be kept, it deletes the file first.
func (s *Store) settle(ctx context.Context, location, owner string, keep bool) error {
	if !keep {
		if err := s.delete(ctx, location, owner); err != nil {
			return err
		}
	}
	return s.store.Save(ctx, uploadsKind, location, nil)
}

// delete removes a file's chunks, and then what leads to them from its owner, if it has one.
func (s *Store) delete(ctx context.Context, location, owner string) error {
	if strings.HasPrefix(location, locationPrefix) {
		chunks, err := s.store.Names(ctx, location)
		if err == nil {
			err = run.Parallel(chunks, func(name string) error { return s.store.Save(ctx, location, name, nil) })
		}
		if err != nil || owner == "" {
			return err
		}
	}
	return s.store.Save(ctx, bridge.FilesKind(owner), location, nil)
}

// DiscardFiles deletes those of the files that were saved and then given to no record. It leaves any other alone, so it can be deferred.
func (s *Store) DiscardFiles(ctx context.Context, files ...bridge.Attachment) {
	ctx = context.WithoutCancel(ctx)
	for _, a := range files {
		if a.Location == "" {
			continue
		}
		u, err := s.upload(ctx, a.Location)
		if u != nil && u.Owner == "" {
			err = s.settle(ctx, a.Location, "", false)
		}
		s.log.WarnIf(ctx, "delete an unused upload", err)
	}
}

// upload returns nil for a file that is not listed.
func (s *Store) upload(ctx context.Context, location string) (u *upload, err error) {
	value, err := s.store.Load(ctx, uploadsKind, location)
	if value != nil {
		err = json.Unmarshal(value, &u)
	}
	return u, err
}

// DeleteOwned deletes every file that was ever given to a record. Call it before deleting the record, since only that leads to them.
func (s *Store) DeleteOwned(ctx context.Context, owner string) error {
	locations, err := s.store.Names(ctx, bridge.FilesKind(owner))
	for _, location := range locations {
		err = errors.Join(err, s.delete(ctx, location, owner))
	}
	return err
}

// Run sweeps until ctx ends.
func (s *Store) Run(ctx context.Context) {
	for running := true; running; running = run.Sleep(ctx, sweepEvery, nil) {
		s.log.WarnIf(ctx, "delete abandoned uploads", s.Sweep(ctx, run.Now().Add(-uploadTTL)))
	}
}

// Sweep deletes the uploads from before cutoff, but for those whose owner turns out to be stored.
func (s *Store) Sweep(ctx context.Context, cutoff time.Time) error {
	locations, err := s.store.Names(ctx, uploadsKind)
	for _, location := range locations {
		err = errors.Join(err, s.sweep(ctx, location, cutoff))
	}
	return err
}

func (s *Store) sweep(ctx context.Context, location string, cutoff time.Time) error {
	u, err := s.upload(ctx, location)
	if err != nil || u == nil || !u.At.Before(cutoff) {
		return err
	}
	keep := false
	for i := 0; u.Owner != "" && !keep && i < len(s.Owners); i++ {
		if keep, err = s.Owners[i](ctx, u.Owner); err != nil {
			return err
		}
	}
	return s.settle(ctx, location, u.Owner, keep)
}
