package browsertest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// unusedFeatures are chromedp's own two, the parts of the window that are web pages
// themselves, and a spare renderer. Starting them costs more than most tests do.
const unusedFeatures = "Translate,BlinkGenPropertyTrees," +
	"InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess"

// Start runs a browser with an empty profile until the test ends, and returns its
// first tab. With no Chromium on PATH it skips the test, or fails it when CI=true.
func Start(t testing.TB) *Page {
	t.Helper()
	allocator, stop := allocate(t, find(t))
	t.Cleanup(stop)
	return open(allocator, t)
}

// Browser is one Chromium for many tests. It starts when the first of them needs it.
type Browser struct {
	mu   sync.Mutex
	ctx  context.Context
	stop func()
}

// Start is like the function [Start], but the tab is in a private window, which shares
// no cookies or storage with another test's. It may lack what a whole browser adds
// to pages, such as installing an app and showing notifications.
func (b *Browser) Start(t testing.TB) *Page {
	t.Helper()
	return open(b.running(t), t, chromedp.WithNewBrowserContext())
}

// Close stops the browser, once the tests have ended.
func (b *Browser) Close() {
	if b.stop != nil {
		b.stop()
	}
}

func (b *Browser) running(t testing.TB) context.Context {
	t.Helper()
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.ctx == nil {
		// The shell is the same engine with no browser around it, and opens a window for far less.
		program, err := exec.LookPath("chromium-headless-shell")
		if err != nil {
			program = find(t)
		}
		allocator, stop := allocate(t, program)
		ctx, _ := chromedp.NewContext(allocator) // It ends with its allocator.
		if err := chromedp.Listen(ctx, func(any) {}); err != nil {
			stop()
			t.Fatalf("start Chromium: %v", err)
		}
		b.ctx, b.stop = ctx, stop
	}
	return b.ctx
}

// allocate returns the context in which Chromium starts. stop ends it and removes its files.
func allocate(t testing.TB, program string) (allocator context.Context, stop func()) {
	t.Helper()
	// Chromium is killed, and so leaves its temporary files. t.TempDir is too long a path for its socket.
	scratch, err := os.MkdirTemp("", "browser")
	if err != nil {
		t.Fatal(err)
	}
	// A test's own context ends before its cleanups run, and they still need the browser.
	allocator, kill := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.Env("TMPDIR="+scratch),
		chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to start as root without it.
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-features", unusedFeatures),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-proxy-server", true),
		// Whatever a page or the browser itself asks for, only loopback resolves.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	)...)
	return allocator, func() {
		kill()
		_ = os.RemoveAll(scratch)
	}
}

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "this test needs Chromium; install it and put chromium or google-chrome on PATH"
	if os.Getenv("CI") == "true" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}
