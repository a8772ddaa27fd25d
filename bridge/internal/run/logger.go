package run

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"github.com/askbridge/askbridge/bridge"
)

// Logger logs the failures of background work, which has no caller to return them to.
type Logger struct {
	*slog.Logger
	// damaged holds the errors about damaged records that have been logged.
	damaged sync.Map
}

// WarnIf logs err, unless it is nil or a shutdown caused it. A damaged record is logged only once.
func (l *Logger) WarnIf(ctx context.Context, message string, err error, args ...any) {
	if errors.Is(err, bridge.ErrDamaged) {
		if _, logged := l.damaged.LoadOrStore(err.Error(), true); logged {
			return
		}
	}
	if err != nil && ctx.Err() == nil {
		l.Warn(message, append(args, "error", err)...)
	}
}
