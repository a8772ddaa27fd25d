package bridge

import (
	"reflect"
	"testing"
)

// eachChange sets one field under v at a time to something other than zero, and calls f with its name.
func eachChange(t *testing.T, v reflect.Value, name string, f func(name string)) {
	defer v.SetZero()
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[Attachment]():
		// The rest of a file follows from its bytes, or differs between two uploads of it.
		eachChange(t, v.FieldByName("Name"), name+".Name", f)
		eachChange(t, v.FieldByName("SHA256"), name+".SHA256", f)
		return
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			eachChange(t, value, name+"."+field.Name, f)
		}
		return
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		eachChange(t, v.Index(0), name, f)
		f(name + " with an empty item")
		return
	case kind == reflect.String:
		v.SetString("x")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(1)
	case v.Type() == reflect.TypeFor[map[string]string]():
		v.Set(reflect.ValueOf(map[string]string{"x": ""}))
		f(name + " with an empty value")
		v.Set(reflect.ValueOf(map[string]string{"x": "x"}))
	default:
		t.Fatalf("teach this test to change %s, a %s", name, v.Type())
	}
	f(name)
}

func TestEveryFieldOfAQuestionCountsInItsFingerprint(t *testing.T) {
	var q Question
	seen := map[string]string{fingerprint(q, Asker{}): "an empty question"}
	eachChange(t, reflect.ValueOf(&q).Elem(), "Question", func(name string) {
		got := fingerprint(q, Asker{})
		if other, same := seen[got]; same {
			t.Errorf("setting %s gives the fingerprint of %s; add the field to fingerprint", name, other)
		}
		seen[got] = name
	})
}

func TestFingerprintsOfStoredWaitsStayTheSame(t *testing.T) {
	full := Question{
		Text: "Which?", Context: "For the ledger", Options: []string{"A", "B"}, Multiple: true, Recommended: []string{"B"},
		Header: "Database", Placeholder: "Or type", Labels: map[string]string{"round": "2", "loop": "x"}, Thread: Thread{ID: "t", Title: "Plan"},
	}
	for want, got := range map[string]string{
		"WOW9iGTYkqQELQC5iwJ22NHT": fingerprint(Question{Text: "Deploy now?", YesNo: true}, Asker{Project: "phone"}),
		"sj3a2x8uXALjP1mx4arAKEJ6": fingerprint(full, Asker{Agent: "builder", Client: "c", Project: "shop", Branch: "main", Host: "laptop"}),
	} {
		if got != want {
			t.Errorf("a question that was stored under %s now has the fingerprint %s", want, got)
		}
	}
}
