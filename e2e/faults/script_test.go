package faults

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"time"
)

// style is how an agent asks.
type style string

const (
	polling  style = "create and result"
	blocking style = "create-and-wait"
	stdio    style = "MCP over stdio"
	overHTTP style = "MCP over HTTP"
)

// surface is where, and how, a person answers.
type surface string

const (
	console       surface = "console"
	webhookLink   surface = "webhook"
	barkPage      surface = "bark"
	telegramTap   surface = "telegram-tap"
	telegramReply surface = "telegram-reply"
	slackTap      surface = "slack-tap"
	slackReply    surface = "slack-reply"
	// canceling is the console's Cancel button, which races answers as they race each other.
	canceling surface = "cancel"
	// colleague is the console of a member whose question it is not.
	colleague surface = "colleague"
)

// A desk is a Telegram chat, a Slack conversation, a Bark phone and a webhook that take one person's
// waits. Chats keep to their services' rates, so one question in deskEvery goes to a desk.
const deskEvery, waitsPerDesk, maxDesks = 5, 5, 20

// question is one agent's part in the run, and that of the people who answer it.
type question struct {
	// tag is in the question's text, or else is its session, and is in every answer meant for it.
	tag   string
	style style
	// desk is from 1, and 0 for a question that only the console and the shared webhook get.
	desk int
	// lookalike questions all read the same, and only their sessions tell them apart.
	lookalike bool
	// timeout is 0 for a question that has to be answered or canceled.
	timeout time.Duration
	// answerOn has a person for each entry. With several, they race.
	answerOn []surface
	// think is how long they take.
	think time.Duration
}

var (
	tagPattern    = regexp.MustCompile(`q\d{6}`)
	waitIDPattern = regexp.MustCompile(`wait_[0-9a-f-]{36}`)
)

func (q question) text() string {
	if q.lookalike {
		return "Continue?"
	}
	return "Ship " + q.tag + "?"
}

// project is the same for all desks, so that only their owners keep them apart.
func (q question) project() string {
	if q.desk == 0 {
		return "pool"
	}
	return "desks"
}

// answer differs for each question and surface, so that any answer shows where it came from.
func (q question) answer(on surface) string { return q.tag + "-" + string(on) }

func (q question) options() []string {
	if q.lookalike {
		return nil
	}
	return []string{q.answer(telegramTap), q.answer(slackTap), q.answer(barkPage)}
}

// script is all that the seed decides about agents and people.
type script struct {
	desks     int
	questions []question
	byTag     map[string]question
}

func newScript(r *rand.Rand, waits int) script {
	s := script{desks: min(max(waits/deskEvery/waitsPerDesk, 2), maxDesks), byTag: map[string]question{}}
	for i := range waits {
		q := question{
			tag:   fmt.Sprintf("q%06d", i),
			style: pick(r, polling, polling, polling, polling, blocking, blocking, blocking, blocking, stdio, overHTTP),
			think: between(r, 0, time.Second),
		}
		surfaces := []surface{console, console, webhookLink}
		if i%deskEvery == 0 {
			q.desk = 1 + i/deskEvery%s.desks
			surfaces = []surface{console, webhookLink, barkPage, telegramTap, telegramReply, slackTap, slackReply}
		} else if q.style == polling || q.style == blocking {
			q.lookalike = r.IntN(3) == 0
		}
		for range pick(r, 1, 1, 2, 3) {
			q.answerOn = append(q.answerOn, pick(r, surfaces...))
		}
		if r.IntN(12) == 0 {
			q.answerOn[0] = canceling
		}
		// Only POST /api/waits takes a time-out this short. Half are left to expire, and half race it.
		if q.style == polling && r.IntN(5) == 0 {
			if q.timeout = time.Duration(1+r.IntN(2)) * time.Second; r.IntN(2) == 0 {
				q.answerOn = nil
			}
		}
		s.questions, s.byTag[q.tag] = append(s.questions, q), q
	}
	return s
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

func between(r *rand.Rand, least, most time.Duration) time.Duration {
	return least + time.Duration(r.Int64N(int64(most-least)))
}
