package chat

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	// partGap is the longest between two parts of one text.
	partGap = 30 * time.Second
	// maxYesDelay is how many times Timing.Retry a yes waits for the listener to catch up.
	maxYesDelay = 30
	// maxDeafDelay is how many times Timing.Quiet an album or a long text waits for the same.
	maxDeafDelay = 15
)

// draft is what a person sent as one: a message, an album, or a text that their app has split.
// One that takes time to become an answer is stored until it has, so that a crash loses none.
type draft struct {
	// WaitID is empty when the person has not shown which wait it is for.
	WaitID string `json:"waitId,omitempty"`
	// AgentID is the agent that gets it as a message, if there is no wait or that has closed.
	AgentID string `json:"agentId,omitempty"`
	// Routes names that wait's route, or else all on which the person may answer.
	Routes []string  `json:"routes"`
	Parts  []Message `json:"parts"`
	KeptAt time.Time `json:"keptAt,omitzero"`
	// Assigned is set once a tap has named the wait.
	Assigned bool `json:"assigned,omitempty"`
	// Step is the step of a form that the tap named.
	Step int `json:"step,omitempty"`
	// Approves is set if it began as a yes to a yes-or-no question.
	Approves bool `json:"approves,omitempty"`
	stage    stage
}

// stage is how far a stored draft has got in this run.
type stage int

const (
	gathering   stage = iota // More parts may join.
	downloading              // Only its words may still be edited.
	sending                  // Nothing can change it.
)

// holding returns the index of the draft that m is a part of, or -1.
func holding(all []draft, m Message) int {
	return slices.IndexFunc(all, func(d draft) bool { return d.has(m) })
}

func (d draft) takesEdit(m Message) bool {
	return d.stage == gathering || d.stage == downloading && slices.Equal(d.files(), d.with(m).files())
}

func (d draft) first() Message { return d.Parts[0] }

func (d draft) writer() string { return d.first().From.ID }

func (d draft) has(m Message) bool {
	return slices.ContainsFunc(d.Parts, func(p Message) bool { return p.At.same(m.At) })
}

// with returns d with m in its place among the parts. The first part names the draft, so it stays first.
func (d draft) with(m Message) draft {
	d.Parts = slices.Clone(d.Parts)
	if i := slices.IndexFunc(d.Parts, func(p Message) bool { return p.At.same(m.At) }); i >= 0 {
		d.Parts[i] = m
	} else {
		d.Parts = append(d.Parts, m)
	}
	return d
}

// inOrder returns the parts as they were written, which is not always how they arrive.
func (d draft) inOrder() []Message {
	return slices.SortedFunc(slices.Values(d.Parts), func(a, b Message) int { return a.At.compare(b.At) })
}

func (d draft) files() (all []File) {
	for _, p := range d.inOrder() {
		all = append(all, p.Files...)
	}
	return all
}

func (d draft) leftOut() (all []string) {
	for _, p := range d.inOrder() {
		all = append(all, p.LeftOut...)
	}
	return all
}

func (d draft) empty() bool {
	return !slices.ContainsFunc(d.Parts, func(p Message) bool { return p.Text != "" || len(p.Files) > 0 })
}

// openingFence matches the line that starts a block of code.
var openingFence = channels.Pattern("^```\\w*\n")

// text joins the parts. An app splits a text at its limit, or before that at a break, which it drops.
func (d draft) text(limit int) (text string) {
	atLimit := false
	for _, p := range d.inOrder() {
		code, endsInCode := strings.CutSuffix(text, "\n```")
		fence := openingFence().FindString(p.Text)
		if p.Album == "" && endsInCode && fence != "" {
			// One block of code was split, and each part came with fences of its own.
			text, p.Text, endsInCode, fence = code, p.Text[len(fence):], false, ""
		}
		switch {
		case text == "" || p.Text == "":
		case p.Album != "":
			text += "\n\n"
		case endsInCode || fence != "", !atLimit && strings.TrimRightFunc(text, unicode.IsSpace) == text:
			text += "\n"
		}
		text, atLimit = text+p.Text, p.Length >= limit
	}
	return text
}

func without(all []draft, source string) []draft {
	return slices.DeleteFunc(all, func(d draft) bool { return d.first().Source == source })
}

// inParts reports whether more may follow m. Apps look for a break in the second half of their limit.
func (c *Conversation) inParts(m Message) bool { return m.Album != "" || m.Length >= c.account.Limit/2 }

// restMayBeHidden reports whether d may be only the first part of a text. In a group the bot may hear only the part that is a reply.
func (c *Conversation) restMayBeHidden(d draft) bool {
	m := d.first()
	return len(d.Parts) == 1 && !m.Private && !m.inThread() && m.Length >= c.account.Limit/2
}

// continues reports whether m is a part of d. Only the first part need say what it replies to.
func (c *Conversation) continues(d draft, m Message) bool {
	first := d.first()
	switch {
	case m.From.ID != first.From.ID, m.At.Chat != first.At.Chat, m.At.Thread != first.At.Thread, m.Album != first.Album:
		return false
	case m.Album != "" || d.has(m):
		return true
	case m.ReplyTo != nil && (first.ReplyTo == nil || !m.ReplyTo.At.same(first.ReplyTo.At)):
		return false
	}
	parts := d.with(m).inOrder()
	i := max(slices.IndexFunc(parts, func(p Message) bool { return p.At.same(m.At) }), 1)
	// No app splits a text that fits in one message.
	split := c.inParts(parts[i-1]) && parts[i-1].Length+parts[i].Length >= c.account.Limit
	return split && parts[i].SentAt.Sub(parts[i-1].SentAt) <= partGap
}

