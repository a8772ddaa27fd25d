package reply

import (
	"fmt"
	"strconv"
	"strings"
)

// language is a value of the page's lang attribute.
type language string

const (
	english language = "en"
	chinese language = "zh-Hans"
)

// preferred returns the language that an Accept-Language header ranks highest, or English.
func preferred(header string) language {
	best, bestWeight := english, 0.0
	for item := range strings.SplitSeq(strings.ToLower(header), ",") {
		tag, quality, weighted := strings.Cut(strings.ReplaceAll(item, " ", ""), ";q=")
		weight := 1.0
		if weighted {
			weight, _ = strconv.ParseFloat(quality, 64) // What is not a number counts as 0.
		}
		if primary, _, _ := strings.Cut(tag, "-"); weight > bestWeight {
			switch primary {
			case "en":
				best, bestWeight = english, weight
			case "zh":
				best, bestWeight = chinese, weight
			}
		}
	}
	return best
}

// say picks one of two wordings and formats it with args. Each phrase is written where
// it is used and in both languages, so that none can lack one.
func (p *page) say(inEnglish, inChinese string, args ...any) string {
	phrase := inEnglish
	if p.language == chinese {
		phrase = inChinese
	}
	if len(args) == 0 {
		return phrase
	}
	return fmt.Sprintf(phrase, args...)
}
