package wizard

import (
	"context"
	"errors"
	"os"

	"charm.land/huh/v2"

	"github.com/askbridge/askbridge/agents"
	"github.com/askbridge/askbridge/channels"
	"github.com/askbridge/askbridge/configs"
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

// enter asks for a key's value, and follows env:NAME and file:PATH in it.
func enter(ctx context.Context, in channels.Input, key configs.Key) (value string, err error) {
	var typed string
	input := huh.NewInput().Title(in.Label).Description(in.Help).Value(&typed).Validate(func(text string) (err error) {
		if value, _, err = resolve(text); err == nil && value == "" && key.Required {
			return errors.New("this is needed")
		}
		return err
	})
	if key.Secret {
		input = input.EchoMode(huh.EchoModePassword)
	}
	if err = show(ctx, input); err == nil {
		value, _, err = resolve(typed)
	}
	return value, err
}
