package webdrivertest

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/internal/harness"
)

// Keys that are not characters, for [Page.Type]. Control stays down for the rest of the text.
const (
	Enter   = "\ue007"
	Control = "\ue009"
)

// elementKey is the name that WebDriver gives to an element's id.
const elementKey = "element-6066-11e4-a52e-4f735466cecf"

type object = map[string]any

// Page is a browser's one tab. Its methods are for the test's own goroutine.
type Page struct {
	t   *testing.T
	url string
}

// Open loads a URL.
func (p *Page) Open(url string) {
	p.t.Helper()
	p.reportFaults()
	p.do("POST /url", object{"url": url}, nil)
	p.do("POST /execute/sync", script(`window.faults = [];
		for (const type of ["error", "unhandledrejection", "securitypolicyviolation"])
			addEventListener(type, (e) => faults.push(type + ": " + (e.message ?? e.reason ?? e.violatedDirective)))`), nil)
}

func (p *Page) reportFaults() {
	p.t.Helper()
	var faults []string
	p.do("POST /execute/sync", script("return window.faults ?? []"), &faults)
	for _, fault := range faults {
		p.t.Errorf("the page reported: %s", fault)
	}
}

// Resize sets the window's size. A browser may keep it wider.
func (p *Page) Resize(width, height int) {
	p.t.Helper()
	p.do("POST /window/rect", object{"width": width, "height": height}, nil)
}

// Click clicks the element that a CSS selector names, once a pointer can reach it.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Until(fmt.Sprintf(`((e) => {
		e.scrollIntoView({ block: "nearest" });
		const box = e.getBoundingClientRect();
		return e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
	})(document.querySelector(%q))`, selector))
	p.do("POST "+p.element(selector)+"/click", object{}, nil)
}

// Type presses keys in the element that a CSS selector names. In a file input, it chooses the file with that path.
func (p *Page) Type(selector, keys string) {
	p.t.Helper()
	p.do("POST "+p.element(selector)+"/value", object{"text": keys}, nil)
}

// Has blocks until a CSS selector names an element.
func (p *Page) Has(selector string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.querySelector(%q)", selector))
}

// UntilText blocks until the page shows text.
func (p *Page) UntilText(text string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

// Until blocks until a JavaScript expression is truthy.
func (p *Page) Until(expression string) {
	p.t.Helper()
	for giveUp, ticks := time.Now().Add(harness.Patience), time.Tick(50*time.Millisecond); ; <-ticks {
		// An error is a document that is being replaced, or that lacks the element so far.
		var done bool
		err := p.try("POST /execute/sync", script("return Boolean("+expression+")"), &done)
		if done {
			return
		}
		if time.Now().After(giveUp) {
			var text string
			p.do("POST /execute/sync", script("return document.body.innerText"), &text)
			p.t.Fatalf("timed out waiting for %s (last error: %v); the page shows:\n%s", expression, err, text)
		}
	}
}

// element waits for the element that a CSS selector names, and returns its path.
func (p *Page) element(selector string) string {
	p.t.Helper()
	p.Has(selector)
	var found map[string]string
	p.do("POST /element", object{"using": "css selector", "value": selector}, &found)
	return "/element/" + found[elementKey]
}

func script(body string) object { return object{"script": body, "args": []any{}} }

func (p *Page) do(route string, parameters object, result any) {
	p.t.Helper()
	harness.Must(p.t, p.try(route, parameters, result))
}

// try sends the command "METHOD /path", and reads its value into result unless that is nil.
func (p *Page) try(route string, parameters object, result any) error {
	method, path, _ := strings.Cut(route, " ")
	var body []byte
	if parameters != nil {
		body, _ = json.Marshal(parameters) // They are plain values, which cannot fail.
	}
	request, err := http.NewRequest(method, p.url+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := (&http.Client{Timeout: 2 * harness.Patience}).Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
		return fmt.Errorf("read the reply to %s: %w", route, err)
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s %s: %s", route, body, reply.Value)
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(reply.Value, result)
}
