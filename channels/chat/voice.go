package chat

import (
	"context"
	"io"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/card"
	"github.com/askbridge/askbridge/channels/markup"
)

const (
	// transcribeTimeout leaves time for a model on a slow computer.
	transcribeTimeout = 5 * time.Minute
	// wordsPerResponse is how many characters of a transcript fit in a response in any chat.
	wordsPerResponse = 1500
)

// AboutVoice reports whether v is on a button under a transcript.
func (v Verb) AboutVoice() bool { return v == SendWords || v == SendAudio || v == ListenAgain }

// voiceNote is a spoken message that is stored until its speaker says what to send. It then
// goes wherever a typed message in its place would.
type voiceNote struct {
	Message Message   `json:"message"`
	Routes  []string  `json:"routes"`
	KeptAt  time.Time `json:"keptAt"`
	// Words is empty until the service has found some.
	Words string `json:"words,omitempty"`
	// Offered is set once the speaker has been asked, and Sent once they have decided.
	Offered bool `json:"offered,omitempty"`
	Sent    bool `json:"sent,omitempty"`
}

func isVoice(f File) bool { return f.Voice }

// holdVoice reports whether m stops here because it was spoken. t is the card that m replies to, if any.
func (c *Conversation) holdVoice(ctx context.Context, m Message, t target) (held bool, err error) {
	r, yesOrNo := m.Routes[0], t.wait.Open() && t.wait.Question.IsYesNo()
	switch {
	case m.Spoken:
		if yesOrNo {
			if held, _ = t.decides(m.Text); held {
				r.Reply(ctx, m, r.Say("voice.never_approves")+"\n\n"+t.Card(t.view()).Title, choices(t)...)
			}
		}
		return held, nil
	case !slices.ContainsFunc(m.Files, isVoice):
		return false, nil
	case r.Transcribe == nil && yesOrNo && m.Text == "":
		// Any answer but a yes is a no, and this one may have been a yes.
		r.Reply(ctx, m, r.Say("voice.cannot_hear")+"\n\n"+t.Card(t.view()).Title, choices(t)...)
		return true, nil
	case r.Transcribe == nil:
		r.Reply(ctx, m, r.Say("voice.as_file"))
		return false, nil
	}
	note, known := voiceNote{Message: m, KeptAt: time.Now()}, false
	for _, r := range m.Routes {
		note.Routes = append(note.Routes, r.Name)
	}
	err = c.remember(ctx, func(all *memory) bool {
		known = slices.ContainsFunc(all.Voices, spokenIn(m.Source))
		all.Voices = lastOfEach(append(all.Voices, note), maxKept, func(n voiceNote) string { return n.Message.From.ID })
		all.Voices = slices.DeleteFunc(all.Voices, func(n voiceNote) bool { return time.Since(n.KeptAt) > keptLife })
		return !known
	})
	if err == nil && !known {
		c.offerLater(ctx, note)
	}
	return true, err
}

func spokenIn(source string) func(voiceNote) bool {
	return func(n voiceNote) bool { return n.Message.Source == source }
}

// voice returns a note that is waiting for a person to decide, if it is their own.
func (c *Conversation) voice(source string, p Person) (voiceNote, bool) {
	all := c.memory().Voices
	if i := slices.IndexFunc(all, spokenIn(source)); i >= 0 && !all[i].Sent && all[i].Message.From.ID == p.ID && len(c.routes(all[i].Routes...)) > 0 {
		return all[i], true
	}
	return voiceNote{}, false
}

func (c *Conversation) changeVoice(ctx context.Context, source string, change func(*voiceNote)) error {
	return c.remember(ctx, func(all *memory) bool {
		i := slices.IndexFunc(all.Voices, spokenIn(source))
		if i >= 0 {
			change(&all.Voices[i])
		}
		return i >= 0
	})
}

// resumeVoices takes up the notes that an earlier run did not get to offer.
func (c *Conversation) resumeVoices(ctx context.Context) {
	for _, note := range c.memory().Voices {
		if !note.Offered {
			c.offerLater(ctx, note)
		}
	}
}

// offerLater transcribes a stored note, and asks its speaker what to send. If ctx ends first, the next run does.
func (c *Conversation) offerLater(ctx context.Context, note voiceNote) {
	source := note.Message.Source
	store := func(change func(*voiceNote)) {
		c.persist(ctx, func() error { return c.changeVoice(ctx, source, change) }, func() {})
	}
	c.tasks.InTurn("voice:"+source, func() {
		note, waiting := c.voice(source, note.Message.From)
		if !waiting {
			return
		}
		var problem string
		if note.Words == "" {
			note.Words, problem = transcribe(ctx, c.routes(note.Routes...)[0], note.Message)
			store(func(n *voiceNote) { n.Words = note.Words })
		}
		if ctx.Err() != nil {
			return
		}
		c.offerVoice(ctx, note, problem)
		// A response is sent in the background, so it takes a moment before a crash could not lose it.
		if channels.Sleep(ctx, c.account.Timing.Quiet) {
			store(func(n *voiceNote) { n.Offered = true })
		}
	})
}

