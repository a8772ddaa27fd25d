package webhook

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// recommendedBytes is the size that Standard Webhooks advises a body to stay under.
	recommendedBytes = 20_000
	// leastText is how many bytes of a text stay, however large the rest of the body is.
	leastText = 1000
)

func standardNames() map[bridge.EventType]string {
	return map[bridge.EventType]string{
		bridge.EventCreated:     "wait.created",
		bridge.EventResponded:   "wait.answered",
		bridge.EventTimeout:     "wait.expired",
		bridge.EventCanceled:    "wait.canceled",
		bridge.EventInterrupted: "wait.interrupted",
		bridge.EventNotified:    "notification",
		eventReminder:           "wait.reminder",
	}
}

func standardFormat(spec channels.Spec, keys settings, target *url.URL) (format, error) {
	if keys.MaxBytes < 0 {
		return format{}, errors.New("max_bytes must be above 0, or 0 for no limit")
	}
	sign, err := standardSigner(keys.Secret)
	link, hint := programLink(spec, target)
	if keys.Secret == "" {
		hint = cmp.Or(hint, "requests are not signed; set secret, so that the receiver can tell that they are yours")
	}
	return format{
		url: target.String(), names: standardNames(), sign: sign, retry404: true, program: true, hint: hint,
		body: func(e event) []byte {
			body := standardBody{Type: e.name, Timestamp: e.time(), Data: describe(e.snapshot(), link)}
			return body.within(keys.MaxBytes)
		},
	}, err
}

// standardSigner signs as Standard Webhooks says. With no secret, it only names and dates a request.
func standardSigner(secret string) (func(http.Header, event, []byte), error) {
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(strings.TrimSpace(secret), "whsec_"))
	if secret != "" && (err != nil || len(key) < 24 || len(key) > 64) {
		return nil, errors.New(`secret must be "whsec_" and the base64 of 24 to 64 random bytes; make one with: echo "whsec_$(openssl rand -base64 32)"`)
	}
	return func(h http.Header, e event, body []byte) {
		now := strconv.FormatInt(time.Now().Unix(), 10)
		h.Set("Webhook-Id", e.id())
		h.Set("Webhook-Timestamp", now)
		if len(key) > 0 {
			mac := hmac.New(sha256.New, key)
			fmt.Fprintf(mac, "%s.%s.%s", e.id(), now, body)
			h.Set("Webhook-Signature", "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
		}
	}, nil
}

type standardBody struct {
	Type      string   `json:"type"`
	Timestamp string   `json:"timestamp"`
	Data      waitData `json:"data"`
}

// waitData is a wait and its result under the REST API's names. Times are Unix milliseconds.
type waitData struct {
	ID          string         `json:"id"`
	SessionID   string         `json:"sessionId"`
	Question    string         `json:"question,omitempty"`
	Context     string         `json:"context"`
	Options     []string       `json:"options,omitempty"`
	Multiple    bool           `json:"multiple,omitempty"`
	YesNo       bool           `json:"yesNo,omitempty"`
	Permission  bool           `json:"permission,omitempty"`
	Recommended []string       `json:"recommended,omitempty"`
	Header      string         `json:"header,omitempty"`
	Questions   []formQuestion `json:"questions,omitempty"`
	Project     string         `json:"project,omitempty"`
	Branch      string         `json:"branch,omitempty"`
	Host        string         `json:"host,omitempty"`
	AgentName   string         `json:"agentName,omitempty"`
	Status      bridge.Status  `json:"status"`
	CreatedAt   int64          `json:"createdAt"`
	ExpiresAt   int64          `json:"expiresAt"`
	ReplyURL    string         `json:"replyUrl,omitempty"`
	Reminder    int            `json:"reminder,omitempty"`

	Attachments []attachment `json:"attachments,omitempty"`

	Approvers       []string   `json:"approvers,omitempty"`
	ApprovalsNeeded int        `json:"approvalsNeeded,omitempty"`
	Approvals       []approval `json:"approvals,omitzero"`

	Answer   *string      `json:"answer,omitempty"`
	Selected []string     `json:"selected,omitzero"`
	Answers  []formAnswer `json:"answers,omitempty"`
	Approved *bool        `json:"approved,omitempty"`
	Note     string       `json:"note,omitempty"`
	By       string       `json:"by,omitempty"`
	Via      string       `json:"via,omitempty"`

	// Truncated names the fields that were cut.
	Truncated []string `json:"truncated,omitempty"`
	Withheld  string   `json:"withheld,omitempty"`
}

