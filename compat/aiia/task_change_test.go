package aiia

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/storetest"
)

func FuzzSubmissionReadsAlikeInEachEncodingAndNeverInPart(f *testing.F) {
	// Cuts in the first part's headers, in its text, in a later part's headers, and none.
	for _, cut := range []uint16{89, 125, 230, 999} {
		f.Add("yes\nbut not; a=b&c+%", `"中"`, []byte("\r\n--"), cut)
	}
	store := storetest.Must(bolt.Open(f.TempDir()))
	defer store.Close()
	api := &API{Files: node.New(store, node.Options{}).Files}
	read := func(kind, body string) (submission, error) {
		r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.Header.Set("Content-Type", kind)
		return api.readSubmission(httptest.NewRecorder(), r)
	}
	f.Fuzz(func(t *testing.T, text, option string, image []byte, cut uint16) {
		if !utf8.ValidString(text) || !utf8.ValidString(option) || strings.Contains(text, "\r") {
			return
		}
		options, _ := json.Marshal([]string{option})
		form := url.Values{"feedback_text": {strings.ReplaceAll(text, "\n", "\r\n")}, "selected_options": {string(options)}}
		var upload bytes.Buffer
		parts := multipart.NewWriter(&upload)
		for _, name := range []string{"feedback_text", "selected_options"} {
			_ = parts.WriteField(name, form.Get(name))
		}
		file, _ := parts.CreateFormFile("image_0", "a.png")
		_, _ = file.Write(image)
		_ = parts.Close()
		object, _ := json.Marshal(map[string]any{"feedback_text": text, "selected_options": []string{option}})

		for kind, body := range map[string]string{
			"application/json": string(object), "application/x-www-form-urlencoded": form.Encode(), parts.FormDataContentType(): upload.String(),
		} {
			if s, err := read(kind, body); err != nil || s.Text != text || !slices.Equal(s.Selected, []string{option}) {
				t.Fatalf("%q reads as %+v: %v", body, s, err)
			}
		}
		sent := upload.String()[:min(int(cut), upload.Len())]
		if s, err := read(parts.FormDataContentType(), sent); err == nil && (s.Text != text || len(s.Attachments) != 1 || len(image) > 0 && s.Attachments[0].SHA256 != fmt.Sprintf("%x", sha256.Sum256(image))) {
			t.Fatalf("%q reads as %+v", sent, s)
		}
	})
}
