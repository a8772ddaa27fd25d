package reply

import (
	"bytes"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
)

func TestPageShowsImagesInPlaceAndOffersOtherFilesAsDownloads(t *testing.T) {
	f := start(t)
	const script = "<html><script>alert(1)</script>"
	shot, err := f.Files.SaveOriginal(t.Context(), "shot.png", bytes.NewReader(picture(t)))
	must(t, err)
	report, err := f.Files.SaveOriginal(t.Context(), "<b>.html", strings.NewReader(script))
	must(t, err)
	id, _ := f.ask(bridge.Question{Text: "Does this look right?", Attachments: []bridge.Attachment{shot, report}})
	link := f.link(id, bridge.Link{ReadOnly: true})
	token := link[strings.LastIndex(link, "/")+1:]
	f.get(link).has(200, `<img src="`+token+"/files/"+shot.ID+`" alt="shot.png">`, "&lt;b&gt;.html</a>")

	if got := f.get(link + "/files/" + shot.ID); got.Header().Get("Content-Type") != "image/png" || !bytes.Equal(got.Body.Bytes(), picture(t)) {
		t.Errorf("the image came with %v", got.Header())
	}
	got := f.get(link + "/files/" + report.ID)
	got.has(200, script)
	for name, want := range map[string]string{
		"Content-Type": "application/octet-stream", "Content-Disposition": `attachment; filename="<b>.html"`,
		"X-Content-Type-Options": "nosniff", "Content-Security-Policy": "default-src 'none'; sandbox",
	} {
		if got.Header().Get(name) != want {
			t.Errorf("%s is %q, want %q", name, got.Header().Get(name), want)
		}
	}

	_, other := f.ask(retries())
	f.get(other + "/files/" + shot.ID).has(404)
	f.get(link + "x/files/" + shot.ID).has(404)
}
