package desktop

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/godbus/dbus/v5"

	"github.com/askbridge/askbridge/bridge"
	"github.com/askbridge/askbridge/channels"
)

const (
	service     = "org.freedesktop.Notifications"
	servicePath = "/org/freedesktop/Notifications"

	lowUrgency, normalUrgency byte = 0, 1
	// defaultExpiry leaves it to the desktop how long a notification stays.
	defaultExpiry int32 = -1
)

// showOnBus is the notifier for Linux and the BSDs. It calls the notification service
// itself, because beeep can neither replace a notification nor tell whether markup is read.
func showOnBus(ctx context.Context, n notice, handle string) (string, error) {
	conn, err := connect(ctx)
	if err != nil {
		return "", unavailable(ctx, fmt.Errorf("no D-Bus session; start askbridge from your desktop session: %w", err))
	}
	defer conn.Close()
	notifications := conn.Object(service, servicePath)

	// This call also starts a service that runs on demand.
	var capabilities []string
	if err := notifications.CallWithContext(ctx, service+".GetCapabilities", 0).Store(&capabilities); err != nil {
		return "", unavailable(ctx, fmt.Errorf("no notification service; start one, such as dunst or mako: %w", err))
	}
	if slices.Contains(capabilities, "body-markup") {
		n.body = channels.Escape(n.body)
	}

	// An id is good for one run of the service. In a later run it may be another program's.
	run, err := serviceRun(ctx, conn)
	if err != nil {
		return "", fmt.Errorf("identify the notification service: %w", err)
	}
	var id uint32
	if number, sameRun := strings.CutPrefix(handle, run); sameRun {
		parsed, _ := strconv.ParseUint(number, 10, 32) // zero replaces nothing
		id = uint32(parsed)
	}
	call := notifications.CallWithContext(ctx, service+".Notify", 0, appName, id, "", n.title, n.body, []string{}, hints(n), defaultExpiry)
	if err := call.Store(&id); err != nil {
		return "", fmt.Errorf("show the notification: %w", err)
	}
	return fmt.Sprint(run, id), nil
}

// connect joins the session's bus, and never starts one. A connection for each
// notification costs little, and outlives no restart of the bus.
func connect(ctx context.Context) (*dbus.Conn, error) {
	conn, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err = conn.Auth(nil); err == nil {
		err = conn.Hello()
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

// serviceRun names this run of the notification service on this bus.
func serviceRun(ctx context.Context, conn *dbus.Conn) (string, error) {
	var bus, owner string
	if err := conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetId", 0).Store(&bus); err != nil {
		return "", err
	}
	err := conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus.GetNameOwner", 0, service).Store(&owner)
	return bus + owner + "/", err
}

func hints(n notice) map[string]dbus.Variant {
	hints := map[string]dbus.Variant{"urgency": dbus.MakeVariant(normalUrgency), "suppress-sound": dbus.MakeVariant(!n.sound)}
	if n.update {
		hints["urgency"] = dbus.MakeVariant(lowUrgency)
	}
	if n.sound {
		hints["sound-name"] = dbus.MakeVariant("message-new-instant")
	}
	return hints
}

// unavailable makes err permanent unless time ran out: a machine with no desktop does not grow one.
func unavailable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return err
	}
	return &bridge.PermanentError{Err: err}
}
