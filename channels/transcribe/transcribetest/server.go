// Package transcribetest has strict fakes of two transcription services: OpenAI's, after its published
// API, and whisper.cpp's server, after its source. The first has not been compared with the live service.
//
// They recognize no speech. [Ogg], [M4A] and [WebM] make recordings that carry their own words.
package transcribetest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

// Key is the one key that OpenAI's fake takes.
const Key = "sk-fake-transcription-key-1234"

const (
	maxUpload = 25 << 20
	spoken    = "\x00spoken:"

	oggStart, m4aStart, webmStart = "OggS\x00", "\x00\x00\x00\x18ftypM4A ", "\x1a\x45\xdf\xa3"
)

// Ogg is a voice note from Telegram.
func Ogg(words string) []byte { return []byte(oggStart + "OpusHead" + spoken + words) }

// M4A is a clip from Slack on a phone.
func M4A(words string) []byte { return []byte(m4aStart + spoken + words) }

// WebM is a clip from Slack in a browser.
func WebM(words string) []byte { return []byte(webmStart + spoken + words) }

// Server is a fake.
type Server struct {
	// URL is the value for url under [transcribe].
	URL string
	// Down makes every request fail with a 500.
	Down atomic.Bool
	// Calls counts the requests.
	Calls atomic.Int64
}

type object = map[string]any

func start(t testing.TB, base, route string, handle func(*http.Request) (status int, body any)) *Server {
	s, mux := &Server{}, http.NewServeMux()
	mux.HandleFunc("POST "+base+route, func(w http.ResponseWriter, r *http.Request) {
		s.Calls.Add(1)
		status, body := handle(r)
		if s.Down.Load() {
			status, body = http.StatusInternalServerError, "Internal Server Error"
		}
		w.WriteHeader(status)
		if text, plain := body.(string); plain {
			_, _ = io.WriteString(w, text) // the client may have gone
			return
		}
		_ = json.NewEncoder(w).Encode(body) // the client may have gone
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.URL = server.URL + base
	return s
}

// OpenAI starts a fake of OpenAI's API.
func OpenAI(t testing.TB) *Server {
	refuse := func(status int, code, message string) (int, any) {
		return status, object{"error": object{"message": message, "type": "invalid_request_error", "code": code}}
	}
	return start(t, "/v1", "/audio/transcriptions", func(r *http.Request) (int, any) {
		name, audio := upload(r)
		key, _ := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
		format, known := map[string]string{".ogg": oggStart, ".oga": oggStart, ".m4a": m4aStart, ".mp4": m4aStart, ".webm": webmStart}[path.Ext(name)]
		switch {
		case key != Key:
			return refuse(http.StatusUnauthorized, "invalid_api_key", "Incorrect API key provided: "+key[:min(len(key), 8)]+"***"+key[max(len(key)-4, 0):])
		case len(audio) > maxUpload:
			return refuse(http.StatusRequestEntityTooLarge, "", "Maximum content size limit exceeded")
		case !slices.Contains([]string{"whisper-1", "gpt-4o-transcribe", "gpt-4o-mini-transcribe"}, r.FormValue("model")):
			return refuse(http.StatusNotFound, "model_not_found", "The model does not exist")
		case !slices.Contains([]string{"", "json"}, r.FormValue("response_format")):
			return refuse(http.StatusBadRequest, "unsupported_value", "Not every model has that response_format")
		case !known || !bytes.HasPrefix(audio, []byte(format)):
			return refuse(http.StatusBadRequest, "", "Invalid file format.")
		}
		return http.StatusOK, object{"text": words(audio)}
	})
}

// Whisper starts a fake of whisper.cpp's server. Without convert, its --convert, that reads no format that a chat sends.
func Whisper(t testing.TB, convert bool) *Server {
	return start(t, "/inference", "", func(r *http.Request) (int, any) {
		_, audio := upload(r)
		switch {
		case audio == nil, !convert:
			return http.StatusBadRequest, "Invalid request"
		case !slices.ContainsFunc([]string{oggStart, m4aStart, webmStart}, func(start string) bool { return bytes.HasPrefix(audio, []byte(start)) }):
			return http.StatusInternalServerError, object{"error": "FFmpeg conversion failed."}
		case words(audio) == "":
			return http.StatusOK, object{"text": " [BLANK_AUDIO]\n"}
		}
		return http.StatusOK, object{"text": " " + strings.ReplaceAll(words(audio), ". ", ".\n ") + "\n"}
	})
}

// upload returns the request's file, or nothing.
func upload(r *http.Request) (name string, audio []byte) {
	file, header, err := r.FormFile("file")
	if err != nil {
		return "", nil
	}
	defer file.Close()
	audio, _ = io.ReadAll(file) // it has been read once already
	return header.Filename, audio
}

func words(audio []byte) string {
	_, said, _ := bytes.Cut(audio, []byte(spoken))
	return string(said)
}
