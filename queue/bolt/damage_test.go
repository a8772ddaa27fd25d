package bolt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

// usedFile returns a closed store's path, and the waits in it. Some are longer than a page.
func usedFile(t *testing.T) (path string, waits []bridge.Wait) {
	dir := t.TempDir()
	s := storetest.Must(Open(dir))
	for n := range 12 {
		w := storetest.OpenWait(n)
		w.Question.Context = strings.Repeat("x", n*n*60)
		waits = append(waits, storetest.Create(t, s, w))
	}
	storetest.Check(t, s.Close())
	return filepath.Join(dir, "askbridge.db"), waits
}

func TestAnyLostPageIsRefusedOrWasNotInUse(t *testing.T) {
	t.Parallel()
	original, waits := usedFile(t)
	whole, size, refusals := storetest.Must(os.ReadFile(original)), os.Getpagesize(), 0
	for at := 0; at < len(bytes.TrimRight(whole, "\x00")); at += size {
		for _, filler := range []byte{0, 0xa5} {
			data, path := bytes.Clone(whole), filepath.Join(t.TempDir(), "askbridge.db")
			copy(data[at:], bytes.Repeat([]byte{filler}, size))
			storetest.Check(t, os.WriteFile(path, data, 0o600))
			s, err := Open(filepath.Dir(path))
			if err != nil {
				refusals++
				if !strings.Contains(err.Error(), restoreFix) || !bytes.Equal(storetest.Must(os.ReadFile(path)), data) {
					t.Errorf("page %d: the file has changed, or no fix is in: %v", at/size, err)
				}
				continue
			}
			for _, w := range waits {
				storetest.Equal(t, storetest.Must(s.Get(t.Context(), w.ID)), []bridge.Wait{w})
			}
			storetest.Equal(t, len(storetest.LogOf(t, s)), len(waits))
			storetest.Check(t, s.Close())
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
	write := func(tx *bbolt.Tx) error { return bucket(tx, bucketWaits).Put([]byte("new"), []byte("wait")) }
	// With no headers bbolt faults as a transaction begins, and with only those, as it rolls back.
	for _, pages := range []int{0, 2} {
		path, _ := usedFile(t)
		db := &guardedDB{DB: storetest.Must(bbolt.Open(path, 0o600, nil))}
		size := int64(pages * os.Getpagesize())
		storetest.Check(t, os.Truncate(path, size))
		for _, err := range []error{db.Update(write), db.Update(write), db.View(checkRecords)} {
			if !errors.Is(err, bridge.ErrUnavailable) || !strings.Contains(err.Error(), restoreFix) {
				t.Fatal(err)
			}
		}
		storetest.Check(t, db.Close())
		storetest.Equal(t, storetest.Must(os.Stat(path)).Size(), size)
	}
}

func TestRivalsForANewStoreMakeOneFile(t *testing.T) {
	t.Parallel()
	dir, opened := t.TempDir(), make(chan *Store, 4)
	var wg sync.WaitGroup
	for range cap(opened) {
		wg.Go(func() {
			if s, err := Open(dir); err == nil {
				opened <- s
			} else if !errors.Is(err, ErrLocked) {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	storetest.Equal(t, len(opened), 1)
	storetest.Check(t, (<-opened).Close())
	storetest.Equal(t, len(storetest.Must(os.ReadDir(dir))), 1)
}
