package channels

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	"github.com/askbridge/askbridge/bridge"
)

const receiptPoll = 25 * time.Millisecond

// Wanted reports whether w deserves a new card, which a wait that has closed does not.
func Wanted(w bridge.Wait) bool { return w.Open() || w.Status == bridge.Notified }

// Digest stands for content in a receipt, so that nothing is sent that would change nothing.
func Digest(content string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(content))) }

// Gets reports whether w has a card on this channel, or is about to. The channel's
// plan may have passed it over, or be holding it back.
func (s Spec) Gets(w bridge.Wait) bool {
	d, routed := w.Deliveries[s.Name]
	held := d.Receipt.Empty() && d.Turn.After(time.Now())
	return routed && !held && w.DeliveryState(s.Name) != bridge.DeliverySkipped
}

// Receipts returns the receipt of w's own card on this channel, which may be empty, then those of its reminders.
func (s Spec) Receipts(w bridge.Wait) []bridge.Receipt {
	d := w.Deliveries[s.Name]
	return append([]bridge.Receipt{d.Receipt}, d.Reminders...)
}

// AwaitReceipt gives a delivery that is under way until ctx ends to be recorded, and
// returns the wait as last read. A person can act on a card before its receipt is stored.
func (s Spec) AwaitReceipt(ctx context.Context, in bridge.Inbox, w bridge.Wait) bridge.Wait {
	for w.DeliveryState(s.Name) == bridge.DeliveryQueued && Sleep(ctx, receiptPoll) {
		if now, err := in.Get(ctx, w.ID); err == nil {
			w = now
		}
	}
	return w
}
