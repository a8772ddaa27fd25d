package console

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"

	"golang.org/x/text/language"

	"github.com/askbridge/askbridge/web/guard"
)

// notOwnerHTML needs no other request, since the console's files are refused too.
const notOwnerHTML = `<!doctype html>
<html lang="%s">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>askbridge</title>
<style>%s</style>
<main class="gate">
%s
<h1>%s</h1>
<p class="muted">%s</p>
<h2>%s</h2>
<p class="muted">%s</p>
<code class="way-in">askbridge sign-in</code>
<h2>%s</h2>
<p class="muted">%s</p>
</main>
</html>
`

// notOwnerWords are the phrases of that page, as HTML. One of other, unknown and expired is its reason.
type notOwnerWords struct {
	tag                            string
	title, other, unknown, expired string
	yours, link, notYours, key     string
}

func notOwnerWordsFor(acceptLanguage string) notOwnerWords {
	all := []notOwnerWords{{
		tag: "en", title: "This browser is not signed in",
		other:   "With no key set, askbridge serves only the account that runs it. This browser reached it as another account, as one on Windows does when askbridge is in WSL.",
		unknown: "With no key set, askbridge serves only the account that runs it. It cannot tell whose browser this is, as happens with WSL or a container.",
		expired: "That sign-in link has expired, or is for another server.",
		yours:   "If this askbridge is yours", link: "Run this in a terminal where it runs, and open the link that it prints.",
		notYours: "If it is someone else’s", key: "Ask them to set <code>api_key</code> in its config, and to give you a key.",
	}, {
		tag: "zh-CN", title: "此浏览器尚未登录",
		other:   "未设置密钥时，askbridge 只服务运行它的账户。此浏览器来自另一个账户，例如从 Windows 访问 WSL 中的 askbridge。",
		unknown: "未设置密钥时，askbridge 只服务运行它的账户。它无法确定此浏览器属于哪个账户，这在 WSL 或容器中很常见。",
		expired: "该登录链接已过期，或属于另一台服务器。",
		yours:   "如果这是你的 askbridge", link: "在它所在的终端运行以下命令，然后打开输出的链接。",
		notYours: "如果这是别人的", key: "请对方在配置中设置 <code>api_key</code>，并给你一个密钥。",
	}, {
		tag: "zh-TW", title: "此瀏覽器尚未登入",
		other:   "未設定金鑰時，askbridge 只服務執行它的帳戶。此瀏覽器來自另一個帳戶，例如從 Windows 存取 WSL 中的 askbridge。",
		unknown: "未設定金鑰時，askbridge 只服務執行它的帳戶。它無法判斷此瀏覽器屬於哪個帳戶，這在 WSL 或容器中很常見。",
		expired: "該登入連結已過期，或屬於另一台伺服器。",
		yours:   "如果這是你的 askbridge", link: "在它所在的終端機執行以下指令，然後開啟輸出的連結。",
		notYours: "如果這是別人的", key: "請對方在設定中加入 <code>api_key</code>，並給你一把金鑰。",
	}}
	var tags []language.Tag
	for _, words := range all {
		tags = append(tags, language.Make(words.tag))
	}
	_, best := language.MatchStrings(language.NewMatcher(tags), acceptLanguage)
	return all[best]
}

// NotOwnerPage is for [guard.Guard.NotOwnerPage]. It tells a browser why it is refused, and the ways in.
func NotOwnerPage(w http.ResponseWriter, r *http.Request, knownAccount bool) {
	words := notOwnerWordsFor(r.Header.Get("Accept-Language"))
	reason := words.unknown
	switch {
	case r.URL.Path == guard.SignInPath:
		reason = words.expired
	case knownAccount:
		reason = words.other
	}
	sources := readSources()
	digest := sha256.Sum256([]byte(sources[styleFile]))
	w.Header().Set("Content-Security-Policy",
		"default-src 'none'; frame-ancestors 'none'; style-src 'sha256-"+base64.StdEncoding.EncodeToString(digest[:])+"'")
	w.Header().Set("Content-Type", mediaType(pageFile))
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(http.StatusForbidden)
	fmt.Fprintf(w, notOwnerHTML, words.tag, sources[styleFile], sources["icons/icon.svg"],
		words.title, reason, words.yours, words.link, words.notYours, words.key)
}
