// The event log, newest first.

import { particulars } from "../inbox/audit.js";
import { each, h } from "../lib/dom.js";
import { dotted, eventName, moment } from "../lib/format.js";
import { t } from "../lib/language.js";
import { written } from "../shell/controls.js";
import { filter } from "../state/filters.js";
import { waitLink } from "../state/route.js";
import { choiceFilter, page, paged } from "./paged.js";

/** @import { LogEntry } from "../types.js" */

export function eventsPage() {
  const type = filter("type");
  /** @type {ReturnType<typeof paged<{total: number, events: LogEntry[], availableTypes: string[]}>>} */
  const { data, footer } = paged("/api/events", () => ({ type: type.get() }));
  const types = () => ({
    "": t("events.anyType"),
    ...Object.fromEntries((data.get()?.availableTypes ?? []).map((name) => [name, eventName(name)])),
  });
  return page(
    t("view.events"),
    h("div", { class: "filters" }, choiceFilter(types, type, { name: "type", "aria-label": t("events.type") })),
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
  const { waitId, question, message } = data;
  const gist = dotted(String(question ?? message ?? ""), particulars(data));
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
      typeof waitId === "string" && h("a", { href: waitLink(waitId) }, t("view")),
    ),
  );
}
