package bridge

import (
	"errors"
	"flag"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

var start = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line, parsed later, may name another.
	m.Run()
}

func asked(q Question) Wait {
	w := Wait{
		ID: "wait_1", Question: q, Status: Pending, CreatedAt: start, Deadline: start.Add(time.Hour),
		Asker: Asker{Session: "s"}, Presence: Presence{Node: "n"}, Deliveries: map[string]Delivery{"phone": {}},
	}
	return w.record(Event{Type: EventCreated, At: start})
}

func TestOnlyYesApproves(t *testing.T) {
	for _, tc := range []struct {
		given        Answer
		approved     bool
		answer, note string
	}{
		{Answer{Selected: []string{Yes}}, true, "yes", ""},
		{Answer{Selected: []string{Yes}, Text: "go slowly"}, true, "yes", "go slowly"},
		{Answer{Text: "YES"}, true, "yes", ""},
		{Answer{Text: " yes\n"}, true, "yes", ""},
		{Answer{Selected: []string{No}, Text: "yes"}, false, "no", "yes"},
		{Answer{Text: "Yes."}, true, "yes", ""},
		{Answer{Text: "y"}, true, "yes", ""},
		{Answer{Text: "OK!!"}, true, "yes", ""},
		{Answer{Text: "Go  ahead"}, true, "yes", ""},
		{Answer{Text: "是。"}, true, "yes", ""},
		{Answer{Text: "👍🏽"}, true, "yes", ""},
		{Answer{Text: "Yes, please"}, true, "yes", ""},
		{Answer{Text: "OK, go ahead 👍👍"}, true, "yes", ""},
		{Answer{Text: "好的好的"}, true, "yes", ""},
		{Answer{Text: "Yes. Go ahead."}, true, "yes", ""},
		{Answer{Text: "OK! Please proceed"}, true, "yes", ""},
		{Answer{Text: "好的。请继续"}, true, "yes", ""},
		{Answer{Text: "好。。。"}, false, "好。。。", ""},
		{Answer{Text: "ok... sure"}, false, "ok... sure", ""},
		{Answer{Text: "yeah no"}, false, "yeah no", ""},
		{Answer{Text: "yy"}, false, "yy", ""},
		{Answer{Text: "thanks"}, false, "thanks", ""},
		{Answer{Text: "不好"}, false, "不好", ""},
		{Answer{Text: "No thanks"}, false, "no", ""},
		{Answer{Text: "No, stop!"}, false, "No, stop!", ""},
		{Answer{Text: "Nope"}, false, "no", ""},
		{Answer{Text: "ok?"}, false, "ok?", ""},
		{Answer{Text: "ok..."}, false, "ok...", ""},
		{Answer{Text: "yes|y"}, false, "yes|y", ""},
		{Answer{Text: "!"}, false, "!", ""},
		{Answer{Text: " yes but not on production "}, false, " yes but not on production ", ""},
		{Answer{Attachments: []Attachment{{ID: "i"}}}, false, "", ""},
	} {
		w, err := asked(Question{Text: "Drop table?", YesNo: true, Recommended: []string{Yes}}).Accept(tc.given, Actor{}, start)
		if r := w.Result(); err != nil || *r.Approved != tc.approved || r.Answer != tc.answer || r.Note != tc.note {
			t.Errorf("%+v gave approved=%v, %+v, %v", tc.given, w.Approved(), r, err)
		}
	}
}

