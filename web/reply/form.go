package reply

import (
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/rest"
)

// maxDiscard bounds how much of an upload that cannot be used is read and thrown away.
const maxDiscard = 2 * rest.MaxUpload

// fromBrowser reports whether a POST is a page's form, whose sender reads HTML.
func fromBrowser(r *http.Request) bool {
	return strings.Contains(r.Header.Get("Accept"), "text/html") && !strings.Contains(r.Header.Get("Content-Type"), "json")
}

// readForm returns the answer in a form, and with an error as much of it as came
// first. That includes the text, which the page puts ahead of the files. While the
// token is not verified, no more than a text's worth of the body is read, and no file is stored.
func (s *handler) readForm(w http.ResponseWriter, r *http.Request, q bridge.Question, verified bool) (bridge.Answer, error) {
	body, files := r.Body, s.files
	if !verified {
		r.Body, files = io.NopCloser(io.LimitReader(body, rest.MaxBody)), nil
	}
	answer, err := rest.ReadAnswer(w, r, files)
	if err != nil {
		// A browser that is cut off in mid-upload shows its own error page, and not ours with the text.
		_, _ = io.CopyN(io.Discard, body, maxDiscard)
	}
	for i, value := range answer.Selected {
		answer.Selected[i] = choiceOf(q, value)
	}
	readSteps(q, answer.Steps)
	return answer, err
}

// choiceOf returns the choice that a button's value stands for. They differ when the
// label has a carriage return or a NUL, which do not survive HTML and a form.
func choiceOf(q bridge.Question, value string) string {
	if slices.Contains(q.Choices(), value) {
		return value
	}
	mangle := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "\uFFFD")
	for _, choice := range q.Choices() {
		if mangle.Replace(choice) == value {
			return choice
		}
	}
	return value
}

// source names one answer from one showing of the form, so that a double tap or a
// reload is not told that it lost to itself.
func source(formID string, a bridge.Answer) string {
	digest := sha256.New()
	fmt.Fprintf(digest, "%q %q %q %q %t %s", formID, a.Text, a.Selected, a.Steps, a.ForSession, bridge.DigestFiles(a.Attachments))
	return fmt.Sprintf("form:%x", digest.Sum(nil)[:16])
}
