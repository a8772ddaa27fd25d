package bridge

// Thread groups the waits of one credential and project that share its ID. A caller
// may make up the ID, or have the server keep the thread for it.
type Thread struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
}

// Check refuses a title with no id, and either when it is too long.
func (t Thread) Check() error {
	if t.ID == "" && t.Title != "" {
		return Invalid("thread.id", "is required")
	}
	return checkLines(line{"thread.id", t.ID, MaxLabel}, line{"thread.title", t.Title, MaxLabel})
}
