package queue

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"syscall"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// readWholeUpTo is the size up to which a start has time to read every record.
const readWholeUpTo = 8 << 20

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
	db, err := bolt.Open(path, 0, &bolt.Options{ReadOnly: true, Timeout: lockPatience})
	if _, fromSystem := errors.AsType[syscall.Errno](err); fromSystem || errors.Is(err, bolterrors.ErrTimeout) {
		return err
	} else if err != nil {
		return damaged(err)
	}
	defer db.Close()
	return db.View(func(tx *bolt.Tx) error {
		if err := checkOutline(file, tx.Size(), db.Info().PageSize); err != nil {
			return err
		}
		if err := checkLayout(tx); err != nil || tx.Size() > readWholeUpTo {
			return err
		}
		// One pass in order is far quicker on a cold disk than a fault for each page.
		if _, err := io.CopyN(io.Discard, file, tx.Size()); err != nil {
			return damaged(err)
		}
		return checkRecords(tx)
	})
}

// checkOutline checks that the file is as long as it says, and has both its headers.
// With one gone, bbolt would use the other and say nothing, which may undo the last write.
func checkOutline(file *os.File, size int64, pageSize int) error {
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

func checkLayout(tx *bolt.Tx) error {
	meta := bucket(tx, bucketMeta)
	if meta == nil {
		return errForeign
	}
	switch found, _ := strconv.Atoi(string(meta.Get([]byte("format")))); {
	case found > format:
		return fmt.Errorf("it %w", newerFormat(strconv.Itoa(found)))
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
func checkRecords(tx *bolt.Tx) error {
	return tx.ForEach(func(name []byte, b *bolt.Bucket) error {
		return b.ForEach(func(key, value []byte) (err error) {
			switch string(name) {
			case bucketWaits:
				_, err = decodeWait(string(key), value[8:])
			case bucketLog:
				_, err = decodeLog(value)
			}
			if err != nil {
				return damaged("a record cannot be read")
			}
			return nil
		})
	})
}
