// Which open waits the list shows, and in what order. The stage, the keys and Cancel all go by this.

import { threadTitle } from "../lib/format.js";
import { computed, effect, signal } from "../lib/signal.js";
import { agentOf } from "../state/agents.js";
import { route } from "../state/route.js";
import { sessionName } from "../state/sessions.js";
import { openWaits } from "../state/waits.js";
import { outline } from "./outline.js";

/** @typedef {ReturnType<typeof listing>} Listing */

export function listing() {
  const filter = signal("");
  /** While the pointer is on the list, these waits keep their places. */
  const pinned = signal(/** @type {Set<string> | undefined} */ (undefined));
  const lines = computed(() => {
    const [words, known] = [filter.get().toLowerCase().split(/\s+/), pinned.get()];
    const waits = (openWaits.get() ?? []).filter((wait) => !filter.get() || matches(wait, words));
    return outline(waits, ({ id }) => known !== undefined && !known.has(id));
  });
  const ids = computed(() => lines.get().flatMap(({ kind, key }) => (kind === "wait" ? key : [])));

  // The wait on the stage leaves the list when it closes, so what came after it is noted beforehand.
  /** @type {string[]} */
  let below = [];
  effect(() => {
    const at = ids.get().indexOf(route.get().wait);
    if (at >= 0) below = ids.get().slice(at + 1);
  });
  const next = () => below.find((id) => ids.peek().includes(id)) ?? ids.peek()[0];
  return { filter, pinned, lines, ids, next };
}

/**
 * @param {import("../types.js").Row} wait
 * @param {string[]} words
 */
function matches(wait, words) {
  const { question, header, project, branch, host, owner } = wait;
  const text = [question, header, threadTitle(wait), project, branch, host, owner, agentOf(wait), sessionName(wait)]
    .join(" ")
    .toLowerCase();
  return words.every((word) => text.includes(word));
}
