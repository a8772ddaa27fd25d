package limits

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"mime/multipart"
	"slices"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestABodyOverItsLimitIsRefusedBeforeItIsSent(t *testing.T) {
	s := start(t)
	w := s.Create(client.Prompt{Question: "Open"})
	const over = 4<<20 + 1
	for _, route := range []string{
		"/api/waits", "/api/waits/create-and-wait", "/api/notifications", "/api/waits/" + w.ID + "/respond", s.link(w),
		"/api/settings", "/api/threads", "/api/tasks", "/api/submit", "/mcp", "/sse",
	} {
		harness.Contains(t, s.send("POST "+route, length(over)).reply(), "413 ", "limit of 4 MiB")
	}
	harness.Contains(t, s.send("POST /api/console/sign-in", length(16<<10+1)).reply(), "413 ", "limit of 16384 bytes")
	harness.Contains(t, s.send("POST /api/waits", length(over), "X-Turn-Mcp-Api-Key: wrong").reply(), "401 ")
	harness.Contains(t, s.send("POST "+s.link(w)+"x", length(over)).reply(), "404 ")
	harness.Contains(t, s.send("GET /healthz", "Cookie: "+strings.Repeat("x", 1<<20+8<<10)).reply(), "431 ")

	chunked := s.send("POST /api/waits", "Transfer-Encoding: chunked")
	_, err := fmt.Fprintf(chunked, "%x\r\n%s\r\n", over, make([]byte, over))
	harness.Must(t, err)
	harness.Contains(t, chunked.reply(), "413 ", "limit of 4 MiB")

	// As Python's client does, this one reads nothing until it has sent more than the sockets can hold.
	body := make([]byte, 16<<20)
	whole := s.send("POST /api/waits", length(len(body)))
	_, err = whole.Write(body)
	harness.Must(t, err)
	harness.Contains(t, whole.reply(), "413 ", "limit of 4 MiB")
	s.AwaitOpen(1)
}

func TestAFieldOverItsLimitIsNamedAndNothingIsStored(t *testing.T) {
	s := start(t)
	w := s.Create(client.Prompt{Question: "Open"})
	long, labels := func(n int) string { return strings.Repeat("x", n+1) }, harness.Args{}
	for i := range 21 {
		labels[fmt.Sprint(i)] = "x"
	}
	for _, c := range []struct {
		field string
		value any
		limit string
	}{
		{"question", long(1_000_000), "1000000"},
		{"options", slices.Repeat([]string{"x"}, 101), "100"},
		{"labels", labels, "20"},
		{"labels", harness.Args{"": long(1000)}, "1000"},
		{"header", long(200), "200"},
		{"key", long(200), "200"},
		{"sessionId", long(200), "200"},
		{"dir", long(4096), "4096"},
		{"timeoutSeconds", 365*24*3600 + 1, "31536000"},
	} {
		body := harness.Args{"question": "?"}
		body[c.field] = c.value
		harness.Contains(t, s.Expect(400, "POST /api/waits", object(body)).Body, `"field":"`+c.field, " "+c.limit)
	}
	harness.Contains(t, s.Expect(400, "POST "+s.link(w), object(harness.Args{"message": long(1_000_000)})).Body, "the most is 1000000")
	harness.Contains(t, s.Expect(400, "POST /api/waits/"+w.ID+"/extend", `{"seconds": 3601}`).Body, "30-3600")
	harness.Contains(t, s.Expect(400, "POST /mcp", "{}", "Mcp-Session-Id", long(100)).Body, "at most 100")
	harness.Contains(t, s.Expect(200, "GET /api/history?limit=1001", "").Body, `"limit":1000`, `"total":0`)
	s.AwaitOpen(1)
}

func TestAFileOverALimitIsLeftOutOfItsAnswer(t *testing.T) {
	s := start(t)
	var small, body bytes.Buffer
	harness.Must(t, png.Encode(&small, image.NewGray(image.Rect(0, 0, 1, 1))))
	claimsTooMany := []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00")
	form := multipart.NewWriter(&body)
	harness.Must(t, form.WriteField("message", "Like these"))
	for _, data := range append([][]byte{make([]byte, 50<<20+1), claimsTooMany}, slices.Repeat([][]byte{small.Bytes()}, 11)...) {
		file, _ := form.CreateFormFile("images", "a.png")
		_, _ = file.Write(data)
	}
	harness.Must(t, form.Close())

	wait := "/api/waits/" + s.Create(client.Prompt{Question: "How?"}).ID
	harness.Contains(t, s.Expect(200, "POST "+wait+"/respond", body.String(), "Content-Type", form.FormDataContentType()).Body,
		"a.png: it is over 50 MiB", "at most 10 files")
	if got := s.Expect(200, "GET "+wait+"/result", "").JSON; got["answer"] != "Like these" || len(got["images"].([]any)) != 9 || len(got["files"].([]any)) != 1 {
		t.Errorf("the agent got %v", got)
	}
}

func TestASetLimitNamesItsSetting(t *testing.T) {
	s := start(t, "[limits]\nopen_waits = 2\nopen_waits_per_session = 1\nquestion_chars = 10\nanswer_chars = 5\nbody_bytes = 1024")
	ask := func(status int, question, session string) string {
		return s.Expect(status, "POST /api/waits", object(harness.Args{"question": question, "sessionId": session})).Body
	}
	harness.Contains(t, ask(400, "Eleven long", "a"), "the most is 10 (limits.question_chars)")
	ask(201, "One?", "a")
	harness.Contains(t, ask(409, "Two?", "a"), "limit 1)", "limits.open_waits_per_session")
	ask(201, "Two?", "b")
	harness.Contains(t, ask(409, "Three?", "c"), "limit 2)", `limits.open_waits"`)

	respond := "POST /api/waits/" + s.AwaitOpen(2)[0].ID + "/respond"
	harness.Contains(t, s.Expect(400, respond, `{"message": "Longer"}`).Body, "max=5", "limits.answer_chars")
	for _, route := range []string{"POST /api/waits", respond, "POST /mcp"} {
		harness.Contains(t, s.send(route, length(1025)).reply(), "413 ", "1024 bytes", "limits.body_bytes")
	}
	// Calling a body an upload does not lift the limit.
	for _, route := range []string{"POST /mcp", "POST /sse", "POST /api/import"} {
		for _, kind := range []string{"application/json", "multipart/form-data"} {
			harness.Contains(t, s.Expect(413, route, strings.Repeat("x", 1025), "Content-Type", kind).Body, "limits.body_bytes")
		}
	}
	for _, kind := range []string{"multipart/form-data", "multipart/mixed"} {
		if reply := s.Request("POST /api/notifications", object(harness.Args{"message": strings.Repeat("x", 2000)}), "Content-Type", kind); reply.Status < 400 {
			t.Errorf("%s gives %d", kind, reply.Status)
		}
	}
	s.AwaitOpen(2)
}
