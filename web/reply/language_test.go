package reply

import (
	"net/http"
	"strings"
	"testing"

	"github.com/askbridge/askbridge/internal/i18n"
)

func TestHighestRankedKnownLanguageWins(t *testing.T) {
	for header, want := range map[string]i18n.Language{
		"":                           i18n.English,
		"zh-CN,zh;q=0.9,en;q=0.8":    i18n.Chinese,
		"en-GB, zh":                  i18n.English,
		"de, en;q=0.2, ZH-tw; q=0.5": i18n.Chinese,
		"zh;q=0":                     i18n.English,
		"zh;q=lots, zhx":             i18n.English,
	} {
		if got := preferred(header); got != want {
			t.Errorf("%q gives %s", header, got)
		}
	}
}

func TestChineseButtonsStillSendYesAndNo(t *testing.T) {
	f := start(t)
	_, link := f.ask(migration())
	f.do(http.MethodGet, link, nil, "Accept-Language", "zh-CN").
		has(200, `lang="zh-Hans"`, `value="Yes"><span>是<`, "未回答不代表同意").lacks("Recommended", "%!")
	f.postJSON(link, `{"message": "yes"}`).has(200)
	f.do(http.MethodGet, link, nil, "Accept-Language", "zh-CN").has(200, "来自回复链接")
}

func FuzzChineseOnlyWhenAskedFor(f *testing.F) {
	f.Add("zh-CN,zh;q=0.9,en;q=0.8")
	f.Add("*;q=NaN,,;q=")
	f.Fuzz(func(t *testing.T, header string) {
		asked := strings.Contains(strings.ToLower(strings.ReplaceAll(header, " ", "")), "zh")
		if got := preferred(header); got != i18n.English && !asked {
			t.Errorf("%q gives %s", header, got)
		}
	})
}
