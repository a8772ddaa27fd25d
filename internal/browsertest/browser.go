// Package browsertest drives real headless Chromium from a test.
//
// A [Page] fails its test when a step fails, when a script throws and nothing
// catches it, and when the page breaks its own Content-Security-Policy.
package browsertest

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

// Patience is how long one step may take.
const Patience = 30 * time.Second

// Page is one tab. Its methods are for the test's own goroutine.
type Page struct {
	t   testing.TB
	ctx context.Context

	mu     sync.Mutex
	faults []string
}

// NewTab opens another tab, which shares this one's cookies and storage.
func (p *Page) NewTab() *Page {
	p.t.Helper()
	return open(p.ctx, p.t)
}

// Context returns the tab's chromedp context, for whatever Page has no method.
func (p *Page) Context() context.Context { return p.ctx }

func open(parent context.Context, t testing.TB, options ...chromedp.ContextOption) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(parent, options...)
	p := &Page{t: t, ctx: ctx}
	t.Cleanup(func() {
		for _, fault := range p.takeFaults() {
			t.Errorf("the page reported: %s", fault)
		}
		closeTab()
	})
	if err := chromedp.Listen(ctx, p.note); err != nil {
		t.Fatalf("start Chromium: %v", err)
	}
	return p
}

// note keeps the events that fail the test.
func (p *Page) note(event any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch event := event.(type) {
	case *runtime.EventExceptionThrown:
		fault := event.ExceptionDetails.Text
		if thrown := event.ExceptionDetails.Exception; thrown != nil {
			fault += " " + thrown.Description
		}
		p.faults = append(p.faults, fault)
	case *log.EventEntryAdded:
		if strings.Contains(strings.ReplaceAll(event.Entry.Text, "-", " "), "Content Security Policy") {
			p.faults = append(p.faults, event.Entry.Text)
		}
	}
}

// takeFaults returns what the page has reported since the last call.
func (p *Page) takeFaults() []string {
	// Events arrive in order with replies, so one round trip brings in any that are on their way.
	ctx, cancel := context.WithTimeout(p.ctx, Patience)
	defer cancel()
	_, _ = chromedp.Run(ctx, chromedp.Evaluate[int]("0")) // A tab that has closed has nothing more to report.

	p.mu.Lock()
	defer p.mu.Unlock()
	faults := p.faults
	p.faults = nil
	return faults
}
