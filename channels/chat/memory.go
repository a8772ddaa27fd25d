package chat

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const (
	memoryDocument = "conversation"
	// A message that is given to no wait is kept for keptLife, unless maxKept newer ones of its writer's are.
	keptLife = 24 * time.Hour
	maxKept  = 20
)

// memory is what a conversation stores, so that it outlives a restart.
type memory struct {
	// Drafts are on their way to being answers, oldest first.
	Drafts []draft `json:"drafts,omitempty"`
	// Kept holds the messages whose writers have been asked which wait they are for.
	Kept []draft `json:"kept,omitempty"`
	// Voices holds the latest voice notes, oldest first.
	Voices []voiceNote `json:"voices,omitempty"`
	// Talk holds the waits with choices under whose cards colleagues have talked.
	Talk map[string]bool `json:"talk,omitempty"`
	// Offered holds the waits for which someone has been offered colleagues. What they type next may be a name.
	Offered map[string]bool `json:"offered,omitempty"`
	// Ticks holds each person's ticks, by wait and user, where ticks are only on their own screen.
	Ticks map[string]map[string][]int `json:"ticks,omitempty"`
}

// markAssigned notes that a kept message has gone to d's wait, so that it goes to no other.
func (m *memory) markAssigned(d draft) {
	if d.Assigned {
		d.KeptAt = time.Now()
		m.Kept = append(without(m.Kept, d.first().Source), d)
	}
}

// memory returns what is stored. Nothing in it is changed in place.
func (c *Conversation) memory() memory {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.stored
}

// remember applies change to a copy, which takes effect once it is stored. change reports whether it did anything.
func (c *Conversation) remember(ctx context.Context, change func(*memory) bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	next := memory{slices.Clone(c.stored.Drafts), slices.Clone(c.stored.Kept), slices.Clone(c.stored.Voices), map[string]bool{}, map[string]bool{}, map[string]map[string][]int{}}
	maps.Copy(next.Talk, c.stored.Talk)
	maps.Copy(next.Offered, c.stored.Offered)
	maps.Copy(next.Ticks, c.stored.Ticks)
	if !change(&next) {
		return nil
	}
	next.Kept = slices.DeleteFunc(lastOfEach(next.Kept, maxKept, draft.writer), func(d draft) bool { return time.Since(d.KeptAt) > keptLife })
	if err := c.forgetClosed(ctx, &next); err != nil {
		return err
	}
	if err := Save(ctx, c.in, memoryDocument, next); err != nil {
		return err
	}
	c.stored = next
	return nil
}

func (c *Conversation) forgetClosed(ctx context.Context, m *memory) error {
	if len(m.Talk)+len(m.Offered)+len(m.Ticks) == 0 {
		return nil
	}
	waits, err := c.in.OpenWaits(ctx)
	open := map[string]bool{}
	for _, w := range waits {
		open[w.ID] = true
	}
	maps.DeleteFunc(m.Talk, func(id string, _ bool) bool { return !open[id] })
	maps.DeleteFunc(m.Offered, func(id string, _ bool) bool { return !open[id] })
	maps.DeleteFunc(m.Ticks, func(id string, _ map[string][]int) bool { return !open[id] })
	return err
}

// lastOfEach keeps the last n of each group, so that one person cannot push out another's.
func lastOfEach[T any](all []T, n int, group func(T) string) []T {
	left := map[string]int{}
	for _, item := range all {
		left[group(item)]++
	}
	var kept []T
	for _, item := range all {
		if left[group(item)]--; left[group(item)] < n {
			kept = append(kept, item)
		}
	}
	return kept
}

// Load decodes one of a listener's own JSON documents, and leaves into as it is if there is none.
func Load(ctx context.Context, from bridge.Inbox, name string, into any) error {
	data, err := from.Load(ctx, name)
	if err == nil && data != nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("load the listener's %s: %w", name, err)
	}
	return nil
}

// Save stores a JSON document.
func Save(ctx context.Context, to bridge.Inbox, name string, value any) error {
	data, err := json.Marshal(value)
	if err == nil {
		err = to.Save(ctx, name, data)
	}
	if err != nil {
		return fmt.Errorf("save the listener's %s: %w", name, err)
	}
	return nil
}

// Adopt stores an answer whose parts were kept elsewhere, for the next [Start] to finish.
func Adopt(ctx context.Context, in bridge.Inbox, route, waitID string, parts []Message) error {
	var m memory
	if err := Load(ctx, in, memoryDocument, &m); err != nil {
		return err
	}
	m.Drafts = append(without(m.Drafts, parts[0].Source), draft{WaitID: waitID, Routes: []string{route}, Parts: parts})
	return Save(ctx, in, memoryDocument, m)
}
