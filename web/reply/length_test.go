package reply

import (
	"net/http"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestAnswerOverTheConfiguredLengthIsRefusedAndShownAgain(t *testing.T) {
	f := start(t)
	f.SetPolicy(bridge.Policy{AnswerChars: 5})
	id, link := f.ask(bridge.Question{Text: "Which?"})
	const rule = "has 6 characters; the most is 5 (limits.answer_chars)"
	page := f.do(http.MethodPost, link, strings.NewReader("message=Zanzib"), "Content-Type", "application/x-www-form-urlencoded", "Accept", "text/html")
	for _, reply := range []response{page, f.postJSON(link, `{"message": "Zanzib"}`)} {
		if reply.Code != http.StatusBadRequest || !strings.Contains(reply.Body.String(), rule) {
			t.Errorf("got %d: %s", reply.Code, reply.Body)
		}
	}
	if !strings.Contains(page.Body.String(), "Zanzib") || !f.wait(id).Open() {
		t.Errorf("the text is lost, or was taken: %s", page.Body)
	}
	if reply := f.postJSON(link, `{"message": "五个字刚好"}`); reply.Code != http.StatusOK {
		t.Errorf("five characters give %d", reply.Code)
	}
}
