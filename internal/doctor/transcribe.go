package doctor

import (
	"context"

	"github.com/askbridge/askbridge/channels/transcribe"
	"github.com/askbridge/askbridge/configs"
)

// checkTranscribe has the transcription service, if there is one, read a second of silence.
func checkTranscribe(ctx context.Context, cfg *configs.Config) []Finding {
	t := cfg.Transcribe
	if t.URL == "" || cfg.URL != "" {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, serverTimeout)
	defer cancel()
	if err := transcribe.New(t.URL, t.Model, t.APIKey).Check(ctx); err != nil {
		return []Finding{finding("transcribe", Fail, "%v", err)}
	}
	return []Finding{finding("transcribe", OK, "the service reads voice notes")}
}
