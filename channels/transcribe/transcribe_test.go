package transcribe_test

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/channels/transcribe"
	fake "github.com/askbridge/askbridge/channels/transcribe/transcribetest"
)

func TestEachChatsRecordingBecomesTextOnEachService(t *testing.T) {
	const said = "Use Postgres. 然后部署。"
	openAI := fake.OpenAI(t).URL
	for _, address := range []string{openAI, openAI + "/", openAI + "/audio/transcriptions", fake.Whisper(t, true).URL} {
		client := transcribe.New(address, "whisper-1", fake.Key)
		for name, audio := range map[string][]byte{"voice.ogg": fake.Ogg(said), "Audio Clip (12.30).M4A": fake.M4A(said), "audio_message.webm": fake.WebM(said)} {
			if got, err := client.Text(t.Context(), name, bytes.NewReader(audio)); got != said || err != nil {
				t.Errorf("%s at %s = %q, %v", name, address, got, err)
			}
		}
		if got, err := client.Text(t.Context(), "voice.ogg", bytes.NewReader(fake.Ogg(""))); got != "" || err != nil {
			t.Errorf("silence at %s = %q, %v", address, got, err)
		}
		if err := client.Check(t.Context()); err != nil {
			t.Errorf("check of %s: %v", address, err)
		}
	}
}

func TestAFailureNamesItsFixAndNoPartOfTheKey(t *testing.T) {
	const wrongKey = "sk-wrong-key-9876"
	replying := func(status int, body string) *httptest.Server {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		}))
		t.Cleanup(server.Close)
		return server
	}
	openAI, stopped := fake.OpenAI(t).URL, replying(http.StatusOK, "")
	stopped.Close()
	for _, c := range []struct{ address, model, key, want string }{
		{openAI, "whisper-1", wrongKey, "check api_key"},
		{openAI, "whisper-9", fake.Key, "check model"},
		{strings.TrimSuffix(openAI, "/v1"), "whisper-1", fake.Key, "check url"},
		{fake.Whisper(t, false).URL, "whisper-1", "", "--convert"},
		{replying(http.StatusOK, `{"error":"failed to read audio data"}`).URL, "whisper-1", "", "--convert"},
		{replying(http.StatusOK, "<html>").URL, "whisper-1", "", "check url"},
		{replying(http.StatusBadGateway, `{"error":"upstream refused `+wrongKey+`"}`).URL, "whisper-1", wrongKey, "upstream refused"},
		{stopped.URL + "/?key=9876", "whisper-1", "", "check that it is running"},
	} {
		err := transcribe.New(c.address, c.model, c.key).Check(t.Context())
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "sk-") || strings.Contains(err.Error(), "=9876") {
			t.Errorf("%+v gave: %v", c, err)
		}
	}
}
