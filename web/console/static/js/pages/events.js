// The event log, newest first.

import { particulars } from "../inbox/audit.js";
import { each, h, when } from "../lib/dom.js";
import { dotted, eventName, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { every } from "../lib/timing.js";
import { written } from "../shell/controls.js";
import { hasPeople, isAuditor } from "../state/access.js";
import { filter } from "../state/filters.js";
import { waitLink } from "../state/route.js";
import { choiceFilter, page, paged, wordsFilter } from "./paged.js";

/** @import { LogEntry } from "../types.js" */

/** An auditor has no event stream. */
const AUDITORS_POLL = 10_000;

export function eventsPage() {
  const [type, changes, by] = [filter("type"), filter("changes"), filter("by")];
  const filters = () => ({ type: type.get(), changes: changes.get(), by: by.get() });
  /** @type {ReturnType<typeof paged<{total: number, events: LogEntry[], availableTypes: string[]}>>} */
  const { data, footer, refresh } = paged("/api/events", filters);
  if (isAuditor()) every(AUDITORS_POLL, () => document.hidden || refresh());
  const scopes = () => ({ "": t("events.everything"), true: t("events.changes") });
  const forAudit = () => [
    choiceFilter(scopes, changes, { name: "changes", "aria-label": t("events.scope") }),
    wordsFilter(t("events.by"), by),
    h(
      "a",
      {
        class: "button",
        download: "askbridge-log.jsonl",
        href: () => `/api/events/export?${new URLSearchParams(filters())}`,
      },
      t("events.export"),
    ),
  ];
  const types = () => ({
    "": t("events.anyType"),
    ...Object.fromEntries((data.get()?.availableTypes ?? []).map((name) => [name, eventName(name)])),
  });
  return page(
    t("view.events"),
    h(
      "div",
      { class: "filters" },
      choiceFilter(types, type, { name: "type", "aria-label": t("events.type") }),
      when(() => isAuditor() || hasPeople.get(), forAudit),
    ),
    each(
      h("ol", { class: "card log" }),
      () => data.get()?.events ?? [],
      (entry) => JSON.stringify(entry),
      (entry) => line(entry.peek()),
    ),
    footer,
  );
}

/** @param {LogEntry} entry */
function line({ ts, type, data }) {
  const { waitId, question, message, name } = data;
  const changes = /** @type {Change[]} */ (Array.isArray(data.changes) ? data.changes : []);
  const gist = dotted(String(question ?? message ?? name ?? ""), particulars(data), ...changes.map(change));
  return h(
    "li",
    {},
    h(
      "details",
      {},
      h(
        "summary",
        {},
        h("time", { class: "fine", datetime: ts }, moment(ts, "medium")),
        h("b", { title: type }, eventName(type)),
        written("muted", gist),
      ),
      h("pre", {}, h("code", {}, JSON.stringify(data, null, 2))),
      typeof waitId === "string" && !isAuditor() && h("a", { href: waitLink(waitId) }, t("view")),
    ),
  );
}

/** @typedef {{setting: string, from?: string, to?: string}} Change */

/** @param {Change} change */
const change = ({ setting, from, to }) => `${setting}: ${from ? `${from} → ` : ""}${to || "–"}`;
