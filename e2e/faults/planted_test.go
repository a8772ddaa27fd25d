package faults

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
)

// bug is an edit to one source file. It reaches the compiler as an overlay, so the
// checkout stays as it is and the product has no hook for it.
type bug struct {
	name string
	// old is replaced in file by new, and more is added at its end.
	file, old, new, more string
	// caughtAs lists the violations, any of which shows the bug.
	caughtAs []kind
}

// badStore is a bug that puts the body of a Put in front of the store's own.
func badStore(name, put string, caughtAs ...kind) bug {
	const newNode = "func New(store bridge.Store, o Options) *Node {"
	return bug{
		name: name, file: "bridge/node/node.go", old: newNode, new: newNode + "\nstore = badStore{store}", caughtAs: caughtAs,
		more: "type badStore struct{ bridge.Store }\nfunc (s badStore) Put(ctx context.Context, c bridge.Change) error {" + put + "}",
	}
}

func bugs() []bug {
	return []bug{
		badStore("compare-and-swap ignored", `
			err := s.Store.Put(ctx, c)
			if stored, _ := s.Get(ctx, c.ID); err == bridge.ErrConflict && len(stored) == 1 {
				return s.Put(ctx, bridge.NewChange(stored[0], *c.Wait, nil))
			}
			return err`, secondWinner, answerLost),
		badStore("confirmed before it is stored", `
			if len(c.Notice.Log) == 0 || c.Notice.Log[0].Type != bridge.EventResponded {
				return s.Store.Put(ctx, c)
			}
			go func() {
				run.Sleep(ctx, 20_000_000, nil) // 20 ms; the file does not import time.
				_ = s.Store.Put(ctx, c)
			}()
			return nil`, secondWinner, answerLost),
		{
			name: "cards never settle", file: "bridge/delivery/sender.go", caughtAs: []kind{unsettled},
			old: "for v.Reminder = range cards {", new: "if !v.Open() && reflect.TypeOf(channel).String() != `*webhook.channel` { return cards, nil }\nfor v.Reminder = range cards {",
		},
		{
			name: "sessions share a wait", file: "bridge/index.go", caughtAs: []kind{wrongAgent},
			old: `Digest("session", credential, session, fingerprint)`, new: `Digest("session", credential, fingerprint)`,
		},
		{
			name: "a member reaches everyone's waits", file: "bridge/access.go", caughtAs: []kind{wrongPerson},
			old: `case person == "" || role == RoleOperator:`, new: "case role != RoleAuditor:",
		},
		{
			name: "the newest message goes first", file: "bridge/message.go", caughtAs: []kind{outOfOrder},
			old: "append(slices.Clip(a.Queue), QueueEntry{ID: m.ID, Interrupt: m.Interrupt})", new: "append([]QueueEntry{{ID: m.ID}}, a.Queue...)",
		},
		{
			name: "a failed webhook is not sent again", file: "channels/webhook/webhook.go", caughtAs: []kind{badWebhook},
			old: "if err := c.send(ctx, event, body); err != nil {\n\t\t\treturn last, err", new: "if c.send(ctx, event, body) != nil {\ncontinue",
		},
	}
}

func TestPlantedBugIsCaught(t *testing.T) {
	if !*planted {
		t.Skip("this builds and runs askbridge once for each bug; pass -planted")
	}
	for _, b := range bugs() {
		t.Run(b.name, func(t *testing.T) {
			t.Parallel()
			verdict := check(run(t, onRedis(), b.build(t)))
			t.Log(verdict)
			if !slices.ContainsFunc(b.caughtAs, func(k kind) bool { return len(verdict.violations[k]) > 0 }) {
				t.Errorf("want one of %q", b.caughtAs)
			}
		})
	}
}

func (b bug) build(t *testing.T) string {
	dir, original := t.TempDir(), filepath.Join(harness.Root(), b.file)
	source, err := os.ReadFile(original)
	harness.Must(t, err)
	if strings.Count(string(source), b.old) != 1 {
		t.Fatalf("%s no longer has one %q; plant the bug anew", b.file, b.old)
	}
	edited, overlay := filepath.Join(dir, "edited.go"), filepath.Join(dir, "overlay.json")
	harness.Must(t, os.WriteFile(edited, []byte(strings.Replace(string(source), b.old, b.new, 1)+b.more), 0o600))
	replacements, err := json.Marshal(harness.Args{"Replace": harness.Args{original: edited}})
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(overlay, replacements, 0o600))
	binary, err := harness.Build(dir, "-overlay", overlay)
	harness.Must(t, err)
	return binary
}
