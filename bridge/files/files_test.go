package files_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/storetest"
)

// watchedStore is a real store that knows which documents it holds, and can lose its replies to a Put.
type watchedStore struct {
	bridge.Store
	mu        sync.Mutex
	documents map[string]int
	// putErr is returned by each Put, which lands all the same if lands is set.
	putErr error
	lands  bool
}

func (s *watchedStore) Save(ctx context.Context, kind, name string, value []byte) error {
	s.mu.Lock()
	if s.documents[kind+"/"+name] = len(value); len(value) == 0 {
		delete(s.documents, kind+"/"+name)
	}
	s.mu.Unlock()
	return s.Store.Save(ctx, kind, name, value)
}

func (s *watchedStore) Put(ctx context.Context, c bridge.Change) (err error) {
	if s.putErr == nil || s.lands {
		err = s.Store.Put(ctx, c)
	}
	return errors.Join(err, s.putErr)
}

// files lists the documents that belong to files.
func (s *watchedStore) files() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.documents)), func(name string) bool {
		return !strings.HasPrefix(name, "chunks") && !strings.HasPrefix(name, "uploads") && !strings.HasPrefix(name, bridge.FilesKind(""))
	})
}

type fixture struct {
	*node.Node
	t     *testing.T
	store *watchedStore
}

func start(t *testing.T) fixture {
	embedded := storetest.Must(bolt.Open(t.TempDir()))
	t.Cleanup(func() { storetest.Check(t, embedded.Close()) })
	store := &watchedStore{Store: embedded, documents: map[string]int{}}
	return fixture{node.New(store, node.Options{Policy: bridge.Policy{Retention: 4 * time.Hour}}), t, store}
}

func (f fixture) save(text string) []bridge.Attachment {
	return []bridge.Attachment{storetest.Must(f.Files.SaveOriginal(f.t.Context(), "a.log", strings.NewReader(text)))}
}

func (f fixture) ask(text string, files []bridge.Attachment) (bridge.Ticket, error) {
	return f.Waits.Ask(f.t.Context(), bridge.Request{Question: bridge.Question{Text: text, Attachments: files}, Asker: bridge.Asker{Session: "s"}})
}

func (f fixture) read(a bridge.Attachment) string {
	return string(storetest.Must(io.ReadAll(f.Files.OpenFile(f.t.Context(), a))))
}

func (f fixture) sweep() {
	storetest.Check(f.t, f.Files.Sweep(f.t.Context(), time.Now().Add(time.Second)))
}

func TestAFileComesBackWholeAndNoWriteGrowsWithIt(t *testing.T) {
	f := start(t)
	const chunk = 256 << 10
	for _, size := range []int{1, 511, chunk - 1, chunk, chunk + 1, 3 * chunk} {
		data := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		a := storetest.Must(f.Files.SaveFile(t.Context(), "../../.ssh/key\u202e", iotest.HalfReader(bytes.NewReader(data))))
		storetest.Equal(t, []any{a.Name, a.Size, f.read(a) == string(data)}, []any{"key", size, true})
	}
	storetest.Equal(t, slices.Max(slices.Collect(maps.Values(f.store.documents))), chunk)
}

func TestAnUploadThatFailsLeavesNothing(t *testing.T) {
	f := start(t)
	for want, content := range map[error]io.Reader{
		bridge.ErrFileEmpty:    strings.NewReader(""),
		bridge.ErrFileTooLarge: rand.NewChaCha8([32]byte{}), // It has no end.
		io.ErrUnexpectedEOF:    io.MultiReader(bytes.NewReader(make([]byte, 1<<20)), iotest.ErrReader(io.ErrUnexpectedEOF)),
	} {
		if _, err := f.Files.SaveFile(t.Context(), "a.bin", content); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		storetest.Equal(t, len(f.store.files()), 0)
	}
}

func TestARefusedOrRepeatedCallKeepsNoSecondCopy(t *testing.T) {
	f := start(t)
	first := storetest.Must(f.ask("Right?", f.save("one")))
	kept := f.store.files()

	storetest.Equal(t, storetest.Must(f.ask("Right?", f.save("one"))).WaitID, first.WaitID)
	blank := f.save("two")
	_, err := f.ask(" ", blank)
	f.Files.DiscardFiles(t.Context(), slices.Concat(blank, first.Wait.Question.Attachments)...)
	storetest.Equal(t, err != nil, true)
	storetest.Check(t, f.Waits.Cancel(t.Context(), bridge.Caller{}, first.WaitID, bridge.Actor{}))
	for _, id := range []string{first.WaitID, "wait_unknown"} {
		_, _, err = f.Waits.Answer(t.Context(), id, bridge.Answer{Attachments: f.save("late")}, bridge.Actor{})
		storetest.Equal(t, err != nil, true)
	}
	storetest.Equal(t, f.store.files(), kept)
	storetest.Equal(t, f.read(first.Wait.Question.Attachments[0]), "one")
}

