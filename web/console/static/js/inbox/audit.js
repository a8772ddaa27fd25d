// One wait's part of the event log: who did what, where and when.

import { resource, url } from "../lib/api.js";
import { each, h } from "../lib/dom.js";
import { dotted, eventName, literal, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { every } from "../lib/timing.js";
import { problem } from "../shell/controls.js";
import { isOperator } from "../state/access.js";

/** @import { FullWait, LogEntry } from "../types.js" */

/** A refused answer changes no wait, and no event tells of it. */
const REFUSALS_EVERY = 30_000;

/** @param {() => FullWait} wait */
export function audit(wait) {
  // It loads again whenever the wait does.
  /** @type {import("../lib/api.js").Resource<{events: LogEntry[]}>} */
  const { data, error, reload } = resource(() => url`/api/events?waitId=${wait().id}&limit=200`);
  every(REFUSALS_EVERY, () => document.hidden || reload());

  // wait_resolved only repeats the ending before it.
  const entries = () => (data.get()?.events ?? []).filter(({ type }) => type !== "wait_resolved").toReversed();
  const partial = () => data.get()?.events.every(({ type }) => type !== "wait_created" && type !== "notification");
  return [
    h("header", {}, h("h2", {}, t("audit"))),
    problem(error.get),
    () => isOperator() && partial() && h("p", { class: "fine" }, t("audit.partial")),
    each(
      h("ol", { class: "audit" }),
      entries,
      (entry) => JSON.stringify(entry),
      (entry) => line(entry.peek()),
    ),
  ];
}

/** @param {LogEntry} entry */
function line({ ts, type, data }) {
  const details = particulars(data);
  return h(
    "li",
    { "data-type": type },
    h("b", {}, eventName(type)),
    h("time", { class: "fine", datetime: ts }, moment(ts, "medium")),
    details && h("p", { class: "fine", dir: "auto" }, details),
  );
}

/**
 * Who, where and why, as far as an entry says.
 * @param {LogEntry["data"]} data
 */
export function particulars(data) {
  /** @param {string} key */
  const text = (key) => (data[key] ? literal(String(data[key])) : "");
  // A stored key signs as key/NAME/ID, and people know it by its name.
  const by = text("by").replace(/^key\/([^/]+)\/\w+$/, "$1");
  const names = new Set([text("agentName"), text("person"), by, text("user")]);
  // Beside another name, a bare one would not show who did it to whom.
  const actor = (data.to || data.name) && by;
  const place = text("via") || text("channel");
  return dotted(
    text("to") && t("audit.to", { person: text("to") }),
    ...(actor ? [t("audit.by", { name: by })] : names),
    place && t("audit.via", { place }),
    text("needed") && t("rule.progress", { given: text("approvals"), needed: text("needed") }),
    text("reminder") && t("audit.reminder", { n: text("reminder") }),
    ...["host", "route", "ip", "reason", "error"].map(text),
  );
}
