package main

import (
	"time"

	"github.com/askbridge/askbridge/configs"
)

// durationFlag is a length of time, written as in the config. It is nil until set.
type durationFlag struct{ value *time.Duration }

func (f *durationFlag) Type() string { return "duration" }

func (f *durationFlag) String() string {
	if f.value == nil {
		return ""
	}
	return configs.FormatDuration(*f.value)
}

func (f *durationFlag) Set(text string) error {
	d, err := configs.ParseDuration(text)
	f.value = &d
	return err
}
