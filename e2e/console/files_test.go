package console

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func attachment(name string, data []byte) client.Upload {
	return client.Upload{Name: name, Open: func() io.Reader { return bytes.NewReader(data) }}
}

func TestAnAgentsImagesAreInlineAndItsOtherFilesDownload(t *testing.T) {
	axe, p := axeSource(t), start(t)
	p.beforeLoad(axe)
	files := []client.Upload{attachment("page.png", picture(t)), attachment("report.html", []byte("<script>alert(1)</script>"))}
	w := p.create(client.Question{Prompt: client.Prompt{Question: "Does this look right?", YesNo: true}, Attachments: files})
	news, err := p.home.Client().Notify(t.Context(), client.Notification{Message: "Done", Attachments: files})
	harness.Must(t, err)
	for _, id := range []string{news, w.ID} {
		p.visit("/?wait=" + id)
		p.Until(`document.querySelector(".attachments img").naturalWidth === 64`)
		p.run(`window.link = document.querySelector(".attachments [download='report.html']");
			addEventListener("click", (event) => { window.downloads = !event.defaultPrevented; event.preventDefault() });
			link.click()`)
		p.check(`downloads && await (await fetch(link.href)).text() === "<script>alert(1)</script>"`)
	}
	p.upload("attachments", "server.log", []byte("line 1"))
	p.UntilText("server.log")
	p.auditBothSizes("files")
}

func TestAnyFileIsAttachedWithinTheLimitsAndOutlivesAFailedSend(t *testing.T) {
	p := start(t)
	p.keepToasts()
	w := p.ask("Send me the log")
	p.visit("/")
	p.showing(w)
	log := filepath.Join(t.TempDir(), "server.log")
	harness.Must(t, os.WriteFile(log, []byte("line 1\r\n"), 0o600))
	p.Do(chromedp.SetUploadFiles(chromedp.CSS("[type=file]"), []string{log}))
	p.UntilText("server.log")
	harness.Must(t, os.WriteFile(log, []byte("the log has moved on"), 0o600))
	p.run(fmt.Sprintf(`const dataTransfer = new DataTransfer();
		dataTransfer.items.add(new File(["\0\0\0\x18ftypheic"], "IMG_1.HEIC", {type: "image/heic"}));
		dataTransfer.items.add(new File([new Uint8Array(%d)], "huge.bin"));
		document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))`, bridge.MaxFileBytes+1))
	p.UntilText("huge.bin was not attached: it is over")
	p.UntilText(fmt.Sprintf("Up to %d files of any kind, %d MiB each", bridge.MaxAttachments, bridge.MaxFileBytes>>20))
	p.count(".composer .file .title", 2)

	p.key("Here")
	p.server.Kill()
	p.controlEnter()
	p.UntilText("Not delivered")
	p.home.Serve()
	p.visit("/")
	p.showing(w)
	p.controlEnter()
	p.wantAnswer(w, "Here")
	p.press("View")
	p.count(".outcome [download]", 2)
	p.check(`await (await fetch(document.querySelector("[download='server.log']").href)).text() === "line 1\r\n"`)
	p.has("[download='IMG_1.HEIC']")
}
