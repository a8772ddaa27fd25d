package card

import "github.com/askbridge/askbridge/bridge"

// answerFiles counts the images and the other files in v's answer.
func (l Layout) answerFiles(v bridge.View) string {
	count := func(n int, one, many string) string {
		switch n {
		case 0:
			return ""
		case 1:
			return l.Say(one)
		}
		return l.Say(many, n)
	}
	return joinStrings(l.Say("format.list_separator"), count(v.Images, "outcome.one_image", "outcome.images"), count(v.Files, "outcome.one_file", "outcome.files"))
}
