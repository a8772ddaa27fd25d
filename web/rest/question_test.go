package rest

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/web/client"
)

// eachField sets one field under v at a time, and calls f with its path. A field that is added later is found too.
func eachField(t *testing.T, v reflect.Value, path string, f func(path string)) {
	defer v.SetZero()
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[[]bridge.Attachment](), v.Type() == reflect.TypeFor[[]client.Upload]():
		return // Files travel beside the JSON, and have tests of their own.
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.UnixMilli(7)))
	case kind == reflect.Struct:
		for field, value := range v.Fields() {
			eachField(t, value, path+"."+field.Name, f)
		}
		return
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		eachField(t, v.Elem(), path, f)
		return
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		eachField(t, v.Index(0), path, f)
		return
	case v.Type() == reflect.TypeFor[map[string]string]():
		v.Set(reflect.ValueOf(map[string]string{"k": "v"}))
	case v.Type() == reflect.TypeFor[time.Duration]():
		v.SetInt(int64(time.Minute))
	case kind == reflect.String:
		v.SetString("x")
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(7)
	case v.CanUint():
		v.SetUint(7)
	default:
		t.Fatalf("teach this test to set %s, a %s", path, v.Type())
	}
	f(path)
}

// roundTrip checks that each field of a T comes back as it was, but for those that stay behind on purpose.
func roundTrip[T any](t *testing.T, trip func(T) T, stayBehind ...string) {
	t.Helper()
	var sent T
	eachField(t, reflect.ValueOf(&sent).Elem(), reflect.TypeFor[T]().String(), func(path string) {
		if got := trip(sent); reflect.DeepEqual(got, sent) == slices.Contains(stayBehind, path) {
			t.Errorf("%s is sent as %+v and comes back as %+v; carry it both ways in question.go, or list it as staying behind", path, sent, got)
		}
	})
}

func overJSON[T any](t *testing.T, sent T) (got T) {
	data, err := json.Marshal(sent)
	if err == nil {
		err = json.Unmarshal(data, &got)
	}
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestEveryFieldOfARequestReachesTheServer(t *testing.T) {
	read := func(q client.Question) bridge.Request {
		request, err := Identity{}.Request(overJSON(t, q))
		if err != nil {
			t.Fatal(err)
		}
		return request
	}
	// The server decides these, whatever the caller says.
	roundTrip(t, func(r bridge.Request) bridge.Request { return read(ViewRequest(r)) },
		"bridge.Request.Asker.Credential", "bridge.Request.Asker.Owner", "bridge.Request.Asker.Anonymous")
	roundTrip(t, func(q client.Question) client.Question { return ViewRequest(read(q)) })
}

func TestEveryFieldOfAResultReachesTheAsker(t *testing.T) {
	roundTrip(t, func(r bridge.Result) bridge.Result {
		got := Result(overJSON(t, ViewResult(r)))
		if len(got.Selected) == 0 {
			got.Selected = nil // The API gives an empty list for none.
		}
		return got
	}, "bridge.Result.Actor.User", "bridge.Result.Actor.Person")
}

func TestTheFilesOfAResultReachTheAsker(t *testing.T) {
	sent := bridge.Result{
		WaitID: "wait_1", Selected: []string{"A"},
		Images: []bridge.Attachment{{ID: "image-1", Name: "a.png", Type: "image/png", Size: 1, Image: true, Data: []byte{0xff}}},
		Files:  []bridge.Attachment{{ID: "file-1", Name: "a.log", Type: "text/plain", Size: 3, SHA256: "00", Data: []byte("好")}},
	}.ServedBy("https://ask.example.com")
	if got := Result(overJSON(t, ViewResult(sent))); !reflect.DeepEqual(got, sent) || got.Files[0].URL != "https://ask.example.com/api/waits/wait_1/files/file-1" {
		t.Errorf("%+v comes back as %+v", sent, got)
	}
}

func TestAnErrorComesBackAsItself(t *testing.T) {
	for _, sent := range []error{
		bridge.ErrNotFound, bridge.ErrKeyInUse, bridge.Invalid("header", "is too long"),
		&bridge.ClosedError{Status: bridge.Answered, Actor: bridge.Actor{By: "ada", Via: "phone"}, Denied: true},
		&bridge.BusyError{Scope: bridge.ScopeSession, Limit: 1, WaitIDs: []string{"wait_1"}},
	} {
		if got := Cause(overJSON(t, Translate(sent))); !reflect.DeepEqual(got, sent) {
			t.Errorf("%#v comes back as %#v", sent, got)
		}
	}
}