// join adds m to the draft that it is a part of, or says that it has just missed it.
func (c *Conversation) join(ctx context.Context, m Message) (joined bool, err error) {
	var missed []Route
	err = c.remember(ctx, func(all *memory) bool {
		for i, d := range slices.Concat(all.Drafts, c.sent) {
			switch {
			case !c.continues(d, m):
			case d.has(m):
				joined = true
				return false
			case d.stage == gathering && !d.Assigned:
				all.Drafts[i], joined = d.with(m), true
				return true
			case m.Album != "" || d.Parts[len(d.Parts)-1].Length >= c.account.Limit:
				missed, joined = c.routes(d.Routes...), true
			}
		}
		return false
	})
	if len(missed) > 0 {
		missed[0].Reply(ctx, m, missed[0].Say("chat.late_part"))
	}
	return joined, err
}

// behindDraft reports whether an earlier reply is on its way to where d goes. That one is first, however long its files take.
func (c *Conversation) behindDraft(d draft) bool {
	return slices.ContainsFunc(c.memory().Drafts, func(earlier draft) bool {
		return d.WaitID != "" && earlier.WaitID == d.WaitID || d.AgentID != "" && earlier.AgentID == d.AgentID
	})
}

// begin stores d, and has it finished in the background.
func (c *Conversation) begin(ctx context.Context, d draft) error {
	known := false
	err := c.remember(ctx, func(all *memory) bool {
		// A quick tap can assign a draft that has asked where it should go, and has yet to be forgotten.
		all.Drafts = slices.DeleteFunc(all.Drafts, func(old draft) bool { return d.Assigned && !old.Assigned && old.has(d.first()) && old.stage == sending })
		known = holding(all.Drafts, d.first()) >= 0
		all.Drafts = append(all.Drafts, d)
		all.markAssigned(d)
		return !known
	})
	if err == nil && !known {
		c.finishLater(ctx, d)
	}
	return err
}

// finishLater gathers a stored draft's parts, delivers it and forgets it. If ctx ends first, the next run starts again.
func (c *Conversation) finishLater(ctx context.Context, d draft) {
	source := d.first().Source
	c.inTurn(d, func() {
		d, whole := c.gather(ctx, d)
		if ctx.Err() != nil {
			return
		}
		// The channel may have been removed since the draft was stored.
		if routes := c.routes(d.Routes...); len(routes) > 0 {
			var files []bridge.Attachment
			var problems []string
			unsaved := sync.OnceFunc(func() { routes[0].Reply(ctx, d.first(), routes[0].Say("chat.not_saved_yet")) })
			c.persist(ctx, func() (err error) {
				files, problems, err = c.download(ctx, routes[0], d)
				return err
			}, unsaved)
			if !whole {
				problems = append(problems, routes[0].Say("left_out.unheard_parts"))
			}
			d, _ = c.advance(d, sending)
			c.persist(ctx, func() error { return c.deliver(ctx, d, files, problems) }, unsaved)
			c.in.DiscardFiles(ctx, files...) // This spares those that were taken.
		}
		c.persist(ctx, func() error {
			return c.remember(ctx, func(all *memory) bool {
				all.Drafts = slices.DeleteFunc(all.Drafts, func(old draft) bool { return old.first().Source == source && old.Assigned == d.Assigned })
				d.stage = sending
				c.sent = lastOfEach(append(without(c.sent, source), d), maxHeard, func(d draft) string { return d.first().At.Chat })
				return true
			})
		}, func() {})

		c.mu.Lock()
		defer c.mu.Unlock()
		if c.current && len(c.stored.Drafts) == 0 && ctx.Err() == nil {
			c.report(ctx, nil)
		}
	})
}

// inTurn runs f in the background, behind the earlier drafts for d's wait and those for its agent.
func (c *Conversation) inTurn(d draft, f func()) {
	c.tasks.InTurns(slices.DeleteFunc([]string{d.first().Source, d.WaitID, d.AgentID}, bridge.Blank), f)
}

// gather returns d with all its parts, once no more come. Silence counts only while the listener could have heard them.
// A yes also waits for the messages that are queued behind it, since one of them may take it back.
// whole is false if the listener stayed behind for too long to tell.
func (c *Conversation) gather(ctx context.Context, d draft) (_ draft, whole bool) {
	if d.Approves && d.first().HeldUp {
		channels.Sleep(ctx, c.account.Timing.Quiet)
	}
	for n := 0; d.Approves && n < maxYesDelay && !c.caughtUp(); n++ {
		channels.Sleep(ctx, c.account.Timing.Retry)
	}
	whole = true
	for complete, n := false, 1; !complete && ctx.Err() == nil; n++ {
		if !d.Assigned && c.inParts(d.first()) {
			listening := c.caughtUp()
			if whole = channels.Sleep(ctx, c.account.Timing.Quiet) && listening && c.caughtUp(); !whole && n < maxDeafDelay {
				continue
			}
		}
		d, complete = c.advance(d, downloading)
	}
	return d, whole
}

// advance returns d as it is now stored. It moves that to the next stage, unless another part has joined.
func (c *Conversation) advance(d draft, next stage) (now draft, moved bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := slices.Clone(c.stored.Drafts)
	i := holding(all, d.first())
	if moved = len(all[i].Parts) == len(d.Parts); moved {
		all[i].stage, c.stored.Drafts = next, all
	}
	return all[i], moved
}