func TestAnswerMustFitTheQuestion(t *testing.T) {
	single, multiple := Question{Options: []string{"a", "b"}}, Question{Options: []string{"a", "b"}, Multiple: true}
	for _, tc := range []struct {
		q     Question
		given Answer
		field string
		want  []string
	}{
		{single, Answer{Text: "b"}, "", []string{"b"}},
		{single, Answer{Text: "B "}, "", []string{"b"}},
		{multiple, Answer{Text: "B, a"}, "", []string{"a", "b"}},
		{multiple, Answer{Text: "a, not b"}, "", nil},
		{single, Answer{Text: "a, b"}, "", nil},
		{Question{Options: []string{"Go", "Don't"}}, Answer{Text: "don’t"}, "", []string{"Don't"}},
		{single, Answer{Text: "ok"}, "", nil},
		{Question{Options: []string{"Ab", "aB"}}, Answer{Text: "ab"}, "", nil},
		{Question{Options: []string{"no", "YES"}}, Answer{Text: "lgtm"}, "", []string{"YES"}},
		{multiple, Answer{Selected: []string{"b", "a", "b"}}, "", []string{"a", "b"}},
		{single, Answer{Selected: []string{"a", "b"}}, "options", nil},
		{single, Answer{Selected: []string{"c"}}, "options", nil},
		{single, Answer{Text: " \n"}, "message", nil},
		{single, Answer{Text: strings.Repeat("é", MaxText+1)}, "message", nil},
	} {
		w, err := asked(tc.q).Accept(tc.given, Actor{}, start)
		var field string
		if bad, ok := errors.AsType[*InvalidError](err); ok {
			field = bad.Field
		}
		if field != tc.field || w.Open() != (err != nil) || !slices.Equal(w.Answer.Selected, tc.want) {
			t.Errorf("%.20q %v gave %v, %v", tc.given.Text, tc.given.Selected, w.Answer.Selected, err)
		}
	}
}

func TestLateAnswerIsToldWhoWonButAReplayIsNot(t *testing.T) {
	ann := Actor{By: "Ann", User: "1", Via: "phone"}
	w, _ := asked(Question{Text: "?"}).Accept(Answer{Text: "a", Source: "tap 1"}, ann, start)
	if again, err := w.Accept(Answer{Text: "a", Source: "tap 1"}, ann, start); err != nil || again.Version != w.Version {
		t.Errorf("a replay gave %v", err)
	}
	if _, err := w.Accept(Answer{Text: "a", Source: "tap 2"}, ann, start); !reflect.DeepEqual(err, &ClosedError{Status: Answered, Actor: ann}) {
		t.Errorf("a second tap gave %v", err)
	}
}

func TestCountdown(t *testing.T) {
	at := func(minutes int) time.Time { return start.Add(time.Duration(minutes) * time.Minute) }
	w, _ := asked(Question{Text: "?"}).Freeze(at(50))
	w, _ = w.Extend(5*time.Minute, at(70))
	if w = w.Tick(at(500)); !w.Open() {
		t.Fatal("a frozen wait expired")
	}
	w, _ = w.Unfreeze(at(1000))
	if !w.Tick(at(1014)).Open() || w.Tick(at(1015)).Status != Expired {
		t.Errorf("15 minutes were left, but the deadline is %v", w.Deadline)
	}

	gone := w.Leave(10*time.Minute, at(1000))
	if gone.Tick(at(1010)).Status != Interrupted || !gone.Attend("s", "n", at(1009)).Tick(at(1010)).Open() {
		t.Error("grace must end a wait only if its session stays away")
	}
}

func TestFailedDeliveryBacksOffAndThenStops(t *testing.T) {
	w, now := asked(Question{Text: "?"}), start
	for w.DeliveryState("phone") != DeliveryFailed {
		w = w.Synced("phone", Attempt{Shown: w.Rev(), Cards: []Receipt{{}}, Err: errors.New("down"), Jitter: 0.999}, now)
		due := w.Indexes()[ChannelLane("phone")]
		if pause := due.Sub(now); !due.IsZero() && (pause <= 0 || now.Sub(start) < time.Hour && pause > 30*time.Second) {
			t.Fatalf("after %s the pause is %s", now.Sub(start), pause)
		}
		if !due.IsZero() {
			now = due
		}
	}
	if tried := now.Sub(start); tried < 24*time.Hour || tried > 25*time.Hour {
		t.Errorf("it stopped after %s", tried)
	}
	if w.Redeliver("phone", Plan{}).DeliveryState("phone") != DeliveryQueued {
		t.Error("a retry did not queue it again")
	}
}

func TestChangeDuringASendLeavesTheCardDue(t *testing.T) {
	posting := asked(Question{Text: "?"})
	w, _ := posting.Accept(Answer{Text: "a"}, Actor{}, start)
	w = w.Synced("phone", Attempt{Shown: posting.Rev(), Cards: []Receipt{{Refs: []string{"1"}}}}, start)
	if _, due := w.Indexes()[ChannelLane("phone")]; !due {
		t.Error("the card would keep its buttons")
	}
}
