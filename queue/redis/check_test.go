package redis

import (
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/queue/queuetest"
	"github.com/askbridge/askbridge/queue/storetest"
)

func TestDocumentedACLIsEnoughAndStillTellsAReplica(t *testing.T) {
	t.Parallel()
	pair := queuetest.StartPair(t, queuetest.Access{})
	for _, server := range []*queuetest.Server{pair.Primary, pair.Replica} {
		server.Do("ACL", "SETUSER", "askbridge", "on", ">pw", "~{askbridge}:*", "+@all", "-@dangerous")
		if !strings.Contains(server.Do("INFO", "server"), "redis_version:6.0.") {
			server.Do("ACL", "SETUSER", "askbridge", "resetchannels", "&{askbridge}:*")
		}
	}
	for _, options := range []string{"", "?protocol=2"} {
		if _, err := Open(t.Context(), "redis://askbridge:pw@"+pair.Replica.Address+options); err == nil || !strings.Contains(err.Error(), "names a replica") {
			t.Errorf("a replica%s gives %v", options, err)
		}
	}

	r := storetest.Must(Open(t.Context(), "redis://askbridge:pw@"+pair.Primary.Address)).(*store)
	defer r.Close()
	w := storetest.Create(t, r, storetest.OpenWait(1))
	storetest.Check(t, r.Put(t.Context(), bridge.NewChange(w, storetest.Canceled(w), nil)))
	storetest.Equal(t, storetest.Must(r.Get(t.Context(), w.ID))[0].Status, bridge.Canceled)
	storetest.Equal(t, len(storetest.LogOf(t, r)), 1)
	storetest.Check(t, r.Trim(t.Context(), time.Now().Add(time.Hour)))
	storetest.Equal(t, storetest.LogOf(t, r), nil)
}

func TestRedisWithNoStreamsIsRefused(t *testing.T) {
	t.Parallel()
	server := queuetest.StartServer(t, queuetest.Access{}, `rename-command XLEN ""`)
	if _, err := Open(t.Context(), "redis://"+server.Address); err == nil || !strings.Contains(err.Error(), "6.0 or later") {
		t.Fatal(err)
	}
}
