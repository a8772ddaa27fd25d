package card

import (
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxProblems bounds, in characters, what a card says of the files that could not be sent.
const maxProblems = 600

// Files names v's attachments. Where the channel does not send them, or could not, it says where they are.
func (l Layout) Files(v bridge.View) Text {
	var all, problems []string
	unsent := map[string][]string{}
	for _, a := range v.Question.Attachments {
		name := elide(a.Name, nameLength)
		all = append(all, name)
		if problem := l.Sent.Files[a.ID]; problem != "" {
			if unsent[problem] = append(unsent[problem], name); !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if len(all) == 0 {
		return nil
	}
	listed := Literal("📎 "+channels.Shorten(l.list(all), namesLength), 0)
	switch {
	case l.FilesNote == "":
		return Join(" · ", listed, l.whereToOpen())
	case len(problems) == 0:
		return Join(" · ", listed, Literal(l.FilesNote, Italic))
	}
	for i, problem := range problems {
		problems[i] = l.Say("attached.failed", channels.Shorten(l.list(unsent[problem]), namesLength), problem)
	}
	return Join("\n", listed, Literal(strings.Join(problems, "\n"), 0).Cut(maxProblems), l.whereToOpen())
}

func (l Layout) list(names []string) string {
	return strings.Join(names, l.Say("format.list_separator"))
}

func (l Layout) whereToOpen() Text {
	switch {
	case l.Page.URL == "":
		return Literal(l.Say("attached.console"), Italic)
	case l.Page.OnTap:
		return Literal(l.Say("attached.tap"), Italic)
	}
	return Text{{Text: l.Say("attached.link"), URL: l.Page.URL}}
}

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
