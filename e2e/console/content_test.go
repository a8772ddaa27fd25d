package console

import (
	"strconv"
	"testing"

	"github.com/askbridge/askbridge/internal/harness"
	"github.com/askbridge/askbridge/web/client"
)

func TestQuestionIsUnchangedInTheHeadingAndTheList(t *testing.T) {
	const question = `Run rm -rf **/tmp/** build/*/cache/* on __init__.py in C:\dir\* for 2**3**4 &amp; $5-10$?`
	const diff = "@@ -1,2 +1,2 @@\n- import __main__\n+ <!-- a*b*c -->\n  kept"
	p := start(t)
	p.visit("/")
	w := p.create(client.Question{Prompt: client.Prompt{
		Question: question, YesNo: true,
		Context: "It is **safe**, *I think*:\n\n1. Stop `api`\n7. Copy ~/x ~/y\n\n" + diff + "\n\nmake \\\n    all\n\n[ref]: /path \"title\"",
	}})
	p.showing(w)
	p.check(`document.querySelector("h1.markdown").textContent === ` + strconv.Quote(question))
	p.Until(`[...document.querySelectorAll(".title")].some((row) => row.textContent === ` + strconv.Quote(question) + `)`)
	harness.Contains(t, p.Text(), diff, "make \\\n    all", `[ref]: /path "title"`)
	p.Screenshot("content")
}
