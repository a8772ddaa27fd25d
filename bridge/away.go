package bridge

import "context"

// AwaySettings is the group of [Service.Settings] that holds what [Service.SetAway] stores.
const AwaySettings = "presence"

const awayName = "away"

// Away reports whether people have said that they are away from the desk.
func (s *Service) Away(ctx context.Context) (bool, error) {
	value, err := s.store.Load(ctx, settingsKind(AwaySettings), awayName)
	return value != nil, err
}

// SetAway turns away on or off, for every node. Turning it on sends the open waits
// to the channels that are kept for it.
func (s *Service) SetAway(ctx context.Context, away bool, by Actor) error {
	if !away {
		return s.SaveSetting(ctx, AwaySettings, awayName, "", by)
	}
	if err := s.SaveSetting(ctx, AwaySettings, awayName, "on", by); err != nil {
		return err
	}
	for _, route := range s.Routes() {
		if route.Plan.OnlyAway {
			if err := s.Redeliver(ctx, route.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
