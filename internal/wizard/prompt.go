package wizard

import (
	"context"
	"errors"
	"os"
	"strings"

	"charm.land/huh/v2"

	"github.com/askbridge/askbridge/agents"
)

// ErrStopped means that the person pressed Ctrl-C.
var ErrStopped = errors.New("set-up was stopped; run it again at any time")

// show is the only place that takes over the terminal. ACCESSIBLE gives plain prompts, for a screen reader.
func show(ctx context.Context, field huh.Field) error {
	form := huh.NewForm(huh.NewGroup(field))
	if os.Getenv("ACCESSIBLE") != "" {
		form = form.WithAccessible(true)
	}
	err := form.RunWithContext(ctx)
	if errors.Is(err, huh.ErrUserAborted) || ctx.Err() != nil {
		return ErrStopped
	}
	return err
}

func confirm(ctx context.Context, title, help string, answer bool) (*bool, error) {
	return &answer, show(ctx, huh.NewConfirm().Title(title).Description(help).Value(&answer))
}

func pick(ctx context.Context, title string, options ...huh.Option[string]) (answer string, err error) {
	err = show(ctx, huh.NewSelect[string]().Title(title).Options(options...).Value(&answer))
	return answer, err
}

func pickClients(ctx context.Context, found []agents.Client) (chosen []agents.Client, err error) {
	var options []huh.Option[int]
	for i, c := range found {
		options = append(options, huh.NewOption(c.Name, i).Selected(true))
	}
	var picked []int
	const titleLines = 2
	err = show(ctx, huh.NewMultiSelect[int]().Title("Connect these agents?").Description("Each file that changes is backed up.").
		Options(options...).Height(len(options)+titleLines).Value(&picked))
	for _, i := range picked {
		chosen = append(chosen, found[i])
	}
	return chosen, err
}

func enter(ctx context.Context, q question) (answer string, err error) {
	input := huh.NewInput().Title(q.title).Description(q.help).Value(&answer).Validate(func(text string) error {
		if strings.TrimSpace(text) == "" && !q.optional {
			return errors.New("this is needed")
		}
		_, _, err := resolve(text)
		return err
	})
	if q.secret {
		input = input.EchoMode(huh.EchoModePassword)
	}
	err = show(ctx, input)
	return answer, err
}
