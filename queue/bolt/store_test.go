package bolt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/storetest"
)

func TestSecondOpenIsRefused(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	defer storetest.Must(Open(dir)).Close()
	if _, err := Open(dir); !errors.Is(err, ErrLocked) {
		t.Fatal(err)
	}
}

func TestFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	t.Parallel()
	for fix, spoil := range map[string]func(path string){
		"upgrade askbridge": func(path string) {
			db := storetest.Must(bbolt.Open(path, 0o600, nil))
			defer db.Close()
			storetest.Check(t, db.Update(func(tx *bbolt.Tx) error { return bucket(tx, bucketMeta).Put([]byte("format"), []byte("99")) }))
		},
		"restore it from a backup": func(path string) {
			storetest.Check(t, os.WriteFile(path, bytes.Repeat([]byte("junk"), 10_000), 0o600))
		},
	} {
		dir := t.TempDir()
		path := filepath.Join(dir, "askbridge.db")
		storetest.Check(t, storetest.Must(Open(dir)).Close())
		spoil(path)
		before := storetest.Must(os.ReadFile(path))
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), fix) {
			t.Errorf("want %q in: %v", fix, err)
		}
		storetest.Equal(t, bytes.Equal(storetest.Must(os.ReadFile(path)), before), true)
	}
}

func TestWriteThatFindsNoRoomStoresNothing(t *testing.T) {
	t.Parallel()
	s := storetest.Must(Open(t.TempDir()))
	defer s.Close()
	kept := storetest.Create(t, s, storetest.OpenWait(1))

	s.db.MaxSize = 1 << 20
	big := storetest.OpenWait(2)
	big.Question.Context = strings.Repeat("x", 2<<20)
	err := s.Put(t.Context(), bridge.NewChange(bridge.Wait{}, big, nil))
	if !errors.Is(err, bridge.ErrUnavailable) || !strings.Contains(err.Error(), "free some space") {
		t.Fatal(err)
	}
	storetest.Equal(t, storetest.Must(s.Get(t.Context(), kept.ID, big.ID)), []bridge.Wait{kept})

	s.db.MaxSize = 0
	storetest.Create(t, s, big)
}
