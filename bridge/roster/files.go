package roster

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	"github.com/askbridge/askbridge/bridge"
)

// owner is the name under which bridge/files knows a message. No wait's id has a slash.
func owner(agentID, messageID string) string { return agentID + "/" + messageID }

// Exists reports whether an owner of files is a message that is stored, even if it cannot be read.
func (r *Roster) Exists(ctx context.Context, owner string) (bool, error) {
	agentID, id, isMessage := strings.Cut(owner, "/")
	if !isMessage {
		return false, nil
	}
	value, err := r.store.Load(ctx, messageKind(agentID), id)
	return value != nil, err
}

// withText loads the content of the messages' short text files. One that cannot be read can still be downloaded.
func (r *Roster) withText(ctx context.Context, messages []bridge.Message) []bridge.Message {
	for i, m := range messages {
		messages[i].Attachments = slices.Clone(m.Attachments)
		for j, a := range m.Attachments {
			if !a.IsShortText() {
				continue
			}
			if data, err := io.ReadAll(r.files.OpenFile(ctx, a)); err == nil {
				messages[i].Attachments[j].Data = data
			}
		}
	}
	return messages
}

// File returns one of a message's files. A caller that is confined gets only those of its own agents.
func (r *Roster) File(ctx context.Context, c bridge.Caller, agentID, messageID, id string) (bridge.Attachment, error) {
	a, err := r.read(ctx, agentID)
	if err == nil && c.Confined && c.Credential != a.Credential {
		err = bridge.ErrNoAgent
	}
	if err != nil {
		return bridge.Attachment{}, err
	}
	m, err := r.Message(ctx, agentID, messageID)
	if i := slices.IndexFunc(m.Attachments, func(file bridge.Attachment) bool { return file.ID == id }); i >= 0 && m.Seq > a.SentEarlier {
		return m.Attachments[i], nil
	}
	return bridge.Attachment{}, cmp.Or(err, bridge.ErrNotFound)
}

// importFiles saves the files of those messages that are not stored yet, and then calls write to store the messages.
func (r *Roster) importFiles(ctx context.Context, messages []bridge.Message, write func() error) error {
	for i, m := range messages {
		if len(m.Attachments) == 0 {
			continue
		}
		if stored, err := r.Exists(ctx, owner(m.AgentID, m.ID)); err != nil {
			return err
		} else if !stored {
			return r.files.Import(ctx, owner(m.AgentID, m.ID), m.Files(), func() error { return r.importFiles(ctx, messages[i+1:], write) })
		}
	}
	return write()
}
