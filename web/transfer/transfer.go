// Package transfer serves export and import: all that a store holds, as JSON Lines.
package transfer

import (
	"context"
	"time"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/events"
	"github.com/askbridge/askbridge/bridge/policy"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/web/rest"
)

// format is the version of a line. Every line carries it, so lines may be filtered, joined and reordered.
const format = 2

// Transfer holds what the routes need.
type Transfer struct {
	Files   bridge.FileOpener
	Events  *events.Log
	Policy  *policy.Holder
	Archive *archive.Archive
	Roster  *roster.Roster

	// Groups lists the stored settings that move.
	Groups []Group
	// Foreign lists the files of other programs that an import takes too.
	Foreign []Foreign
	// Version is the server's.
	Version string
	// Dir is where a long import keeps its events and files in a temporary file.
	Dir string
}

// Foreign is another program's file, in which each line is a JSON object that stands for one wait.
type Foreign struct {
	// Name is what an error calls the file.
	Name    string
	Matches func(line []byte) bool
	Read    func(line []byte) (bridge.Wait, error)
}

// Group is one group of the stored settings.
type Group struct {
	Name string
	// Secret, when set, names the values to keep out of an export that did not ask for secrets.
	Secret func(name string) bool
	// Save, when set, checks and stores an imported value in place of SaveSetting.
	Save func(ctx context.Context, name string, value []byte, by bridge.Actor) error
	// Replaces, when set, picks the imported values that are saved even though their name is stored already.
	Replaces func(stored, imported string) bool
}

// Routes lists the routes, which are for operators alone.
func (t *Transfer) Routes() []rest.Route {
	return []rest.Route{
		{Pattern: "GET /api/export", Allow: rest.Operator, Handle: t.export},
		{Pattern: "POST /api/import", Allow: rest.Operator, Handle: t.importLines},
	}
}

// line is one line of an export. It has one of Start, Setting, File, Wait, Agent, Event and End.
type line struct {
	Format  int             `json:"askbridge"`
	Start   *start          `json:"start,omitempty"`
	Setting *setting        `json:"setting,omitempty"`
	Wait    *bridge.Wait    `json:"wait,omitempty"`
	File    *filePart       `json:"file,omitempty"`
	Agent   *roster.History `json:"agent,omitempty"`
	// Images is from format 1, where a wait's line also had the bytes of its images, by id.
	Images map[string][]byte `json:"images,omitempty"`
	Event  *bridge.LogEntry  `json:"event,omitempty"`
	// End shows that the export was not cut short.
	End bool `json:"end,omitempty"`
}

type start struct {
	At      time.Time `json:"at"`
	Version string    `json:"version"`
	Since   time.Time `json:"since,omitzero"`
	Secrets bool      `json:"secrets"`
}

type setting struct {
	Group string `json:"group"`
	Name  string `json:"name"`
	Value string `json:"value"`
}
