package bolt

import (
	"fmt"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue"
	"github.com/askbridge/askbridge/queue/storetest"
)

// BenchmarkSearch looks through 100,000 waits, each with 1 KB of context, on one processor.
func BenchmarkSearch(b *testing.B) {
	for language, line := range map[string]string{
		"English": "It took 41 s on staging — with the `Orders` table locked. Shall I go on?\n",
		"Russian": "Миграция заняла 41 с, таблица заблокирована. Продолжать?\n",
		"Chinese": "迁移用了 41 秒，订单表被锁定，要继续吗？\n",
	} {
		b.Run(language, func(b *testing.B) {
			s := storetest.Must(Open(b.TempDir()))
			defer s.Close()
			ids := make([]string, 100_000)
			storetest.Check(b, s.db.Update(func(tx *bbolt.Tx) (err error) {
				for i := 0; i < len(ids) && err == nil; i++ {
					w := storetest.Canceled(storetest.OpenWait(i))
					w.ID, w.Question.Context = fmt.Sprintf("wait_%036d", i), strings.Repeat(line, 1024/len(line))
					ids[i] = w.ID
					err = bucket(tx, bucketWaits).Put([]byte(w.ID), append(number(1), storetest.Must(queue.EncodeWait(&w))...))
				}
				return err
			}))
			for b.Loop() {
				storetest.Must(s.Filter(b.Context(), bridge.Filter{Query: bridge.ParseQuery("on rollback")}, ids...))
			}
		})
	}
}
