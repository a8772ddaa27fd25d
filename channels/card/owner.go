package card

import (
	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

// maxShares bounds the lines that say who else has a wait.
const maxShares = 3

// Owner says whose agent it is, unless that is the card's reader.
func (l Layout) Owner(v bridge.View) string {
	if v.Owner == "" || v.Owner == v.Reader {
		return ""
	}
	return l.Say("card.owner", channels.Shorten(v.Owner, nameLength))
}

// shares says who has been given an open wait, and why.
func (l Layout) shares(v bridge.View) string {
	var lines []string
	for _, s := range v.Shares[max(len(v.Shares)-maxShares, 0):] {
		person := channels.Shorten(s.Person, nameLength)
		if s.Cover {
			lines = append(lines, l.Say("hand_over.covering", person, channels.Shorten(v.Owner, nameLength)))
		} else {
			lines = append(lines, l.Say("hand_over.handed", person, channels.Shorten(s.By, nameLength)))
		}
	}
	return joinStrings("\n", lines...)
}
