package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/bridge/archive"
	"github.com/askbridge/askbridge/bridge/roster"
	"github.com/askbridge/askbridge/web/rest"
)

const (
	// Waits on lines under smallLine are stored parallelWaits at a time, so that they share commits.
	parallelWaits = 32
	smallLine     = 1 << 20
)

// importRun is one import under way.
type importRun struct {
	*Transfer
	by    bridge.Actor
	waits *archive.Importer
	// cutoff is where retention ends. It is zero when everything is kept.
	cutoff time.Time
	// events are stored last, once they can be put in order.
	events heldEvents
	files  heldFiles
	// stored holds the settings of each group that a line has named.
	stored map[string]map[string]string
	report report
}

func (t *Transfer) importLines(w http.ResponseWriter, r *http.Request, who rest.Identity) error {
	ctx := r.Context()
	im := &importRun{Transfer: t, by: who.Actor(r), waits: t.Archive.NewImporter(), stored: map[string]map[string]string{}}
	im.events.spool = spool{dir: t.Dir, limit: maxEventBytes}
	im.files = heldFiles{spool: spool{dir: t.Dir, limit: maxFileBytes}, parts: map[partKey]place{}}
	defer im.files.close()
	defer im.events.close()
	if retention := t.Policy.Policy().Retention; retention > 0 {
		im.cutoff = time.Now().Add(-retention)
	}
	err := im.read(ctx, r.Body)
	if err == nil {
		err = im.addHeldLines(ctx)
	}
	if err = cmp.Or(err, im.waits.Finish(ctx)); err == nil && len(im.events.events) > 0 {
		im.report.Events.Added, err = t.Archive.ImportLog(ctx, im.events.oldestFirst)
		im.report.Events.Existing = len(im.events.events) - im.report.Events.Added
	}
	done := im.report.finish()
	t.Events.Record(ctx, bridge.LogEntry{Type: bridge.EventImported, Data: map[string]any{
		"by": im.by.By, "via": im.by.Via, "waits": done.Waits.Added, "events": done.Events.Added, "settings": done.Settings.Added,
	}})
	if err != nil {
		return fmt.Errorf("the import stopped part way, and is safe to run again: %w", err)
	}
	return rest.OK(w, done)
}

// read takes in every line. A line's own fault goes to the report; any other ends the import.
func (im *importRun) read(ctx context.Context, body io.Reader) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelWaits)
	number := 0
	for text, err := range splitLines(body) {
		if number++; err == nil && len(text) > 0 {
			err = im.importLine(ctx, group, number, text)
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return cmp.Or(group.Wait(), err)
		}
	}
	return group.Wait()
}

func (im *importRun) importLine(ctx context.Context, group *errgroup.Group, number int, text []byte) error {
	switch l, err := parse(text, im.Foreign...); {
	case err != nil:
		im.report.problem(number, err)
	case l.File != nil:
		return im.files.addPart(*l.File)
	case l.needsParts():
		return im.files.addLine(number, text)
	case l.Wait != nil && len(text) < smallLine:
		group.Go(func() error { return im.addWait(ctx, number, *l.Wait) })
	case l.Wait != nil:
		return im.addWait(ctx, number, *l.Wait)
	case l.Agent != nil:
		return im.reportInvalid(number, im.addAgent(ctx, *l.Agent))
	case l.Setting != nil:
		return im.reportInvalid(number, im.addSetting(ctx, *l.Setting))
	case l.Event != nil && l.Event.At.Before(im.cutoff) && !l.Event.IsChange():
		im.report.oldEvents++
	case l.Event != nil:
		return im.events.add(l.Event.At, text)
	case l.Start != nil:
		im.report.starts++
	default:
		im.report.ends++
	}
	return nil
}

// reportInvalid reports an error that is the line's fault, and returns any other.
func (im *importRun) reportInvalid(number int, err error) error {
	if _, invalid := errors.AsType[*bridge.InvalidError](err); invalid {
		im.report.problem(number, err)
		return nil
	}
	return err
}

func (im *importRun) addWait(ctx context.Context, number int, w bridge.Wait) error {
	stored, added, err := im.waits.Add(ctx, w)
	if err == nil {
		im.report.wait(w, stored, added, im.cutoff)
	}
	return im.reportInvalid(number, err)
}

func (im *importRun) addAgent(ctx context.Context, agent roster.History) error {
	added, err := im.Roster.Import(ctx, agent)
	switch {
	case err != nil:
	case added:
		im.report.Agents.Added++
	default:
		im.report.Agents.Existing++
	}
	return err
}

func (im *importRun) addSetting(ctx context.Context, s setting) (err error) {
	i := slices.IndexFunc(im.Groups, func(g Group) bool { return g.Name == s.Group })
	if i < 0 {
		return &bridge.InvalidError{Field: "group", Rule: "is not one that this askbridge has; upgrade it"}
	}
	if im.stored[s.Group] == nil {
		if im.stored[s.Group], err = im.Policy.Settings(ctx, s.Group); err != nil {
			return err
		}
	}
	switch group, stored := im.Groups[i], im.stored[s.Group][s.Name]; {
	case stored != "" && (group.Replaces == nil || !group.Replaces(stored, s.Value)):
		im.report.Settings.Existing++
		return nil
	case group.Save != nil:
		err = group.Save(ctx, s.Name, []byte(s.Value), im.by)
	default:
		err = im.Policy.SaveSetting(ctx, s.Group, s.Name, s.Value, im.by)
	}
	if err == nil {
		im.stored[s.Group][s.Name] = s.Value
		im.report.Settings.Added++
	}
	return err
}
