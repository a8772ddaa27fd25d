package console

import (
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/askbridge/askbridge/internal/harness"
)

func TestAnotherAccountsBrowserIsToldHowToGetIn(t *testing.T) {
	t.Parallel()
	home := harness.NewOtherHome(t)
	home.Serve()
	p := &tab{Page: chromium.Start(t), t: t, home: home}
	p.Viewport(1366, 768)
	p.Open(home.URL)
	harness.Contains(t, p.Text(), "This browser is not signed in", "another account", "askbridge sign-in", "api_key")
	p.Screenshot("stranger")

	link := strings.TrimSpace(home.Run(0, "sign-in").Stdout.String())
	p.Open(link + "0")
	p.UntilText("That sign-in link has expired")
	p.Open(link)
	p.connection("good")
	p.Until(`location.pathname + location.search === "/"`)

	// A page that is open when its sign-in lapses gives way to the refusal.
	call(p, network.ClearBrowserCookies, cdp.Empty{})
	// Any request may bring that about first, and then there is no link to click.
	p.Until(`document.body.innerText.includes("This browser is not signed in") || document.querySelector('a[href*="view=history"]:not([aria-current])').click()`)

	for language, title := range map[string]string{"zh-CN,en;q=0.5": "此浏览器尚未登录", "zh-HK": "此瀏覽器尚未登入", "fr": "is not signed in"} {
		harness.Contains(t, home.Expect(403, "GET /", "", "Accept", "text/html", "Accept-Language", language).Body, title)
	}
}