// attachment is a file from the agent. It has a URL wherever a reply link could be reached.
type attachment struct {
	Name string `json:"name"`
	Type string `json:"type"`
	Size int    `json:"size"`
	URL  string `json:"url,omitempty"`
}

func attachments(v bridge.View, link func(bridge.View) string) (files []attachment) {
	// A file's link only reads, so a rule is no reason to leave it out.
	page := link(bridge.View{AnswerToken: v.ReadToken})
	for _, a := range v.Question.Attachments {
		file := attachment{Name: a.Name, Type: a.Type, Size: a.Size}
		if page != "" {
			file.URL = page + "/files/" + a.ID
		}
		files = append(files, file)
	}
	return files
}

// approval is one person's yes under a rule that needs several.
type approval struct {
	Person string `json:"person"`
	Via    string `json:"via"`
	At     int64  `json:"at"`
}

// withheld names what the channel's detail setting has kept out of v.
func withheld(v bridge.View) string {
	return map[bridge.Detail]string{bridge.DetailQuestion: "context", bridge.DetailLink: "all"}[v.Withheld]
}

func describe(v bridge.View, link func(bridge.View) string) waitData {
	q, from := v.Question, v.Asker
	d := waitData{
		ID: v.ID, SessionID: from.Session, Question: q.Text, Context: q.Context,
		Options: q.Options, Multiple: q.Multiple, YesNo: q.YesNo, Recommended: q.Recommended, Header: q.Header, Questions: formQuestions(q.Steps),
		Project: from.Project, Branch: from.Branch, Host: from.Host, AgentName: from.Name(),
		Status: v.Status, CreatedAt: bridge.Millis(v.CreatedAt), ExpiresAt: bridge.Millis(v.Deadline),
		By: v.ClosedBy.By, Via: v.ClosedBy.Via,
		Permission: q.Permission, Reminder: v.Reminder, Withheld: withheld(v),
		Approvers: v.Quorum.Approvers, ApprovalsNeeded: v.Quorum.Needed,
	}
	if v.Quorum.Needed > 1 {
		d.Approvals = []approval{}
	}
	for _, vote := range v.Quorum.Votes {
		d.Approvals = append(d.Approvals, approval{vote.Person, vote.Via, bridge.Millis(vote.At)})
	}
	d.Attachments = attachments(v, link)
	if v.Open() {
		d.ReplyURL = link(v)
	}
	if v.Status != bridge.Answered || v.Withheld == bridge.DetailLink {
		return d
	}
	r := v.Result()
	d.Answer, d.Selected, d.Note, d.Approved = &r.Answer, append([]string{}, r.Selected...), r.Note, r.Approved
	d.Answers = formAnswers(r.Answers)
	return d
}

// within returns the body, with its texts cut to fit limit: the context first and the
// answer last. Options stay whole, since an answer must quote their labels.
func (b *standardBody) within(limit int) []byte {
	d := &b.Data
	fits := func() bool { return limit == 0 || len(marshal(b)) <= limit }
	if d.Answers != nil && !fits() {
		// The answer has them all as text.
		d.Answers, d.Truncated = nil, []string{"answers"}
	}
	for _, field := range []struct {
		name string
		text *string
	}{{"context", &d.Context}, {"question", &d.Question}, {"note", &d.Note}, {"answer", d.Answer}} {
		if field.text == nil || len(*field.text) <= leastText || fits() {
			continue
		}
		d.Truncated = append(d.Truncated, field.name)
		whole := *field.text
		cut := func(n int) { *field.text = strings.ToValidUTF8(whole[:n], "") + "…" }
		tooLong := sort.Search(min(len(whole), limit), func(n int) bool {
			cut(n)
			return !fits()
		})
		cut(max(tooLong-1, leastText))
	}
	return marshal(b)
}
