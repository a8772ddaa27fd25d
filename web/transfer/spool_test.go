package transfer

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/channeltest"
)

// eventLines has three events in each second, and the seconds out of order.
func eventLines(count int) string {
	var file strings.Builder
	for i := range count {
		at := time.Date(2030, 1, 1, 0, 0, i*7%(count/3), 0, time.UTC)
		fmt.Fprintf(&file, `{"askbridge":1,"event":{"type":"e%02d","at":%q}}`+"\n", i, at.Format(time.RFC3339))
	}
	return file.String()
}

func TestEventsPastTheMemoryLimitAreLoggedInTheSameOrder(t *testing.T) {
	const count, limit = 30, 200
	file, dir := eventLines(count), t.TempDir()
	logged := func(limit int) (types []string) {
		service := channeltest.Start(t)
		im := &importRun{Transfer: &Transfer{}, events: heldEvents{spool: spool{dir: dir, limit: limit}}}
		defer im.events.close()
		if err := im.read(t.Context(), strings.NewReader(file)); err != nil || len(im.events.recent) > limit {
			t.Fatalf("%d bytes are in memory: %v", len(im.events.recent), err)
		}
		added, err := service.ImportLog(t.Context(), im.events.oldestFirst)
		if added != count || err != nil {
			t.Fatalf("added %d: %v", added, err)
		}
		for entry := range service.Entries(t.Context()) {
			types = append(types, string(entry.Type))
		}
		return types
	}
	if filed, held := logged(limit), logged(len(file)); !slices.Equal(filed, held) {
		t.Errorf("the log is %v, and from memory %v", filed, held)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%v is left behind", left)
	}
}

func TestOnlyEventsPastTheMemoryLimitNeedTheFolder(t *testing.T) {
	im := &importRun{Transfer: &Transfer{}, events: heldEvents{spool: spool{dir: filepath.Join(t.TempDir(), "missing"), limit: 500}}}
	if err := im.read(t.Context(), strings.NewReader(eventLines(3))); err != nil {
		t.Fatal(err)
	}
	if err := im.read(t.Context(), strings.NewReader(eventLines(30))); !errors.Is(err, os.ErrNotExist) || !strings.Contains(err.Error(), "data_dir") {
		t.Errorf("got %v", err)
	}
}
