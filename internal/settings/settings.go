// Package settings names the stored settings, which operators change while askbridge runs.
package settings

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"
)

// The groups of stored settings. These names, and those in them, are part of the stored format.
const (
	// General holds the Values below.
	General = "general"
	// Channels holds each added channel's keys as a JSON object, by its name.
	Channels = "channels"
	// People holds what is stored of each person as a JSON object, by their name.
	People = "people"
	// SessionNames holds the names given to sessions, by SessionKey. One that is
	// stored by the id alone is for each session with that id and no name of its own.
	SessionNames = "session-names"
	// Tasks holds, as ActiveTask, the id of the wait that was last activated.
	Tasks      = "tasks"
	ActiveTask = "active"
)

// SessionKey tells apart the sessions of two credentials that use one id. Neither part can hold a line break.
func SessionKey(credential, id string) string { return credential + "\n" + id }

// SplitSessionKey undoes SessionKey. A key that is an id alone has no credential.
func SplitSessionKey(key string) (credential, id string) {
	if credential, id, ok := strings.Cut(key, "\n"); ok {
		return credential, id
	}
	return "", key
}

// The names in General.
const (
	TimeoutEnabled  = "timeoutEnabled"
	TimeoutSeconds  = "defaultTimeoutSeconds"
	ResubmitSeconds = "resubmitSeconds"
	WebhookURL      = "webhookUrl"
	WebhookEvents   = "webhookEvents"
)

// The range of the feedback tool's countdown when it is on, in seconds.
const (
	MinCountdown = 10
	MaxCountdown = 3600
)

// Values is the General group. Each value is JSON.
type Values map[string]string

// Duration returns a value that is in seconds, or nil when it is not set.
func (v Values) Duration(name string) *time.Duration {
	seconds, err := strconv.ParseInt(v[name], 10, 64)
	if err != nil {
		return nil
	}
	return new(time.Duration(seconds) * time.Second)
}

// Countdown returns the feedback tool's countdown that has been set, or else the configured one.
func (v Values) Countdown(configured time.Duration) time.Duration {
	if set := v.Duration(ResubmitSeconds); set != nil {
		return *set
	}
	return configured
}

// Webhook is the one webhook of turn-mcp-web's settings. Events has commas between its names.
type Webhook struct{ URL, Events string }

// Webhook returns the configured webhook with what has been set laid over it.
func (v Values) Webhook(configured Webhook) Webhook {
	// A value that has not been set is no JSON, and changes nothing.
	_ = json.Unmarshal([]byte(v[WebhookURL]), &configured.URL)
	_ = json.Unmarshal([]byte(v[WebhookEvents]), &configured.Events)
	return configured
}

// Timeout returns the default time-out that has been set, with zero for never, or else nil.
func (v Values) Timeout() *time.Duration {
	if v[TimeoutEnabled] == "false" {
		return new(time.Duration)
	}
	return v.Duration(TimeoutSeconds)
}
