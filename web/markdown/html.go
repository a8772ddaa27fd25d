package markdown

import (
	"fmt"
	"io"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/util"

	"github.com/askbridge/askbridge/internal/markup"
)

// HTML is markup that is safe to put in a page as it stands. Convert only escaped text to it.
type HTML string

// Render writes the markup unchanged, which makes it a node of a gomponents view.
func (h HTML) Render(w io.Writer) error {
	_, err := io.WriteString(w, string(h))
	return err
}

// write returns the HTML of a parsed node.
func write(node ast.Node, source []byte) HTML {
	var out strings.Builder
	r := renderer.NewRenderer(renderer.WithNodeRenderers(markup.InOrder([]renderer.NodeRenderer{
		&writer{source: source, code: newHighlighter()},
		html.NewRenderer(),
		extension.NewTableHTMLRenderer(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)),
		extension.NewStrikethroughHTMLRenderer(),
	})...))
	_ = r.Render(&out, source, node) // Neither a Builder nor any node's renderer fails.
	return HTML(out.String())
}

// writer renders the nodes whose HTML differs from goldmark's own.
type writer struct {
	source []byte
	code   *highlighter
	// formulas and formulaBytes count what has been offered for typesetting.
	formulas, formulaBytes int
	// linked is the link being written, inside which no other may open.
	linked ast.Node
}

// RegisterFuncs implements [renderer.NodeRenderer].
func (w *writer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	// around registers the HTML that goes before a node's children and after them.
	around := func(kind ast.NodeKind, html func(n ast.Node, entering bool) string) {
		r.Register(kind, func(out util.BufWriter, _ []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			_, err := out.WriteString(html(n, entering))
			return ast.WalkContinue, err
		})
	}
	leaf := func(kind ast.NodeKind, html func(n ast.Node) string) {
		around(kind, func(n ast.Node, entering bool) string {
			if !entering {
				return ""
			}
			return html(n)
		})
	}
	around(ast.KindHeading, heading)
	around(extast.KindTable, table)
	around(ast.KindLink, w.link)
	around(ast.KindImage, w.link)
	leaf(ast.KindText, w.text)
	leaf(ast.KindAutoLink, w.autoLink)
	leaf(ast.KindCodeBlock, w.codeBlock)
	leaf(ast.KindFencedCodeBlock, w.codeBlock)
	leaf(extast.KindTaskCheckBox, task)
	leaf(kindMath, func(n ast.Node) string { return w.math(n.(*mathNode).formula) })
	leaf(kindMathBlock, func(n ast.Node) string { return "<p>" + w.math(n.(*mathBlock).formula) + "</p>\n" })
}

// text keeps backslashes and character references as they were written.
func (w *writer) text(n ast.Node) string {
	t := n.(*ast.Text)
	if t.SoftLineBreak() || t.HardLineBreak() {
		return escape(t.Value(w.source)) + "<br>"
	}
	return escape(t.Value(w.source))
}

func heading(n ast.Node, entering bool) string {
	level := min(n.(*ast.Heading).Level+1, 6)
	if entering {
		return fmt.Sprintf("<h%d>", level)
	}
	return fmt.Sprintf("</h%d>\n", level)
}

// table scrolls in a box of its own, which a keyboard can reach.
func table(_ ast.Node, entering bool) string {
	if entering {
		return `<div class="table" tabindex="0"><table>` + "\n"
	}
	return "</table></div>\n"
}

// task is a character and not an input, which would look like part of the answer's form.
func task(n ast.Node) string {
	if n.(*extast.TaskCheckBox).IsChecked {
		return `<span class="task">☑</span> `
	}
	return `<span class="task">☐</span> `
}

// link writes a link, or an image as a link, since loading one would tell its host
// what is in the address. One inside another has its address shown as text.
func (w *writer) link(n ast.Node, entering bool) string {
	var destination, title []byte
	switch n := n.(type) {
	case *ast.Link:
		destination, title = n.Destination, n.Title
	case *ast.Image:
		destination, title = n.Destination, n.Title
	}
	if entering {
		href := string(util.URLEscape(destination, true))
		if w.linked != nil || !markup.Followable(href) {
			return ""
		}
		w.linked = n
		return anchor(href)
	}
	var out string
	if !n.HasChildren() {
		out = escape(destination)
	}
	if w.linked == n {
		w.linked = nil
		out += "</a>"
	} else if n.HasChildren() && len(destination) > 0 {
		out += " (" + escape(destination) + ")"
	}
	if len(title) > 0 {
		out += " “" + escape(title) + "”"
	}
	return out
}

func (w *writer) autoLink(n ast.Node) string {
	link := n.(*ast.AutoLink)
	href, label := string(util.URLEscape(link.URL(w.source), false)), escape(link.Label(w.source))
	if link.AutoLinkType == ast.AutoLinkEmail {
		href = "mailto:" + href
	}
	switch {
	case w.linked == nil && markup.Followable(href):
		return anchor(href) + label + "</a>"
	case w.source[n.Pos()] == '<': // As in Box<std::io::Error>, which Markdown takes for an address.
		return "&lt;" + label + "&gt;"
	default:
		return label
	}
}

// anchor opens in a new tab, so that following a link never costs a half-written answer.
func anchor(href string) string {
	return `<a href="` + escape([]byte(href)) + `" rel="noopener noreferrer" target="_blank">`
}

func (w *writer) codeBlock(n ast.Node) string {
	code := n.Lines().Value(w.source)
	var info []byte
	if fenced, ok := n.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
		info = fenced.Info.Segment.Value(w.source)
	}
	if string(info) == "math" {
		return "<p>" + w.math(formula{delimiters{display: true}, code}) + "</p>\n"
	}
	language, more, _ := strings.Cut(strings.ToLower(string(info)), " ")
	body, known := w.code.highlight(language, string(code))
	block := `<pre tabindex="0"><code>` + body + "</code></pre>\n"
	// What follows the fence is text too, unless it only names the language.
	if more != "" || !known {
		return `<p class="caption">` + escape(info) + "</p>\n" + block
	}
	return block
}

func escape(text []byte) string { return string(util.EscapeHTML(text)) }
