package chattest

import (
	"context"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/channels/channeltest"
)

// watched stands between a listener and its inbox, and passes on what the listener tells the service.
type watched struct {
	bridge.Listener
	bridge.Inbox
	// events gets each answer, and the zero Answer for each report of health.
	events chan bridge.Answer
}

func (w watched) Listen(ctx context.Context, in bridge.Inbox) error {
	w.Inbox = in
	return w.Listener.Listen(ctx, w)
}

func (w watched) Answer(ctx context.Context, id string, a bridge.Answer, by bridge.Actor) (bridge.Wait, []error, error) {
	defer func() { w.events <- a }()
	return w.Inbox.Answer(ctx, id, a, by)
}

func (w watched) Report(ctx context.Context, err error) {
	if err == nil {
		w.events <- bridge.Answer{}
	}
	w.Inbox.Report(ctx, err)
}

// damaged stands between a listener and an inbox in which one wait cannot be decoded.
type damaged struct {
	bridge.Listener
	bridge.Inbox
	id string
}

func (d damaged) Listen(ctx context.Context, in bridge.Inbox) error {
	d.Inbox = in
	return d.Listener.Listen(ctx, d)
}

func (d damaged) Get(ctx context.Context, id string) (bridge.Wait, error) {
	if id == d.id {
		return bridge.Wait{}, bridge.ErrDamaged
	}
	return d.Inbox.Get(ctx, id)
}

func (d damaged) Find(ctx context.Context, channel, ref string) (bridge.Wait, error) {
	if w, err := d.Inbox.Find(ctx, channel, ref); w.ID != d.id {
		return w, err
	}
	return bridge.Wait{}, bridge.ErrNotFound
}

// crashing stands between a listener and a store that never learns where a post was sent.
type crashing struct {
	bridge.Listener
	bridge.Inbox
}

func (c crashing) Listen(ctx context.Context, in bridge.Inbox) error {
	c.Inbox = in
	return c.Listener.Listen(ctx, c)
}

func (c crashing) Save(ctx context.Context, name string, value []byte) error {
	if name == "posts" && strings.Contains(string(value), `"at":`) {
		return bridge.ErrUnavailable
	}
	return c.Inbox.Save(ctx, name, value)
}

