package console

import "testing"

func TestSigningOutClearsEveryTab(t *testing.T) {
	p := start(t, keys)
	p.home.Key = operatorKey
	w := p.ask("Private question?")
	p.Open(p.home.URL)
	p.signIn(operatorKey)
	p.showing(w)
	p.connection("good")
	p.write("#answer", "Private draft")
	p.home.Expect(201, "POST /api/notifications", `{"message": "Private news"}`)
	p.UntilText("Private news")

	other := p.another()
	other.visit("/?view=settings")
	other.press("Sign out")
	other.UntilText("Your unsent drafts (1) are deleted")
	other.press("Sign out")
	for _, each := range []*tab{other, p} {
		each.has("#key")
		each.check(`!/Private/.test(document.documentElement.outerHTML + JSON.stringify(localStorage))`)
		each.check(`document.title === "askbridge" && location.search === ""`)
	}
}
