package tex

import "strings"

const thinSpace = `<mspace width="0.167em"></mspace>`

// command converts a command that has just been read, with its arguments.
func (p *parser) command(token string) atom {
	name := strings.TrimPrefix(token, `\`)
	if symbol, ok := symbol(name); ok {
		return symbol
	}
	switch name {
	case "operatorname":
		limits := p.accept("*")
		return function(p.verbatim(), limits)
	case "underbrace":
		return atom{markup: element("munder", p.argument(), leaf("mo", "⏟")), limits: true}
	case "overbrace":
		return atom{markup: element("mover", p.argument(), leaf("mo", "⏞")), limits: true}
	}
	return atom{markup: p.construct(name)}
}

func (p *parser) construct(name string) string {
	if f, ok := fonts[name]; ok {
		outer := p.font
		p.font = f
		defer func() { p.font = outer }()
		return p.argument()
	}
	if mark, ok := lookUp(accents, name); ok {
		return element(`mover accent="true"`, p.argument(), leaf(`mo stretchy="false"`, mark))
	}
	if mark, ok := lookUp(wideAccents, name); ok {
		return element(`mover accent="true"`, p.argument(), leaf(`mo stretchy="true"`, mark))
	}
	if size, ok := lookUp(bracketSizes, strings.TrimRight(name, "lrm")); ok {
		return leaf(`mo stretchy="true" symmetric="true" lspace="0" rspace="0" minsize="`+size+`" maxsize="`+size+`"`, p.bracket())
	}
	switch name {
	case "frac", "tfrac":
		return element("mfrac", p.argument(), p.argument())
	case "dfrac", "cfrac":
		return element(`mfrac displaystyle="true"`, p.argument(), p.argument())
	case "binom", "dbinom", "tbinom":
		return fenced("(", element(`mfrac linethickness="0"`, p.argument(), p.argument()), ")")
	case "sqrt":
		return p.root()
	case "text", "textrm", "textnormal", "textit", "textbf", "textsf", "texttt", "mbox":
		// A browser drops ordinary spaces at the ends of an element.
		return leaf("mtext", strings.ReplaceAll(p.verbatim(), " ", "\u00a0"))
	case "overset", "stackrel":
		above := p.argument()
		return element("mover", p.argument(), above)
	case "underset":
		below := p.argument()
		return element("munder", p.argument(), below)
	case "boxed", "overline", "underline":
		return element(`mrow class="tex-`+name+`"`, p.argument())
	case "pmod":
		return element("mrow", `<mspace width="0.5em"></mspace>`, operator("("), leaf("mi", "mod"), thinSpace, p.argument(), operator(")"))
	case "not":
		return p.negated()
	case "left":
		left, inner := p.bracket(), p.sequence(`\right`)
		p.expect(`\right`)
		return fenced(left, inner, p.bracket())
	case "begin":
		return p.environment()
	}
	p.fail(`\%s is not supported`, name)
	return ""
}

func (p *parser) root() string {
	if !p.accept("[") {
		return element("msqrt", p.argument())
	}
	index := p.sequence("]")
	p.expect("]")
	return element("mroot", p.argument(), element("mrow", index))
}

// negated strikes out the relation that follows.
func (p *parser) negated() string {
	token := p.next()
	sign, ok := lookUp(operators, strings.TrimPrefix(token, `\`))
	if token == "=" || token == "<" || token == ">" {
		sign, ok = token, true
	}
	if !ok {
		p.fail(`\not needs a relation, not %q`, token)
	}
	return leaf("mo", sign+"\u0338")
}

// bracket reads what follows \left, \right or \big. It returns "" for ".", which stands for none.
func (p *parser) bracket() string {
	token := p.next()
	switch token {
	case ".":
		return ""
	case "(", ")", "[", "]", "|", "/":
		return token
	}
	sign, ok := lookUp(brackets, strings.TrimPrefix(token, `\`))
	if !ok || token[0] != '\\' {
		p.fail("%q is not a bracket", token)
	}
	return sign
}

// fenced returns inner between brackets that stretch to its height. Either may be "".
func fenced(left, inner, right string) string {
	if left != "" {
		inner = leaf(`mo stretchy="true" form="prefix"`, left) + inner
	}
	if right != "" {
		inner += leaf(`mo stretchy="true" form="postfix"`, right)
	}
	return element("mrow", inner)
}

// environment reads from after \begin to the end of the matching \end.
func (p *parser) environment() string {
	name := p.verbatim()
	var left, right, attributes string
	switch strings.TrimSuffix(name, "*") {
	case "matrix", "smallmatrix":
	case "pmatrix":
		left, right = "(", ")"
	case "bmatrix":
		left, right = "[", "]"
	case "Bmatrix":
		left, right = "{", "}"
	case "vmatrix":
		left, right = "|", "|"
	case "Vmatrix":
		left, right = "‖", "‖"
	case "cases":
		left, attributes = "{", ` class="tex-left"`
	case "aligned", "align", "split":
		attributes = ` class="tex-aligned" displaystyle="true"`
	case "gathered", "gather", "equation":
		attributes = ` displaystyle="true"`
	case "array":
		if columns := p.verbatim(); strings.Trim(columns, "lcr ") != "" {
			p.fail("the columns %q are not supported", columns)
		}
	default:
		p.fail("the environment %q is not supported", name)
	}
	rows := p.rows()
	p.expect(`\end`)
	if end := p.verbatim(); end != name {
		p.fail(`\begin{%s} ends with \end{%s}`, name, end)
	}
	return fenced(left, table(rows, attributes), right)
}

// rows reads cells parted by & and \\. It returns at least one row of one cell.
func (p *parser) rows() [][]string {
	var rows [][]string
	for {
		row := []string{p.sequence("")}
		for p.accept("&") {
			row = append(row, p.sequence(""))
		}
		more := p.accept(`\\`)
		if trailing := !more && len(rows) > 0 && len(row) == 1 && row[0] == ""; !trailing {
			rows = append(rows, row)
		}
		if !more {
			return rows
		}
		if strings.HasPrefix(p.rest, "[") {
			p.fail(`a gap after \\ is not supported`)
		}
	}
}

func table(rows [][]string, attributes string) string {
	var body strings.Builder
	for _, row := range rows {
		body.WriteString("<mtr>")
		for _, cell := range row {
			body.WriteString(element("mtd", cell))
		}
		body.WriteString("</mtr>")
	}
	return element("mtable"+attributes, body.String())
}
