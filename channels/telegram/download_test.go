package telegram

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/askbridge/askbridge/channels"
	tg "github.com/askbridge/askbridge/channels/telegram/telegramtest"
)

func TestSelfHostedBotAPI(t *testing.T) {
	fake := tg.Start(t)
	client, err := channels.Spec{}.HTTPClient()
	if err != nil {
		t.Fatal(err)
	}
	a := &api{base: fake.URL, token: tg.Token, client: client}
	fake.Send(tg.Post{From: tg.Ada, Document: &tg.File{Data: []byte("picture")}})

	fake.SelfHost("")
	if _, err := a.open(t.Context(), "file1"); !errors.Is(err, errNoFiles) {
		t.Errorf("without --local, the error is %v", err)
	}

	dir := t.TempDir()
	fake.SelfHost(dir)
	file, err := a.open(t.Context(), "file1")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if data, err := io.ReadAll(file); string(data) != "picture" {
		t.Errorf("with --local, got %q, %v", data, err)
	}

	outside := filepath.Join(dir, "notes.txt")
	if err := os.WriteFile(outside, []byte("not the bot's"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{outside, dir + "/4242~fake-Secret_ofTheTestBot/../notes.txt"} {
		if _, err := a.openLocal(path); err == nil {
			t.Errorf("opened %s, outside the bot's folder", path)
		}
	}
}