// faults tries restarts, a store that fails, and a second installation.
func faults() []test {
	return []test{
		{"RepliesFromAGapKeepTheirDatesAndComeBeforeTheReportOfHealth", private, func(s *scene) {
			_, card := s.ask(free("Which name?"))
			_, imageCard := s.ask(free("What do you see?"))
			s.stop()
			sent := time.Now().Add(time.Minute).Truncate(time.Second)
			s.Send(Post{ReplyTo: &card, Text: "orders", At: sent})
			s.Send(Post{ReplyTo: &imageCard, Text: "this", File: "a.png", Data: []byte(png), At: sent.Add(time.Second)})
			route, events := s.route(), make(chan bridge.Answer, 100)
			route.Listener = watched{Listener: route.Listener, events: events}
			s.service.Restart(route)

			dates := map[string]time.Duration{}
			for healthy := false; !healthy; {
				select {
				case a := <-events:
					dates[a.Text], healthy = a.SentAt.Sub(sent), a.Text == ""
				case <-time.After(channeltest.Patience):
					s.t.Fatal("the listener never reported that it had caught up")
				}
			}
			equal(s, "events up to the report", len(dates), 3)
			equal(s, "date of the text", dates["orders"].Truncate(time.Second), 0)
			equal(s, "date of the image", dates["this"].Truncate(time.Second), time.Second)
		}},
		{"CopyOfAReceiptThatACrashLeavesStaysTrue", private, func(s *scene) {
			a := s.agent("a", bridge.AgentIdle)
			news := a.notify("Tests pass")
			s.stop()
			route := s.route()
			route.Listener = crashing{Listener: route.Listener}
			s.service.Restart(route)
			s.Listening()
			s.reply(Ada, news, "now open a PR")
			left := s.shows("For " + a.Name)
			s.restart()
			receipt := s.shows("Queued for " + a.Name)
			a.gets("now open a PR")
			equal(s, "the receipt that follows the message", s.shows("Delivered to "+a.Name).ID, receipt.ID)
			equal(s, "the copy", s.Shown(func(m Message) bool { return m.ID == left.ID }).Text, "📨 For "+a.Name+".")
		}},
		{"LateTapDoesNotExpireAWaitAheadOfAReplyThatCameInTime", private, func(s *scene) {
			id, card, release := s.yesInTimeIsOnItsWay()
			s.Tap(Ada, card, "Yes")
			s.Told(Ada, "an earlier reply")
			release()
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"LateNoDoesNotExpireAWaitAheadOfAColleaguesReplyThatCameInTime", shared, func(s *scene) {
			id, card, release := s.yesInTimeIsOnItsWay()
			s.Tap(Bob, card, "No")
			s.Told(Bob, "deadline has passed")
			release()
			equal(s, "approved", s.closed(id).Approved(), true)
		}},
		{"LateNoStillTakesBackItsMakersOwnYes", private, func(s *scene) {
			id, card, release := s.yesInTimeIsOnItsWay()
			s.Tap(Ada, card, "No")
			s.Told(Ada, "deadline has passed")
			release()
			equal(s, "status", s.closed(id).Status, bridge.Expired)
		}},
		{"WaitThatCannotBeDecodedHoldsUpNoOther", private, func(s *scene) {
			broken, brokenCard := s.ask(yesNo("Ship it?"))
			id, card := s.ask(free("Which name?"))
			s.stop()
			route := s.route()
			route.Listener = damaged{Listener: route.Listener, id: broken}
			s.service.Restart(route)
			s.Listening()
			s.Tap(Ada, brokenCard, "Yes")
			s.Told(Ada, "not known here")
			s.reply(Ada, card, "orders")
			equal(s, "answer", s.closed(id).Answer.Text, "orders")
		}},
		{"ImageSurvivesARestartDuringItsDownload", private, func(s *scene) {
			id, card := s.ask(free("What do you see?"))
			started, release := s.HangDownloads()
			s.Send(Post{ReplyTo: &card, File: "a.png", Data: []byte(png), Text: "look"})
			started()
			s.stillOpen(id)
			s.stop()
			release()
			s.start()
			result := s.service.Collect(id)
			equal(s, "answer", result.Answer+" "+string(result.Images[0].Data), "look "+png)
		}},
		{"EveryoneIsToldWhileTheStoreFailsAndNoReplyIsLost", shared, func(s *scene) {
			typed, card := s.ask(free("Which name?"))
			shown, imageCard := s.ask(free("What do you see?"))
			tapped, tapCard := s.ask(yesNo("Ship it?"))
			s.service.FailWrites(true)
			s.reply(Ada, card, "orders")
			s.Told(Ada, "Not saved yet")
			s.reply(Bob, card, "invoices")
			s.Told(Bob, "Not saved yet")
			s.Tap(Ada, tapCard, "Yes")
			if told := s.Told(Ada, "cannot write to its store"); !strings.HasPrefix(told.Text, "Not ") {
				s.t.Errorf("the tap is told %q", told.Text)
			}
			s.Send(Post{ReplyTo: &imageCard, File: "a.png", Data: []byte(png)})
			s.Told(Ada, "Not saved yet")
			s.stillOpen(typed, shown, tapped)

			s.service.FailWrites(false)
			equal(s, "text", s.closed(typed).Answer.Text, "orders")
			equal(s, "images", len(s.closed(shown).Answer.Attachments), 1)
			s.Told(Bob, "Too late", "kept in history")
		}},
		{"AnotherInstallationsCardAnswersNothingHereAndSaysSo", private, func(s *scene) {
			_, theirs := s.ask(yesNo("Run the tests?"))
			s.stop()
			s.service = channeltest.Start(s.t, s.route())
			s.Listening()
			ours, _ := s.ask(free("Which table shall I drop?"))
			s.Tap(Ada, theirs, "Yes")
			s.Told(Ada, "Not sent", "another askbridge")
			s.reply(Ada, theirs, "yes")
			s.Told(Ada, "Not sent", "another askbridge")
			s.asksWhich("yes", ours)
		}},
		{"ReplyOfSomeoneRemovedDuringItsDownloadAnswersNothing", shared, func(s *scene) {
			s.adjust = func(spec *channels.Spec) { spec.People = []string{s.User(Eve)} }
			s.restart()
			id, card := s.ask(free("What do you see?"))
			started, release := s.HangDownloads()
			s.Send(Post{From: Eve, ReplyTo: &card, File: "a.png", Data: []byte(png)})
			started()
			s.stop()
			release()
			s.adjust = func(*channels.Spec) {}
			s.start()
			s.Told(Eve, "may not answer")
			s.stillOpen(id)
		}},
	}
}

// yesInTimeIsOnItsWay has a deadline fall in a gap, after Ada has replied with a yes and an image. That is fetched until release is called.
func (s *scene) yesInTimeIsOnItsWay() (id string, card Message, release func()) {
	ticket, err := s.service.Ask(s.t.Context(), bridge.Request{Question: yesNo("Ship it?"), Timeout: new(time.Duration(0))})
	equal(s, "error", err, nil)
	s.service.Synced(ticket.WaitID, s.name)
	card = s.Shown(func(m Message) bool { return len(m.Buttons) > 0 })
	s.stop()
	s.Send(Post{ReplyTo: &card, File: "a.png", Data: []byte(png), Text: "yes"})
	w, err := s.service.Extend(s.t.Context(), ticket.WaitID, 10*time.Millisecond, bridge.Actor{})
	equal(s, "error", err, nil)
	time.Sleep(time.Until(w.Deadline))
	started, release := s.HangDownloads()
	s.start()
	started()
	return ticket.WaitID, card, release
}
