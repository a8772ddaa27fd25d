package channels

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"github.com/askbridge/askbridge/bridge"
)

// NewReceipt returns a receipt that keeps state, which holds only strings, numbers and booleans.
func NewReceipt(state any, partial bool, refs ...string) bridge.Receipt {
	encoded, _ := json.Marshal(state) // plain fields cannot fail
	return bridge.Receipt{Refs: refs, State: encoded, Partial: partial}
}

// State returns what a receipt keeps. It is zero if another type of channel wrote the receipt under the same name.
func State[T any](r bridge.Receipt) (state T) {
	_ = json.Unmarshal(r.State, &state)
	return state
}

// Digest stands for content in a receipt, so that nothing is sent that would change nothing.
func Digest(content string) string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(content))) }

// ShortDigest is the start of a [Digest], for where room is scarce.
func ShortDigest(content string) string { return Digest(content)[:16] }
