// Arranges open waits as the lines of the list.

import { t } from "../lib/language.js";
import { sessionKey } from "../state/sessions.js";

/** @import { Row } from "../types.js" */

/** @typedef {{kind: "project" | "session" | "wait", key: string, label: string, wait: Row}} Line */

/**
 * Groups waits by project and then by session, each in the order of its oldest wait.
 * Those in `late` go last whatever their project, where they push no other line aside.
 * @param {Row[]} waits oldest first
 * @param {(wait: Row) => boolean} late
 * @returns {Line[]}
 */
export function outline(waits, late) {
  const settled = Map.groupBy(
    waits.filter((wait) => !late(wait)),
    (wait) => wait.project ?? "",
  );
  return [
    ...[...settled].flatMap(([name, group]) => section(`project ${name}`, name || t("list.noProject"), group)),
    ...section("late", t("list.justArrived"), waits.filter(late)),
  ];
}

/**
 * @param {string} key
 * @param {string} label
 * @param {Row[]} waits
 */
function section(key, label, waits) {
  /** @type {Line[]} */
  const lines = [];
  for (const [session, group] of Map.groupBy(waits, sessionKey)) {
    for (const [i, wait] of group.entries()) {
      if (lines.length === 0) lines.push({ kind: "project", key, label, wait });
      if (i === 0) lines.push({ kind: "session", key: `${key}\n${session}`, label, wait });
      lines.push({ kind: "wait", key: wait.id, label, wait });
    }
  }
  return lines;
}
