package bolt

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"github.com/askbridge/askbridge/queue"
)

// fullCheckLimit is the size of the largest file whose records are all checked at start. More would take too long.
const fullCheckLimit = 8 << 20

var errForeign = errors.New("it is another program's file; move it aside, or give askbridge another data_dir")

// checkFile refuses a file that is damaged, newer or not ours. It opens the file only
// for reading, and unmaps it again, so that what it read does not stay in memory.
func checkFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() == 0 {
		return damaged("it is empty")
	}
	db, err := bbolt.Open(path, 0, &bbolt.Options{ReadOnly: true, Timeout: lockTimeout})
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	} else if err != nil {
		return damaged(err)
	}
	defer db.Close()
	return db.View(func(tx *bbolt.Tx) error {
		if err := checkSizeAndHeaders(file, tx.Size(), db.Info().PageSize); err != nil {
			return err
		}
		if err := checkLayout(tx); err != nil || tx.Size() > fullCheckLimit {
			return err
		}
		// Read the file into the page cache first. On a cold disk, that is far quicker than a page fault for each page.
		if _, err := io.CopyN(io.Discard, file, tx.Size()); err != nil {
			return damaged(err)
		}
		return checkRecords(tx)
	})
}

// checkSizeAndHeaders checks that the file is as long as it says, and has both its headers.
// With one gone, bbolt would use the other and say nothing, which may undo the last write.
func checkSizeAndHeaders(file *os.File, size int64, pageSize int) error {
	const magic, magicAt = 0xED0CDAED, 16
	if info, err := file.Stat(); err == nil && info.Size() < size {
		return damaged(fmt.Sprintf("it is cut short, at %d of %d bytes", info.Size(), size))
	}
	for _, header := range []int{0, pageSize} {
		var found [4]byte
		if _, err := file.ReadAt(found[:], int64(header+magicAt)); err != nil || binary.NativeEndian.Uint32(found[:]) != magic {
			return damaged("a header is missing")
		}
	}
	return nil
}

func checkLayout(tx *bbolt.Tx) error {
	meta := bucket(tx, bucketMeta)
	if meta == nil {
		return errForeign
	}
	switch found, _ := strconv.Atoi(string(meta.Get([]byte("format")))); {
	case found > queue.Format:
		return fmt.Errorf("it %w", queue.NewerFormat(strconv.Itoa(found)))
	case found < 1:
		return errForeign
	}
	for _, name := range buckets() {
		if bucket(tx, name) == nil {
			return errForeign
		}
	}
	return nil
}

// checkRecords visits every page in use, and decodes each wait and event. bbolt's own
// Check is of no use here: it panics in a goroutine of its own.
func checkRecords(tx *bbolt.Tx) error {
	return tx.ForEach(func(name []byte, b *bbolt.Bucket) error {
		return b.ForEach(func(key, value []byte) (err error) {
			switch string(name) {
			case bucketWaits:
				_, err = queue.DecodeWait(string(key), value[8:])
			case bucketLog:
				_, err = queue.DecodeLog(value)
			}
			if err != nil {
				return damaged("a record cannot be read")
			}
			return nil
		})
	})
}
