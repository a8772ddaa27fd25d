package webhooktest

import (
	"errors"
	"regexp"
	"time"
	"unicode/utf16"
)

var (
	// slackMarkup matches an angle bracket that opens anything but a web link.
	slackMarkup = regexp.MustCompile(`<(?:[^h]|h[^t]|$)`)
	// discordMarkup matches what opens a mention, disguises a link or has one fetched, once discordEscape is taken out.
	discordMarkup = regexp.MustCompile(`<[@#]|\]\(|://`)
	discordEscape = regexp.MustCompile(`\\[[:punct:]]`)
)

type slackText struct {
	Type, Text      string
	Verbatim, Emoji bool
}

func readSlack(r *Request) error {
	var body struct {
		Text, Parse string
		Mrkdwn      *bool
		UnfurlLinks *bool `json:"unfurl_links"`
		UnfurlMedia *bool `json:"unfurl_media"`
		Blocks      []struct {
			Type   string
			Text   *slackText
			Fields []slackText
		}
	}
	if err := decode(r.Body, &body); err != nil {
		return err
	}
	problems := []error{
		need(body.Text != "" && units(body.Text) <= 40000, "text is empty or too long"),
		need(body.Parse == "none", "without parse=none, a bare @here may ping"),
		need(len(body.Blocks) <= 50, "over 50 blocks"),
	}
	r.Text = body.Text
	read := func(text slackText, limit int) {
		r.Text += "\n" + text.Text
		problems = append(problems,
			need(text.Text != "" && units(text.Text) <= limit, "a text is empty or over %d characters", limit),
			need(text.Type == "mrkdwn" && text.Verbatim || text.Type == "plain_text" && !text.Verbatim,
				"a text is neither plain_text nor verbatim mrkdwn, so a bare @here pings"))
	}
	for _, block := range body.Blocks {
		problems = append(problems,
			need(block.Type == "section" && (block.Text != nil || len(block.Fields) > 0), "a block is no section, or is empty"),
			need(len(block.Fields) <= 10, "over 10 fields"))
		if block.Text != nil {
			read(*block.Text, 3000)
		}
		for _, field := range block.Fields {
			read(field, 2000)
		}
	}
	return errors.Join(append(problems,
		need(units(r.Text) <= 11000, "the message is long enough for msg_blocks_too_long"),
		need(!slackMarkup.MatchString(r.Text), "an unescaped < may ping"))...)
}

func readDiscord(r *Request) error {
	var body struct {
		Content         string
		AllowedMentions struct{ Parse []string } `json:"allowed_mentions"`
		Embeds          []struct {
			Title, Description, URL string
			Color                   int
			Timestamp               time.Time
		}
	}
	if err := decode(r.Body, &body); err != nil {
		return err
	}
	r.Text = body.Content
	var problems []error
	total := 0
	for _, embed := range body.Embeds {
		r.Text += "\n" + embed.Title + "\n" + embed.Description
		total += units(embed.Title) + units(embed.Description)
		problems = append(problems, need(units(embed.Title) <= 256 && units(embed.Description) <= 4096, "an embed's text is too long"))
	}
	allowed := body.AllowedMentions.Parse
	return errors.Join(append(problems,
		need(r.Text != "", "the message is empty"),
		need(units(body.Content) <= 2000, "content is over 2000 characters"),
		need(len(body.Embeds) <= 10 && total <= 6000, "over 10 embeds, or over 6000 characters in them"),
		need(allowed != nil && len(allowed) == 0, "allowed_mentions.parse is not an empty list, so mentions ping"),
		need(!discordMarkup.MatchString(discordEscape.ReplaceAllString(r.Text, " ")), "a mention or a link is not escaped"))...)
}

// units counts as strictly as a chat service may.
func units(s string) int { return len(utf16.Encode([]rune(s))) }
