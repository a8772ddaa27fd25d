// Package barktest is a strict fake of a Bark server, with APNs and a phone behind it.
// It follows their published behaviour. A push that the real ones would refuse, or
// quietly get wrong, fails the test; wrong credentials get the real server's reply.
package barktest

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/askbridge/askbridge/channels/webhook/webhooktest"
)

// DeviceKey is the one device that a server knows.
const DeviceKey = "fAkeDev1ceKeyForTests2"

const (
	maxPayload    = 4096
	wrapperSize   = 125
	maxCollapseID = 64
)

// Options set up a server and its phone.
type Options struct {
	// Prefix is a path that the server lives under, such as "/bark".
	Prefix             string
	Username, Password string
	// Key and Mode ("cbc", "ecb" or "gcm") are the app's encryption settings.
	Key, Mode string
}

// Push is a notification as the phone has it, after any decryption.
type Push struct {
	ID, Title, Body, URL, Level string
	// Fields holds those and all the others, by their names in the request.
	Fields map[string]string
	// Request is the body as the server, and so its operator, saw it.
	Request string
}

// Sounds reports whether the push lights the screen and makes a sound.
func (p Push) Sounds() bool { return p.Level != "passive" || p.Fields["call"] == "1" }

// Server has the URL, and the methods to wait for pushes and to inject faults.
type Server = webhooktest.Server[Push]

// Fault is a reply to give in place of the server's own.
type Fault = webhooktest.Fault

// APNsRefusal is how the server reports a reason such as "BadDeviceToken".
func APNsRefusal(reason string) Fault {
	return Fault{Status: http.StatusInternalServerError, Body: result(http.StatusInternalServerError, "push failed: "+reason)}
}

// Start runs a server until the test ends.
func Start(t testing.TB, o Options) *Server {
	s := webhooktest.Serve(t, func(w http.ResponseWriter, r *http.Request, body []byte) (Push, bool) {
		push, status, reply := o.serve(t, r, body)
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
		return push, status == http.StatusOK && r.Method == http.MethodPost
	})
	s.URL += o.Prefix
	return s
}

func (o Options) serve(t testing.TB, r *http.Request, body []byte) (push Push, status int, reply string) {
	refuse := func(status int, message string) (Push, int, string) { return Push{}, status, result(status, message) }
	// Basic auth does not cover this route, so it cannot try a login.
	if r.Method == http.MethodGet && r.URL.Path == o.Prefix+"/ping" {
		return Push{}, http.StatusOK, result(http.StatusOK, "pong")
	}
	if r.URL.Path != o.Prefix+"/push" {
		return refuse(http.StatusNotFound, "Cannot POST")
	}
	if user, password, _ := r.BasicAuth(); o.Username != "" && (user != o.Username || password != o.Password) {
		return Push{}, http.StatusTeapot, "I'm a teapot"
	}
	// Only strings reach the phone as they were meant.
	var fields map[string]string
	if err := json.Unmarshal(body, &fields); err != nil || r.Method != http.MethodPost || r.Header.Get("Content-Type") != "application/json" {
		t.Errorf("Bark wants a POST of a JSON object of strings, and got %s %s", r.Method, body)
		return refuse(http.StatusBadRequest, "request bind failed")
	}
	if key := fields["device_key"]; key == "" {
		return refuse(http.StatusBadRequest, "device key is empty")
	} else if key != DeviceKey {
		return refuse(http.StatusBadRequest, "failed to get device token: failed to get ["+key+"] device token from database")
	}
	delete(fields, "device_key")
	if err := apns(fields); err != nil {
		t.Errorf("APNs refuses: %v", err)
		return refuse(http.StatusInternalServerError, "push failed: "+err.Error())
	}
	fields, err := o.phone(fields)
	if err != nil {
		t.Errorf("the phone cannot show the push: %v", err)
	}
	return Push{
		ID: fields["id"], Title: fields["title"], Body: fields["body"], URL: fields["url"], Level: cmp.Or(fields["level"], "active"),
		Fields: fields, Request: string(body),
	}, http.StatusOK, result(http.StatusOK, "success")
}

func apns(fields map[string]string) error {
	// Marshal spends six bytes on each of < > &, as the server is taken to.
	payload, _ := json.Marshal(fields)
	group, _ := json.Marshal(fields["group"])
	switch size := len(payload) + len(group) + wrapperSize; {
	case size > maxPayload:
		return fmt.Errorf("PayloadTooLarge (%d bytes)", size)
	case len(fields["id"]) > maxCollapseID:
		return errors.New("BadCollapseId")
	}
	return nil
}

// phone returns the fields that the app acts on.
func (o Options) phone(outer map[string]string) (fields map[string]string, err error) {
	fields = outer
	if outer["ciphertext"] != "" || o.Key != "" {
		plain, err := Decrypt(o.Mode, o.Key, outer["iv"], outer["ciphertext"])
		if err != nil {
			return nil, err
		}
		fields = nil // the decrypted fields replace the outer ones
		if err := json.Unmarshal(plain, &fields); err != nil {
			return nil, err
		}
		if fields["id"] != outer["id"] {
			return nil, errors.New("id must be the same inside and outside the ciphertext")
		}
	}
	known := strings.Fields("title subtitle body markdown id level volume call sound badge icon image group url action copy autoCopy isArchive ttl")
	for name := range fields {
		if !slices.Contains(known, name) {
			return fields, fmt.Errorf("the app knows no field %q", name)
		}
	}
	switch {
	case fields["title"]+fields["subtitle"]+fields["body"] == "":
		return fields, errors.New("it would read Empty Message")
	case !slices.Contains([]string{"", "active", "timeSensitive", "passive", "critical"}, fields["level"]):
		return fields, fmt.Errorf("the app knows no level %q", fields["level"])
	case fields["call"] != "" && fields["call"] != "1":
		return fields, errors.New(`a flag must be "1"`)
	}
	return fields, nil
}

func result(code int, message string) string {
	reply, _ := json.Marshal(map[string]any{"code": code, "message": message, "timestamp": time.Now().Unix()})
	return string(reply)
}
