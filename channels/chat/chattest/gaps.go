package chattest

import (
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const gapNotice = "could not hear this chat"

// gaps tries what people are told after a time in which nobody listened.
func gaps() []test {
	return []test{
		{"AGapIsFollowedByOneListOfTheCardsThatTheBacklogLeftOpen", private, func(s *scene) {
			id, _ := s.ask(yesNo("Ship it?"))
			replied, card := s.ask(free("Which name?"))
			s.stopAnHourAgo(id, replied)
			s.reply(Ada, card, "orders")
			s.start()

			notice := s.Shown(isGapNotice)
			s.contains(notice.Text, "Ship it?")
			s.lacks(notice.Text, "Which name?")
			s.Tap(Ada, notice, "Ship it?")
			s.Tap(Ada, s.Shown(func(m Message) bool { return strings.Contains(m.Text, "Reminder") && len(m.Buttons) > 0 }), "Yes")
			equal(s, "status", s.closed(id).Status, bridge.Answered)

			id, _ = s.ask(yesNo("Tag it?"))
			s.stopAnHourAgo(id)
			s.start()
			s.Shown(func(m Message) bool { return isGapNotice(m) && strings.Contains(m.Text, "Tag it?") })
			s.stop()
			equal(s, "notices", s.noticesAfterStart(), 2)
		}},
		{"NoNoticeFollowsAGapWithNoOpenCardOrOneThatBeganBeforeTheCard", private, func(s *scene) {
			s.stopAnHourAgo()
			equal(s, "notices with no card", s.noticesAfterStart(), 0)
			// An idle listener stores nothing, so its record may be far older than the first card.
			s.ask(yesNo("Ship it?"))
			s.stopAnHourAgo()
			equal(s, "notices with a new card", s.noticesAfterStart(), 0)
		}},
		{"AfterAGapEachChatIsToldOfItsOwnCards", shared, func(s *scene) {
			t := s.team()
			adas, _ := t.ada.agentOf(Ada).ask(yesNo("Ship it?"))
			bobs, _ := t.bob.agentOf(Bob).ask(yesNo("Merge it?"))
			s.stopAnHourAgo(adas, bobs)
			s.service.Restart(t.routes(Ada, Bob)...)
			s.lacks(t.ada.Shown(func(m Message) bool { return isGapNotice(m) && strings.Contains(m.Text, "Ship it?") }).Text, "Merge it?")
			s.lacks(t.bob.Shown(func(m Message) bool { return isGapNotice(m) && strings.Contains(m.Text, "Merge it?") }).Text, "Ship it?")
		}},
		{"AGapsNoticeWaitsForQuietHoursAndKeepsToTheChannelsDetail", private, func(s *scene) {
			s.plan.Detail = bridge.DetailLink
			s.restart()
			id := s.service.Post(yesNo("Ship it?"))
			s.service.Synced(id, s.name)
			s.stopAnHourAgo(id)
			s.plan.Quiet = quietNow()
			s.start()
			s.service.Until("the notice to be held", func() bool { return len(s.listening().Untold) == 1 })
			s.stop()
			s.plan.Quiet = bridge.QuietHours{}
			s.start()
			notice := s.Shown(isGapNotice)
			s.lacks(notice.Text+strings.Join(notice.Buttons, ""), "Ship it?")
		}},
	}
}

func isGapNotice(m Message) bool { return strings.Contains(m.Text, gapNotice) }

// listeningRecord is the stored document of that name.
type listeningRecord struct {
	Until  time.Time            `json:"until"`
	Untold map[string]time.Time `json:"untold"`
}

func (s *scene) listenerKind() string { return "listener:" + s.service.Routes()[0].Listener.Name() }

func (s *scene) listening() (record listeningRecord) {
	data, _ := s.service.Records.Load(s.t.Context(), s.listenerKind(), "listening")
	_ = json.Unmarshal(data, &record) // None is the zero record.
	return record
}

// stopAnHourAgo stops the service, and moves its last listening and the waits' cards an hour into the past.
func (s *scene) stopAnHourAgo(ids ...string) {
	s.t.Helper()
	s.stop()
	record, _ := json.Marshal(listeningRecord{Until: time.Now().Add(-time.Hour)})
	equal(s, "error", s.service.Records.Save(s.t.Context(), s.listenerKind(), "listening", record), nil)
	for _, id := range ids {
		_, err := s.service.Records.Update(s.t.Context(), id, func(w bridge.Wait, _ time.Time) (bridge.Wait, error) {
			w.Version, w.Deliveries = w.Version+1, maps.Clone(w.Deliveries)
			for name, delivery := range w.Deliveries {
				delivery.SentAt = delivery.SentAt.Add(-time.Hour)
				w.Deliveries[name] = delivery
			}
			return w, nil
		})
		equal(s, "error", err, nil)
	}
}

// noticesAfterStart starts the service, and counts the chat's notices once it has looked for a gap and posted something else.
func (s *scene) noticesAfterStart() int {
	started := time.Now()
	s.start()
	s.service.Until("the check for a gap", func() bool { return s.listening().Until.After(started) })
	last, notices := s.notify("Started at "+started.Format("150405.000000")), map[string]bool{}
	s.Shown(func(m Message) bool {
		if isGapNotice(m) {
			notices[m.ID] = true
		}
		return m.ID == last.ID
	})
	return len(notices)
}

// quietNow returns quiet hours that began an hour ago, and end in an hour.
func quietNow() bridge.QuietHours {
	began := time.Now().UTC().Add(-time.Hour)
	from := began.Sub(began.Truncate(24 * time.Hour))
	return bridge.QuietHours{From: from, To: (from + 2*time.Hour) % (24 * time.Hour), Zone: time.UTC}
}
