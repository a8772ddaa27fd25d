package bridge

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strconv"
	"strings"
)

// Link is a signed right to one wait, good on any node and with no key.
type Link struct {
	// Channel is where the link was sent, and so where its answer came from.
	Channel string
	// ReadOnly is set for a link that goes where not every reader may answer.
	ReadOnly bool
	// From is set for a link that a reply page offered. It is the id of the wait whose link the channel was sent.
	From string
}

// Token returns the link as the last part of its URL: id.channel.signature, and then .from if it has that.
func (w Wait) Token(l Link) string {
	right := "answer"
	if l.ReadOnly {
		right = "read"
	}
	signed, suffix := right+":"+l.Channel, ""
	if l.From != "" {
		signed, suffix = "from."+l.From+"."+signed, "."+l.From
	}
	return w.ID + "." + base64.RawURLEncoding.EncodeToString([]byte(l.Channel)) + "." + sign(w.Secret, signed) + suffix
}

// Link returns the right that a token gives to the wait. ok is false for any token that Token did not make.
func (w Wait) Link(token string) (_ Link, ok bool) {
	channel, from := readToken(token)
	for _, readOnly := range []bool{false, true} {
		link := Link{Channel: channel, ReadOnly: readOnly, From: from}
		if w.Secret != "" && hmac.Equal([]byte(token), []byte(w.Token(link))) {
			return link, true
		}
	}
	return Link{}, false
}

// ChoiceToken is the right to make one choice, by its place in [Question.Choices]: id.channel.choice.signature.
// A button can publish it in the open. A reader learns only of a choice that has been made, which changes nothing when it comes again.
func (v View) ChoiceToken(choice int) string { return choiceToken(v.AnswerToken, choice) }

// ChoiceOf returns the choice that a [View.ChoiceToken] makes, and the channel that was given it. ok is false for any other text.
func (w Wait) ChoiceOf(token string) (choice, channel string, ok bool) {
	channel, _ = readToken(token)
	answerToken := w.Token(Link{Channel: channel})
	for i, choice := range w.Question.Choices() {
		if w.Secret != "" && hmac.Equal([]byte(token), []byte(choiceToken(answerToken, i))) {
			return choice, channel, true
		}
	}
	return "", "", false
}

func choiceToken(answerToken string, choice int) string {
	signed := answerToken[:strings.LastIndex(answerToken, ".")+1] + strconv.Itoa(choice)
	return signed + "." + sign(answerToken, signed)
}

// readToken returns what a token claims. A wrong claim matches no signature.
func readToken(token string) (channel, from string) {
	_, rest, _ := strings.Cut(token, ".")
	encoded, rest, _ := strings.Cut(rest, ".")
	_, from, _ = strings.Cut(rest, ".")
	name, _ := base64.RawURLEncoding.DecodeString(encoded)
	return string(name), from
}

func sign(key, text string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:16])
}
