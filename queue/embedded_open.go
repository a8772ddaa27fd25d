package queue

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/askbridge/askbridge/bridge"
)

// ErrLocked means that another process has the embedded store open.
var ErrLocked = errors.New("another askbridge is using it")

// lockPatience covers a server that is just letting go of the file.
const lockPatience = 500 * time.Millisecond

// OpenEmbedded opens the store in dir, and creates both if need be.
func OpenEmbedded(dir string) (*Embedded, error) {
	path := filepath.Join(dir, "askbridge.db")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("create the data folder: %w; set data_dir to a folder that you can write to", err)
	}
	db, err := openFile(path)
	if err != nil {
		return nil, fmt.Errorf("open the store %s: %w", path, err)
	}
	e := &Embedded{db: db, leases: map[string]lease{}, watchers: map[*func(bridge.Notice)]bool{}}
	e.writer = startWriter(db, e.notify)
	return e, nil
}

func openFile(path string) (db *bolt.DB, err error) {
	const restore = "restore it from a backup, or move it aside to start empty"
	defer func() {
		// bbolt panics on some kinds of damage.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file is damaged (%v); %s", cause, restore)
		}
		if err != nil && db != nil {
			err = errors.Join(err, db.Close())
		}
	}()
	db, err = bolt.Open(path, 0o600, &bolt.Options{Timeout: lockPatience, FreelistType: bolt.FreelistMapType})
	_, isPathError := errors.AsType[*os.PathError](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("%w; run `askbridge stop`, or give this one another data_dir", ErrLocked)
	case isPathError:
		return nil, fmt.Errorf("%w; check the permissions and free space of data_dir", err)
	case err != nil:
		return nil, fmt.Errorf("the file is damaged (%w); %s", err, restore)
	}
	return db, prepare(db)
}

// prepare checks the file's format, and lays out a new file. It writes nothing to one in use.
func prepare(db *bolt.DB) error {
	var found string
	err := db.View(func(tx *bolt.Tx) error {
		if meta := tx.Bucket([]byte(bucketMeta)); meta != nil {
			found = string(meta.Get([]byte("format")))
		}
		return nil
	})
	switch {
	case err != nil || found == strconv.Itoa(format):
		return err
	case found != "":
		return fmt.Errorf("it %w", newerFormat(found))
	}
	return db.Update(func(tx *bolt.Tx) error {
		for _, name := range []string{bucketMeta, bucketWaits, bucketIndex, bucketLog, bucketDocs} {
			if _, err := tx.CreateBucketIfNotExists([]byte(name)); err != nil {
				return err
			}
		}
		return bucket(tx, bucketMeta).Put([]byte("format"), []byte(strconv.Itoa(format)))
	})
}
