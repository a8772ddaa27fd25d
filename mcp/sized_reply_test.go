package mcp

import (
	"io"
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestWrittenResultCanBeReadThoughItsServerDiesAtOnce(t *testing.T) {
	const result = `{"result": {}}`
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, r *http.Request) {
		w := &sizedReply{ResponseWriter: &httpWriter{response, r.Context(), &outbox{}}}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusOK)
		_, _ = io.WriteString(w, result) // The client shows a failure.
		panic(http.ErrAbortHandler)
	}))
	defer server.Close()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
	if err != nil {
		t.Fatal(err)
	}
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err := io.ReadAll(response.Body); err != nil || string(body) != result {
		t.Errorf("read %q, with error %v", body, err)
	}
}
