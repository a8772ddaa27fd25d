package reply

import (
	"fmt"
	"net/url"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"github.com/askbridge/askbridge/bridge"
)

// gallery shows the agent's images in place, and lists its other files.
func gallery(p *page) g.Node {
	images, files := bridge.SplitImages(p.wait.Question.Attachments)
	return g.Group{
		g.Map(images, func(a bridge.Attachment) g.Node {
			return h.A(h.Class("picture"), h.Href(p.fileURL(a)), h.Img(h.Src(p.fileURL(a)), h.Alt(a.Name)))
		}),
		fileList(p, files),
	}
}

// fileList has a link to each of some files.
func fileList(p *page, files []bridge.Attachment) g.Node {
	return g.If(len(files) > 0, h.Ul(h.Class("files"), g.Map(files, func(a bridge.Attachment) g.Node {
		return h.Li(h.A(h.Href(p.fileURL(a)), h.Dir("auto"), g.Text(bridge.FileName(a.Name))), g.Text(" "), h.Small(g.Text(byteSize(a.Size))))
	})))
}

// fileURL is relative, so that it holds behind a proxy that adds a path.
func (p *page) fileURL(a bridge.Attachment) string { return p.token + "/files/" + url.PathEscape(a.ID) }

func byteSize(n int) string {
	if n < 1<<20 {
		return fmt.Sprintf("%d KB", (n+1023)>>10)
	}
	return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
}
