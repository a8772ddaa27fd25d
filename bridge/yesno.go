package bridge

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The choices of a yes-or-no question.
const (
	Yes = "Yes"
	No  = "No"
)

// The only words that mean yes or no. Keep the lists short: a word belongs here only if it can mean nothing else.
const (
	yesWords = "yes|y|yep|yeah|yup|ok|okay|sure|approve|approved|allow|allowed|go ahead|proceed|lgtm|" +
		"是|是的|好|好的|可以|同意|允许|允許|批准|继续|繼續|继续吧|繼續吧|👍|👌|✅"
	noWords = "no|n|nope|deny|denied|reject|rejected|" +
		"否|不|不是|不要|不行|不可以|不同意|拒绝|拒絕|👎|❌"
)

// The patterns match a run of such words, with any courtesies among them. They are compiled when first used.
var yesPattern, noPattern = wordRun(yesWords), wordRun(noWords)

func wordRun(words string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp {
		const gap, courtesy = `(?:[ ,，。！]|[.!] )*`, `(?:please|thanks|thank you|请|請|谢谢|謝謝)`
		// An English word must stand alone. Chinese words and emoji may touch.
		word := `(?:` + regexp.MustCompile(`[a-z][a-z ]*`).ReplaceAllString(words, `\b$0\b`) + `)`
		return regexp.MustCompile(`^(?:` + courtesy + gap + `)?` + word + `(?:` + gap + `(?:` + word + `|` + courtesy + `))*[ ,，]*$`)
	})
}

// YesOrNo reports whether text holds nothing but the few words that mean yes, or those that mean no.
// "Yes.", "OK, go ahead" and "👍🏽" do; "ok?" and "yes but not on production" do not.
func YesOrNo(text string) (yes, ok bool) {
	words := plainWord(text)
	yes = yesPattern().MatchString(words)
	return yes, yes || noPattern().MatchString(words)
}

// plainWord drops what a phone or a habit adds to a word: capitals, blanks, curly quotes, closing
// marks and an emoji's skin tone. Of several dots it drops only one, because "ok..." is not a yes.
func plainWord(text string) string {
	const emojiStyle, lightestSkin, darkestSkin = '\ufe0f', '\U0001f3fb', '\U0001f3ff'
	text = strings.Map(func(r rune) rune {
		if r == emojiStyle || lightestSkin <= r && r <= darkestSkin {
			return -1
		}
		return r
	}, strings.ToLower(text))
	text = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`).Replace(text)
	text = strings.TrimRight(strings.Join(strings.Fields(text), " "), "!！")
	return strings.TrimSpace(strings.TrimSuffix(strings.TrimSuffix(text, "."), "。"))
}

// IsYesNo reports whether q asks yes or no, by its flag or because those are its only options.
func (q Question) IsYesNo() bool {
	return q.YesNo || len(q.Options) == 2 && q.label(Yes) != "" && q.label(No) != ""
}

// label returns how q spells Yes or No.
func (q Question) label(word string) string {
	choices := q.Choices()
	if i := slices.IndexFunc(choices, func(choice string) bool { return strings.EqualFold(strings.TrimSpace(choice), word) }); i >= 0 {
		return choices[i]
	}
	return ""
}

// Approves reports whether choosing these labels says yes to a yes-or-no question.
func (q Question) Approves(selected []string) bool {
	return q.IsYesNo() && slices.Equal(selected, []string{q.label(Yes)})
}

// Approved reports whether the wait asked yes or no and a person said yes.
func (w Wait) Approved() bool { return w.Question.Approves(w.Answer.Selected) }

// Denied reports whether the wait asked yes or no and a person said anything but yes.
func (w Wait) Denied() bool { return w.Status == Answered && w.Question.IsYesNo() && !w.Approved() }

// ChoseNo reports whether the one option chosen is a word for no, such as Deny among Approve, Deny and Later.
func (a Answer) ChoseNo() bool {
	yes, ok := YesOrNo(strings.Join(a.Selected, ","))
	return ok && !yes
}
