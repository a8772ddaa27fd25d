package rest_test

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

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/node"
	"github.com/askbridge/askbridge/queue/bolt"
	"github.com/askbridge/askbridge/queue/storetest"
	"github.com/askbridge/askbridge/web/rest"
)

func readAnswer(store bridge.Files, kind, body string) (bridge.Answer, error) {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("Content-Type", kind)
	return rest.ReadAnswer(httptest.NewRecorder(), r, store)
}

func FuzzAnswerReadsAlikeInEachEncodingAndNeverInPart(f *testing.F) {
	// Cuts in the first part's headers, in its text, in a later part's headers, and none.
	for _, cut := range []uint16{89, 125, 230, 999} {
		f.Add("yes\nbut not; a=b&c+%", "{中}", []byte("\r\n--"), cut)
	}
	embedded := storetest.Must(bolt.Open(f.TempDir()))
	defer embedded.Close()
	store := node.New(embedded, node.Options{}).Files
	f.Fuzz(func(t *testing.T, message, option string, image []byte, cut uint16) {
		if !utf8.ValidString(message) || !utf8.ValidString(option) || strings.Contains(message+option, "\r") {
			return
		}
		typed := strings.NewReplacer("\n", "\r\n").Replace
		var upload bytes.Buffer
		parts := multipart.NewWriter(&upload)
		_ = parts.WriteField("message", typed(message))
		_ = parts.WriteField("options", typed(option))
		file, _ := parts.CreateFormFile("images", "a.png")
		_, _ = file.Write(image)
		_ = parts.Close()
		object, _ := json.Marshal(map[string]any{"message": message, "options": []string{option}})

		const form = "application/x-www-form-urlencoded"
		for _, body := range [][2]string{
			{"application/json", string(object)}, {form, string(object)},
			{form, url.Values{"message": {typed(message)}, "options": {typed(option)}}.Encode()},
			{parts.FormDataContentType(), upload.String()},
		} {
			if a, err := readAnswer(store, body[0], body[1]); err != nil || a.Text != message || !slices.Equal(a.Selected, []string{option}) {
				t.Fatalf("%q reads as %+v: %v", body, a, err)
			}
		}
		// An upload that breaks off must not pass for a shorter answer.
		sent := upload.String()[:min(int(cut), upload.Len())]
		a, err := readAnswer(store, parts.FormDataContentType(), sent)
		whole := a.Text == message && len(a.Attachments) == 1 && (len(image) == 0 || a.Attachments[0].SHA256 == fmt.Sprintf("%x", sha256.Sum256(image)))
		if err == nil && !whole || err != nil && rest.Translate(err).HTTPStatus != http.StatusBadRequest {
			t.Fatalf("%q reads as %+v: %v", sent, a, err)
		}
	})
}
