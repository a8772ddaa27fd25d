// Keeps one wait up to date for as long as it is shown.

import { ApiError, get, reason, url } from "../lib/api.js";
import { computed, effect, lifetime, signal } from "../lib/signal.js";
import { after, coalesced } from "../lib/timing.js";
import { connection, onServerEvent } from "../live/sync.js";
import { openWaits } from "../state/waits.js";

/** @import { FullWait } from "../types.js" */

const FIRST_LOOK = 1000;
const LONGEST_LOOK = 30_000;

/** @param {string} id */
export function loadWait(id) {
  const wait = signal(/** @type {FullWait | undefined} */ (undefined));
  const error = signal("");
  const missing = signal(false);
  const loads = signal(0);
  const shown = lifetime();

  const reload = coalesced(200, async () => {
    if (shown.aborted) return;
    try {
      wait.set(await get(url`/api/console/waits/${id}`));
    } catch (failure) {
      missing.set(failure instanceof ApiError && failure.status === 404);
      error.set(reason(failure));
    }
    loads.set(loads.peek() + 1);
  });

  // The list gives away any change to an open wait, even while it is only polled.
  const version = computed(() => openWaits.get()?.find((row) => row.id === id)?.version);
  effect(() => {
    version.get();
    reload();
  });
  onServerEvent(({ type, waitId }) => (type === "resync" || (waitId === id && !version.peek())) && reload());

  let interval = FIRST_LOOK;
  effect(() => {
    loads.get();
    if (missing.get() || !mayChangeUnannounced(wait.peek())) interval = FIRST_LOOK;
    else after(interval, reload);
    interval = Math.min(1.5 * interval, LONGEST_LOOK);
  });
  return { wait, error, missing, reload };
}

/**
 * No event tells of every step of a delivery, or that an agent has gone without its answer.
 * With the stream down, none tells that it has come back for it.
 * @param {FullWait | undefined} wait
 */
function mayChangeUnannounced(wait) {
  if (!wait || wait.deliveries.some(({ state }) => state === "queued" || state === "retrying")) return true;
  if (wait.status === "pending") return !openWaits.peek()?.some(({ id }) => id === wait.id);
  return wait.status === "answered" && !wait.collectedAt && (!wait.stoppedWaiting || connection() !== "good");
}