func TestTheSameWordsWithAnotherFileAreAnotherQuestion(t *testing.T) {
	f := start(t)
	storetest.Must(f.ask("Right?", f.save("before")))
	storetest.Equal(t, storetest.Must(f.ask("Right?", f.save("after"))).Attached, false)
}

func TestTheSweepDeletesWhatACrashLeftAndNothingElse(t *testing.T) {
	f := start(t)
	f.save("never named")
	f.store.putErr = bridge.ErrUnavailable
	_, err := f.ask("Lost?", f.save("its wait was not stored"))
	storetest.Equal(t, errors.Is(err, bridge.ErrUnavailable), true)
	left := f.store.files()
	storetest.Check(t, f.Files.Sweep(t.Context(), time.Now().Add(-time.Minute)))
	storetest.Equal(t, f.store.files(), left)
	f.sweep()
	storetest.Equal(t, len(f.store.files()), 0)

	f.store.lands = true
	landed := f.save("its wait was stored, and the reply lost")
	_, err = f.ask("Landed?", landed)
	storetest.Equal(t, errors.Is(err, bridge.ErrUnavailable), true)
	f.Files.DiscardFiles(t.Context(), landed...)
	f.sweep()
	storetest.Equal(t, f.read(landed[0]), "its wait was stored, and the reply lost")
}

func TestAnAnswerThatIsSentAgainKeepsItsFiles(t *testing.T) {
	f := start(t)
	id, answer := storetest.Must(f.ask("Log?", nil)).WaitID, bridge.Answer{Source: "message 1", Attachments: f.save("log")}
	for _, f.store.putErr = range []error{bridge.ErrUnavailable, nil, nil} {
		_, _, err := f.Waits.Answer(t.Context(), id, answer, bridge.Actor{})
		storetest.Equal(t, err == nil, f.store.putErr == nil)
	}
	f.sweep()
	storetest.Equal(t, string(storetest.Must(f.Calls.Result(t.Context(), bridge.Call{WaitID: id})).Files[0].Data), "log")
}

func TestRetentionDeletesFilesWithTheirWaitOrMessage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(t)
		id := storetest.Must(f.ask("Log?", f.save("shown"))).WaitID
		_, _, err := f.Waits.Answer(t.Context(), id, bridge.Answer{Attachments: f.save("sent")}, bridge.Actor{})
		storetest.Check(t, err)
		storetest.Must(f.Waits.Notify(t.Context(), bridge.Asker{}, "", "Done", f.save("noted")...))
		storetest.Check(t, f.store.Save(t.Context(), bridge.FilesKind(id), "image-old", []byte("as format 1 stored it")))
		agent := storetest.Must(f.Roster.Report(t.Context(), bridge.Report{Asker: bridge.Asker{Conversation: "c"}, State: bridge.AgentWorking}))
		m := storetest.Must(f.Roster.Tell(t.Context(), agent.ID, bridge.Message{Attachments: f.save("told")}, bridge.Actor{}))
		storetest.Check(t, f.Roster.Settle(t.Context(), bridge.Asker{Conversation: "c"}, bridge.Outcome{IDs: []string{m.ID}, State: bridge.MessageDelivered}))
		kept := f.store.files()

		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() { f.Archive.Run(ctx) })
		running.Go(func() { f.Roster.Run(ctx) })
		running.Go(func() { f.Files.Run(ctx) })
		time.Sleep(3 * time.Hour)
		storetest.Equal(t, f.store.files(), kept)
		time.Sleep(3 * time.Hour)
		storetest.Equal(t, len(f.store.files()), 0)
	})
}

func TestAChannelOpensOnlyWhatItsViewShowsAndTextIsMasked(t *testing.T) {
	f := start(t)
	const log = "\b\astart\nDB_PASSWORD=hunter2hunter2\n"
	w := storetest.Must(f.ask("Log?", f.save(log))).Wait
	open := func(plan bridge.Plan) (string, error) {
		w.Deliveries = map[string]bridge.Delivery{"phone": {Unmasked: true}}
		v := w.ViewUnder("phone", plan)
		v.Opener = f.Files
		content, size, err := v.OpenFile(t.Context(), w.Question.Attachments[0].ID)
		if err != nil {
			return "", err
		}
		data := storetest.Must(io.ReadAll(content))
		storetest.Equal(t, size, len(data))
		return string(data), nil
	}
	storetest.Equal(t, storetest.Must(open(bridge.Plan{})), "\b\astart\nDB_PASSWORD=‹masked›\n")
	storetest.Equal(t, storetest.Must(open(bridge.Plan{Unmasked: true})), log)
	for _, detail := range []bridge.Detail{bridge.DetailQuestion, bridge.DetailLink} {
		_, err := open(bridge.Plan{Detail: detail})
		storetest.Equal(t, err, bridge.ErrNotFound)
	}
}
