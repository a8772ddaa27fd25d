package stores

import (
	"bytes"
	"os"
	"testing"

	bolt "go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestFileThatCannotBeUsedIsRefusedAndLeftAsItWas(t *testing.T) {
	t.Parallel()
	const restore = "restore it from a backup"
	rewrite := func(f func(data []byte) []byte) func(*harness.Home) {
		return func(h *harness.Home) { h.Write(storeFile(h), string(f(must(os.ReadFile(storeFile(h)))))) }
	}
	for name, c := range map[string]struct {
		spoil      func(*harness.Home)
		cause, fix string
	}{
		"garbage":   {rewrite(func([]byte) []byte { return bytes.Repeat([]byte("junk"), 10_000) }), "is damaged", restore},
		"empty":     {rewrite(func([]byte) []byte { return nil }), "it is empty", restore},
		"truncated": {rewrite(func(data []byte) []byte { return data[:20_000] }), "it is cut short", restore},
		"zeroed":    {rewrite(func(data []byte) []byte { clear(data[5*4096 : 15*4096]); return data }), "is damaged", restore},
		"foreign": {func(h *harness.Home) {
			harness.Must(h.T, os.Remove(storeFile(h)))
			putInFile(h, "users", "ada", "admin")
		}, "another program's file", "another data_dir"},
		"newer": {func(h *harness.Home) { putInFile(h, "meta", "format", "99") }, "is in format 99", "upgrade askbridge"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := harness.NewHome(t)
			restoreFixture(h, "format-1")
			c.spoil(h)
			before := must(os.ReadFile(storeFile(h)))
			refusedEverywhere(h, storeFile(h), c.cause, c.fix)
			equal(t, bytes.Equal(must(os.ReadFile(storeFile(h))), before), true)
		})
	}
}

func putInFile(h *harness.Home, bucket, key, value string) {
	db := must(bolt.Open(storeFile(h), 0o600, nil))
	defer db.Close()
	harness.Must(h.T, db.Update(func(tx *bolt.Tx) error {
		return must(tx.CreateBucketIfNotExists([]byte(bucket))).Put([]byte(key), []byte(value))
	}))
}

func TestDamageMetWhileServingIsAnErrorAndNoCrash(t *testing.T) {
	t.Parallel()
	h := harness.NewHome(t)
	server := h.Serve()
	w := h.Create(client.Prompt{Question: "Ship?"})
	file := must(os.OpenFile(storeFile(h), os.O_WRONLY, 0))
	defer file.Close()
	must(file.WriteAt(make([]byte, must(file.Stat()).Size()-8192), 8192))

	words := []string{"the file is damaged", "restore it from a backup"}
	harness.Contains(t, h.Expect(503, "GET /api/waits", "").Body, words...)
	found := must(os.ReadFile(storeFile(h)))
	harness.Contains(t, h.Run(2, "answer", w.ID, "Go").Stderr.String(), words...)
	harness.Contains(t, h.Run(2, "ask", "Again?").Stderr.String(), words...)
	harness.Contains(t, h.Agent(harness.Stdio).Ask(harness.Args{"question": "Again?"}).Result().Text, words...)
	h.Expect(503, "GET /healthz", "")
	server.Interrupt().Exits(0)
	equal(t, bytes.Equal(must(os.ReadFile(storeFile(h))), found), true)
}
