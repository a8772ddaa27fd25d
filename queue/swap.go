package queue

import (
	"bytes"

	"github.com/askbridge/askbridge/bridge"
)

// SwapNotice returns the notice of a [bridge.Store.Swap].
func SwapNotice(swaps []bridge.Swap, entries []bridge.LogEntry) bridge.Notice {
	notice := bridge.Notice{Log: entries}
	for _, s := range swaps {
		if !bytes.Equal(s.Old, s.New) {
			notice.Documents = append(notice.Documents, bridge.DocumentKey(s.Kind, s.Name))
		}
	}
	return notice
}
