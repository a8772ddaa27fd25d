package queue

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
)

// usedFile returns a closed store's path, and the waits in it. Some are longer than a page.
func usedFile(t *testing.T) (path string, waits []bridge.Wait) {
	dir := t.TempDir()
	e := must(OpenEmbedded(dir))
	for n := range 12 {
		w := openWait(n)
		w.Question.Context = strings.Repeat("x", n*n*60)
		waits = append(waits, create(t, e, w))
	}
	check(t, e.Close())
	return filepath.Join(dir, "askbridge.db"), waits
}

func TestAnyLostPageIsRefusedOrWasNotInUse(t *testing.T) {
	t.Parallel()
	original, waits := usedFile(t)
	whole, size, refusals := must(os.ReadFile(original)), os.Getpagesize(), 0
	for at := 0; at < len(bytes.TrimRight(whole, "\x00")); at += size {
		for _, filler := range []byte{0, 0xa5} {
			data, path := bytes.Clone(whole), filepath.Join(t.TempDir(), "askbridge.db")
			copy(data[at:], bytes.Repeat([]byte{filler}, size))
			check(t, os.WriteFile(path, data, 0o600))
			e, err := OpenEmbedded(filepath.Dir(path))
			if err != nil {
				refusals++
				if !strings.Contains(err.Error(), restoreFix) || !bytes.Equal(must(os.ReadFile(path)), data) {
					t.Errorf("page %d: the file has changed, or no fix is in: %v", at/size, err)
				}
				continue
			}
			for _, w := range waits {
				equal(t, must(e.Get(t.Context(), w.ID)), []bridge.Wait{w})
			}
			equal(t, len(logOf(t, e)), len(waits))
			check(t, e.Close())
		}
	}
	if refusals == 0 {
		t.Fatal("no damage was noticed")
	}
}

func TestDamageMetWhileRunningEndsEveryUse(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let a mapped file shrink")
	}
	write := func(tx *bolt.Tx) error { return bucket(tx, bucketWaits).Put([]byte("new"), []byte("wait")) }
	// With no headers bbolt faults as a transaction begins, and with only those, as it rolls back.
	for _, pages := range []int{0, 2} {
		path, _ := usedFile(t)
		db := &guardedDB{DB: must(bolt.Open(path, 0o600, nil))}
		size := int64(pages * os.Getpagesize())
		check(t, os.Truncate(path, size))
		for _, err := range []error{db.Update(write), db.Update(write), db.View(checkRecords)} {
			if !errors.Is(err, bridge.ErrUnavailable) || !strings.Contains(err.Error(), restoreFix) {
				t.Fatal(err)
			}
		}
		check(t, db.Close())
		equal(t, must(os.Stat(path)).Size(), size)
	}
}

func TestRivalsForANewStoreMakeOneFile(t *testing.T) {
	t.Parallel()
	dir, opened := t.TempDir(), make(chan *Embedded, 4)
	var wg sync.WaitGroup
	for range cap(opened) {
		wg.Go(func() {
			if e, err := OpenEmbedded(dir); err == nil {
				opened <- e
			} else if !errors.Is(err, ErrLocked) {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	equal(t, len(opened), 1)
	check(t, (<-opened).Close())
	equal(t, len(must(os.ReadDir(dir))), 1)
}
