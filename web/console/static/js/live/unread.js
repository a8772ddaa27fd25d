// Which notifications this browser has yet to show. The server counts them, so those sent while the page was closed count too.

import { get, url } from "../lib/api.js";
import { effect, signal } from "../lib/signal.js";
import { stored } from "../lib/storage.js";
import { coalesced, every } from "../lib/timing.js";
import { connection, onServerEvent } from "./sync.js";

const POLL_WHILE_DOWN = 3000;

/** The time of the latest notification that has been seen in the list. */
export const readUpTo = stored("readUpTo", 0);
export const unread = signal(0);

// A failure needs no word of its own: the badge shows it, and the server's return prompts another try.
const count = coalesced(500, () =>
  get(url`/api/console/unread?after=${readUpTo.peek()}`).then(
    (reply) => unread.set(reply.unread),
    () => {},
  ),
);

/**
 * Calls reload whenever a notification may have come, while the current effect lasts.
 * @param {() => void} reload
 */
export function onNotification(reload) {
  onServerEvent(({ type }) => (type === "notification" || type === "resync") && reload());
  every(POLL_WHILE_DOWN, () => connection() === "degraded" && reload());
}

export function followUnread() {
  onNotification(count);
  effect(() => {
    readUpTo.get();
    count();
  });
}
