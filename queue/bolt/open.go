package bolt

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
)

// ErrLocked means that another process has the embedded store open.
var ErrLocked = errors.New("another askbridge is using it")

// lockTimeout is how long to wait for a server that is stopping to release the file.
const lockTimeout = 500 * time.Millisecond

// buckets names the buckets that every file has.
func buckets() []string { return []string{bucketMeta, bucketWaits, bucketIndex, bucketLog, bucketDocs} }

// Open opens the store in dir, and creates both if need be. A file that it
// refuses is left as it was.
func Open(dir string) (*Store, error) {
	path := filepath.Join(dir, "askbridge.db")
	if _, err := os.Stat(path); err != nil {
		if err := createFile(path); err != nil {
			return nil, fmt.Errorf("create the store %s: %w; free some space there, or set data_dir to a folder that you can write to", path, err)
		}
	}
	s := &Store{db: &guardedDB{}, counts: map[string]int{}, leases: map[string]lease{}, watchers: map[*func(bridge.Notice)]bool{}}
	err := catchDamage(func() (err error) {
		if err := checkFile(path); err != nil {
			return err
		}
		// Each commit needs a run of adjacent free pages to store the free list. The array type keeps such runs
		// whole. The map type splits them, and the file would then grow without end under steady deletion.
		s.db.DB, err = bbolt.Open(path, 0o600, &bbolt.Options{Timeout: lockTimeout, FreelistType: bbolt.FreelistArrayType})
		if err != nil {
			return err
		}
		return raiseFormat(s.db.DB)
	})
	if err != nil {
		return nil, fmt.Errorf("open the store %s: %w", path, withFix(err))
	}
	s.Reader, s.writes = s.eachRecord, queue.StartBatcher(s.commit)
	return s, nil
}

// withFix adds what to do about a file that cannot be opened.
func withFix(err error) error {
	_, fromSystem := errors.AsType[syscall.Errno](err)
	switch {
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("%w; run `askbridge stop`, or give this one another data_dir", ErrLocked)
	case errors.Is(err, errDamaged):
		return fmt.Errorf("%w; %s", err, restoreFix)
	case fromSystem:
		return fmt.Errorf("%w; check the permissions and free space of data_dir", err)
	}
	return err
}

// createFile lays out a store under another name, and then gives it its own. A crash
// or a full disk therefore leaves no half-made file, which could not be told from a damaged one.
func createFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft := path + ".new-" + rand.Text()
	defer os.Remove(draft)
	db, err := bbolt.Open(draft, 0o600, nil)
	if err == nil {
		err = cmp.Or(db.Update(layOut), db.Close())
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return failed.Err // The draft's name means nothing to the reader.
	} else if err != nil {
		return err
	}
	// Unlike a rename, a hard link cannot replace a file that another server has just made.
	// The rename is for file systems that have no hard links.
	if err := os.Link(draft, path); err != nil && !errors.Is(err, fs.ErrExist) {
		if err := os.Rename(draft, path); err != nil {
			return err
		}
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		defer dir.Close()
		_ = dir.Sync() // Not every system can sync a folder.
	}
	return nil
}

func layOut(tx *bbolt.Tx) error {
	for _, name := range buckets() {
		if _, err := tx.CreateBucket([]byte(name)); err != nil {
			return err
		}
	}
	return markFormat(tx)
}

func markFormat(tx *bbolt.Tx) error {
	return bucket(tx, bucketMeta).Put([]byte("format"), []byte(strconv.Itoa(queue.Format)))
}

// raiseFormat marks a file of an earlier format, so that an earlier askbridge refuses it. Its records are read as they are.
// With an error it closes the file.
func raiseFormat(db *bbolt.DB) error {
	current := false
	err := db.View(func(tx *bbolt.Tx) error {
		current = string(bucket(tx, bucketMeta).Get([]byte("format"))) == strconv.Itoa(queue.Format)
		return nil
	})
	if err == nil && !current {
		err = db.Update(markFormat)
	}
	if err != nil {
		return errors.Join(err, db.Close())
	}
	return nil
}
