package bark_test

import (
	"strings"
	"testing"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels/bark"
	"github.com/askbridge/askbridge/channels/bark/barktest"
	"github.com/askbridge/askbridge/channels/channeltest"
)

func TestRemindersSoundInPlaceAndTheOutcomeComesOnce(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := channeltest.Start(t, channeltest.Reminding(channeltest.Open(t, bark.Open, spec(phone.URL, nil)), 2))
	id := s.Reminded(s.Post(bridge.Question{Text: "Ship it?"}), name, 2).ID
	answer(t, s, id, "go")
	s.Synced(id, name)

	pushes := phone.All()
	if len(pushes) != 4 {
		t.Fatalf("got %d pushes: %+v", len(pushes), pushes)
	}
	for i, push := range pushes {
		if push.ID != id || push.Sounds() != (i < 3) || strings.Contains(push.Title, "Reminder") != (i == 1 || i == 2) {
			t.Errorf("push %d is %+v", i, push)
		}
	}
	contains(t, pushes[3].Body, "Answered by Ada")
}

func TestLinkOnlyReadsUnderARule(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, nil))
	s.Require(2, map[string]string{"ada": "1", "bob": "2"})
	w := s.Synced(s.Post(bridge.Question{Text: "Ship it?", YesNo: true}), name)
	push := phone.Wait(nil)
	contains(t, push.URL, w.Token(bridge.Link{Channel: name, ReadOnly: true}))
	contains(t, push.Body, "0 of 2", "Answer in the askbridge console")
}

func TestWithheldTextNeverReachesBark(t *testing.T) {
	channeltest.Withholds(t, func(t *testing.T) channeltest.Fake {
		phone := barktest.Start(t, barktest.Options{})
		return channeltest.Fake{
			Route: channeltest.Open(t, bark.Open, spec(phone.URL, nil)),
			Seen: func(_ *channeltest.Service, w bridge.Wait) (seen string) {
				for _, push := range phone.All() {
					if seen += push.Request; w.View(name).Withheld != bridge.DetailFull && push.ID == w.ID && push.URL == "" {
						t.Errorf("no link leads to the rest of %+v", push)
					}
				}
				return seen
			},
		}
	})
}

func TestNotificationWithFilesNamesThemAndOpensTheirPage(t *testing.T) {
	phone := barktest.Start(t, barktest.Options{})
	s := start(t, spec(phone.URL, nil))
	id, err := s.Notify(t.Context(), bridge.Asker{}, "", "Done", s.Stored(bridge.NewFile("report.txt", []byte("ok")))...)
	if err != nil {
		t.Fatal(err)
	}
	token := s.Synced(id, name).Token(bridge.Link{Channel: name, ReadOnly: true})
	contains(t, phone.Wait(nil).Body, "📎 report.txt · tap to open")
	contains(t, phone.Wait(nil).URL, token)
}
