// Keeps every tab up to date. The leader relays the stream, whichever tab loads the
// list shares it, and any tab whose list has grown old loads it again. That last rule
// is the polling, and it needs no leader.

import { get } from "../lib/api.js";
import { effect, lifetime, signal } from "../lib/signal.js";
import { coalesced, every } from "../lib/timing.js";
import { setSessionNames } from "../state/sessions.js";
import { setOpenWaits } from "../state/waits.js";
import { elect } from "./leader.js";
import { followStream } from "./stream.js";

/** @import { Row, ServerEvent } from "../types.js" */

/**
 * @typedef {{kind: "hello"}
 *   | {kind: "stream", up: boolean}
 *   | {kind: "event", event: ServerEvent}
 *   | {kind: "list", waits: Row[], names: Record<string, string>, askedAt: number, clockOffset: number}} Message
 */

const POLL_WHILE_DOWN = 3000;
const POLL_WHILE_UP = 30_000;

const tabs = new BroadcastChannel("askbridge");
const events = new EventTarget();
const streaming = signal(/** @type {boolean | undefined} */ (undefined));
const reachable = signal(true);
/** Until the first list has come, a new wait could not be told from an old one. */
const listed = signal(false);
let listAskedAt = 0;
let lastTry = 0;

export function connection() {
  if (!reachable.get()) return "offline";
  if (streaming.get() === undefined || !listed.get()) return "connecting";
  return streaming.get() ? "good" : "degraded";
}

/**
 * Listens while the current effect lasts. An event of type "resync" means that others may have been missed.
 * @param {(event: ServerEvent) => void} listener
 */
export function onServerEvent(listener) {
  events.addEventListener("event", (event) => listener(/** @type {CustomEvent} */ (event).detail), {
    signal: lifetime(),
  });
}

export const refreshWaits = coalesced(200, async () => {
  const askedAt = Date.now();
  lastTry = askedAt;
  const list = await get("/api/console/waits").catch(() => undefined);
  if (list)
    share({ kind: "list", waits: list.waits, names: list.names ?? {}, askedAt, clockOffset: list.now - Date.now() });
  else reachable.set(false);
});

/** Stays in step with the server while the current effect lasts. */
export function stayLive() {
  const [leading, ended] = [elect(), lifetime()];
  effect(() => leading.get() && lead());
  let unanswered = false;
  /** @param {MessageEvent<Message>} message */
  const hear = ({ data }) => {
    const up = streaming.peek();
    if (data.kind === "stream") unanswered = false;
    if (data.kind !== "hello") receive(data);
    else if (leading.peek() && up !== undefined) tabs.postMessage({ kind: "stream", up });
  };
  tabs.addEventListener("message", hear, { signal: ended });
  tabs.postMessage({ kind: "hello" });
  // A phone may suspend the leader with its lock still held. A tab in view then polls.
  every(POLL_WHILE_DOWN, () => {
    const watching = !leading.peek() && !document.hidden;
    if (watching && unanswered) streaming.set(false);
    if (watching) tabs.postMessage({ kind: "hello" });
    unanswered = watching;
  });

  every(1000, () => {
    const patience = connection() === "good" ? POLL_WHILE_UP : POLL_WHILE_DOWN;
    if (Math.abs(Date.now() - lastTry) > patience) refreshWaits();
  });
  for (const type of ["online", "offline"]) addEventListener(type, refreshWaits, { signal: ended });
  document.addEventListener("visibilitychange", () => document.hidden || refreshWaits(), { signal: ended });
  refreshWaits();
}

function lead() {
  followStream(lifetime(), {
    onState(up) {
      share({ kind: "stream", up });
      if (up) share({ kind: "event", event: { type: "resync" } });
      refreshWaits();
    },
    onEvent(event) {
      share({ kind: "event", event });
      if (!/^(notification|agent_|message_)/.test(event.type)) refreshWaits();
    },
  });
}

/** @param {Message} message */
function share(message) {
  tabs.postMessage(message);
  receive(message);
}

/** @param {Message} message */
function receive(message) {
  if (message.kind === "stream") streaming.set(message.up);
  if (message.kind === "event") emit(message.event);
  if (message.kind !== "list") return;

  // One tab's list may overtake another's. A time in the future is a clock that was set back.
  if (message.askedAt < listAskedAt && listAskedAt <= Date.now()) return;
  listAskedAt = message.askedAt;
  lastTry = Date.now();
  setSessionNames(message.names);
  setOpenWaits(message.waits, message.clockOffset);
  listed.set(true);
  if (reachable.peek()) return;
  reachable.set(true);
  emit({ type: "resync" });
}

/** @param {ServerEvent} detail */
function emit(detail) {
  events.dispatchEvent(new CustomEvent("event", { detail }));
}
