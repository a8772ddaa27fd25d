package bolt

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/queue"
)

// restoreFix is what to do about a damaged file.
const restoreFix = "restore it from a backup, or move it aside to start empty"

var errDamaged = errors.New("the file is damaged")

// catchDamage runs f. bbolt trusts the pages that it maps, so damage shows as a panic
// or a memory fault; catchDamage returns either as errDamaged.
func catchDamage(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = damaged(cause)
		}
	}()
	return f()
}

func damaged(cause any) error {
	if _, fault := cause.(interface{ Addr() uintptr }); fault {
		cause = "part of it cannot be read"
	}
	return fmt.Errorf("%w (%v)", errDamaged, cause)
}

// guardedDB is a bbolt file that refuses all transactions once one has met damage. This leaves the
// file as it was found. It also avoids a deadlock, since bbolt may keep its locks after a panic.
type guardedDB struct {
	*bbolt.DB
	damage atomic.Pointer[error]
}

// View is bbolt's, guarded.
func (db *guardedDB) View(f func(*bbolt.Tx) error) error {
	return db.use(func() error { return db.DB.View(f) })
}

// Update is bbolt's, guarded.
func (db *guardedDB) Update(f func(*bbolt.Tx) error) error {
	return db.use(func() error { return db.DB.Update(f) })
}

// Close releases the file. A damaged one is released when the process ends.
func (db *guardedDB) Close() error {
	if db.damage.Load() != nil {
		return nil
	}
	return db.DB.Close()
}

// use runs f, and returns damage as bridge.ErrUnavailable.
func (db *guardedDB) use(f func() error) error {
	if damage := db.damage.Load(); damage != nil {
		return *damage
	}
	err := catchDamage(f)
	if errors.Is(err, errDamaged) {
		err = queue.Unavailable(err, "run `askbridge stop`, then find askbridge.db in data_dir and "+restoreFix)
		db.damage.CompareAndSwap(nil, new(err))
	}
	return err
}