// transcribe returns the words that were spoken in m, or tells its speaker in a phrase why not.
func transcribe(ctx context.Context, r Route, m Message) (words, problem string) {
	ctx, cancel := context.WithTimeout(ctx, transcribeTimeout)
	defer cancel()
	if r.Transcribe == nil {
		return "", r.Say("voice.no_service")
	}
	for _, f := range slices.DeleteFunc(slices.Clone(m.Files), func(f File) bool { return !f.Voice }) {
		var said string
		var err error
		problem = r.Download(ctx, f, func(audio io.Reader) error {
			said, err = r.Transcribe(ctx, f.Name, audio)
			return nil
		})
		switch {
		case problem != "":
			return "", problem
		case err != nil:
			return "", err.Error()
		case said == "":
			return "", r.Say("voice.no_words")
		}
		words = markup.Paragraphs(words, said)
	}
	return words, ""
}

// offerVoice shows a note's words, or else the problem, with a button for each thing that its speaker can do.
func (c *Conversation) offerVoice(ctx context.Context, note voiceNote, problem string) {
	m := note.Message
	m.Routes = c.routes(note.Routes...)
	r := m.Routes[0]
	button := func(label string, verb Verb) Button {
		return Button{Label: label, Action: Action{Verb: verb, Message: m.Source}}
	}
	first, hint := button(r.Say("voice.send_words"), SendWords), r.Say("voice.correct")
	if note.Words == "" {
		first, hint = button(r.Say("voice.try_again"), ListenAgain), r.Say("voice.failed", problem)
	}
	buttons := []Button{first, button(r.Say("voice.send_audio"), SendAudio)}
	// If the store cannot say what the note replies to, holdVoice still keeps it from approving.
	if t, _ := c.quoted(ctx, m); t.wait.Open() && t.wait.Question.IsYesNo() {
		buttons = append(choices(t), first)
		switch yes, decides := t.decides(markup.Paragraphs(m.Text, note.Words)); {
		case yes:
			buttons, hint = choices(t), r.Say("voice.never_approves")
		case !decides && note.Words != "" && m.Private:
			hint = r.Say("voice.counts_as_no")
		}
		hint += "\n\n" + t.Card(t.view()).Title
	}

	var text card.Text
	parts := slices.Collect(slices.Chunk([]rune(note.Words), wordsPerResponse))
	for i, part := range parts {
		heading := r.Say("voice.heard")
		if len(parts) > 1 {
			heading = r.Say("voice.heard_part", i+1, len(parts))
		}
		// As code, the words can be copied with a touch, to be corrected.
		if text = card.Join("\n", card.Literal(heading, 0), card.Literal(string(part), card.Pre)); i < len(parts)-1 {
			r.Tell(ctx, Response{To: m.From, At: m.At, Text: text})
		}
	}
	r.Tell(ctx, Response{To: m.From, At: m.At, Text: card.Join("\n", text, card.Literal(hint, 0)), Buttons: buttons})
}

// tapVoice does what a button under a transcript says.
func (c *Conversation) tapVoice(ctx context.Context, tap Tap) (Outcome, error) {
	note, waiting := c.voice(tap.Message, tap.From)
	r := slices.Concat(c.routes(note.Routes...), tap.Routes, c.account.Routes())[0]
	m, sent := note.Message, note.Words
	m.Routes, m.Spoken = c.routes(note.Routes...), true
	switch {
	case !waiting:
		return Outcome{Alert: true, Text: r.Say("voice.gone")}, nil
	case !r.Allows(tap.From.ID):
		return Outcome{Alert: true, Text: c.refuseUser(ctx, r, tap.From, "")}, nil
	case tap.Verb == SendAudio:
		sent = r.Say("voice.audio_chosen")
	case tap.Verb == ListenAgain, note.Words == "":
		c.offerLater(ctx, note)
		return Outcome{Text: r.Say("voice.listening")}, nil
	default:
		m.Text, m.Files = markup.Paragraphs(m.Text, note.Words), slices.DeleteFunc(slices.Clone(m.Files), isVoice)
	}
	if _, err := c.Receive(ctx, m); err != nil {
		return Outcome{}, err
	}
	c.closeVoice(ctx, r, note, tap.On, sent)
	return Outcome{Taken: true, Text: r.Say("voice.confirmed")}, nil
}

// correctVoice takes a reply to a transcript, which goes where the voice note would have.
func (c *Conversation) correctVoice(ctx context.Context, m Message) (ours bool, err error) {
	transcript := *m.ReplyTo
	note, waiting := c.voice(transcript.Voice, m.From)
	if !waiting || m.Edited {
		m.ReplyTo = &Quote{At: transcript.At, FromBot: true, WaitID: transcript.WaitID}
		return c.Receive(ctx, m)
	}
	r := c.routes(note.Routes...)[0]
	if _, yesOrNo := bridge.YesOrNo(m.Text); yesOrNo {
		// "OK" may be the answer, or may only say that the transcript is right.
		r.Reply(ctx, m, r.Say("voice.yes_to_what"))
		return true, nil
	}
	m.ReplyTo, m.AgentID = note.Message.ReplyTo, note.Message.AgentID
	if ours, err = c.Receive(ctx, m); err == nil {
		c.closeVoice(ctx, r, note, transcript.At, r.Say("voice.corrected"))
	}
	return ours, err
}

// closeVoice notes that a voice note has been dealt with, and puts text in the place of its offer.
func (c *Conversation) closeVoice(ctx context.Context, r Route, note voiceNote, offer Address, text string) {
	if err := c.changeVoice(ctx, note.Message.Source, func(n *voiceNote) { n.Sent, n.Words = true, "" }); err != nil {
		c.account.Logger.Warn("note that a voice note has gone", "error", err)
	}
	r.Tell(ctx, Response{To: note.Message.From, At: offer, Replace: true, Text: card.Literal("🎤 "+text, 0)})
}
