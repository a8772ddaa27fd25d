package guard

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/askbridge/askbridge/web/rest"
)

const (
	// maxSignIn is small, since anyone may send it.
	maxSignIn = 16 << 10
	// drainTimeout is how long the rest of a refused body is thrown away.
	drainTimeout = 2 * time.Second

	sseMessage, importFile = "POST /sse", "POST /api/import"
)

// limitBody holds any body but an upload of files to the size that its route and the config allow.
func (rules Rules) limitBody(w http.ResponseWriter, r *http.Request) error {
	limit, fix := rules.BodyBytes, "send less, or raise limits.body_bytes"
	switch configured := limit > 0 && limit < rest.MaxBody; {
	case r.ContentLength == 0, rest.IsUpload(r) && !rules.readsAnyType(r):
		return nil
	case (r.Pattern == SignIn || r.Pattern == Join) && (!configured || limit > maxSignIn):
		limit, fix = maxSignIn, "send only the key"
	case configured:
	case rules.isMCP(r) && r.ContentLength > rest.MaxBody:
		// The transports would read up to the limit before they refused.
		return &http.MaxBytesError{Limit: rest.MaxBody}
	default:
		return nil
	}
	if r.ContentLength <= int64(limit) {
		data, err := io.ReadAll(http.MaxBytesReader(w, r.Body, int64(limit)))
		if _, over := errors.AsType[*http.MaxBytesError](err); !over {
			r.Body = io.NopCloser(bytes.NewReader(data))
			return err
		}
	}
	// Otherwise net/http waits for a short body before it replies.
	w.Header().Set("Connection", "close")
	return rest.Refusal(http.StatusRequestEntityTooLarge, "body-too-large", fmt.Sprintf("body is over the limit of %d bytes; %s", limit, fix))
}

// readsAnyType reports whether a route reads its body whatever the Content-Type, so that calling
// one an upload must lift no limit. The other routes that take no files refuse an upload unread.
func (rules Rules) readsAnyType(r *http.Request) bool {
	return rules.isMCP(r) || r.Pattern == importFile
}

func (rules Rules) isMCP(r *http.Request) bool {
	return r.URL.Path == rules.MCPPath || r.Pattern == sseMessage
}

// drain follows the refusal of a large body. Many clients read no reply until they have
// sent everything, and would see only a reset if the connection closed under them.
func drain(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength > rest.MaxBody {
		control := http.NewResponseController(w)
		_ = control.Flush()
		_ = control.SetReadDeadline(time.Now().Add(drainTimeout))
		_, _ = io.Copy(io.Discard, r.Body)
	}
}
