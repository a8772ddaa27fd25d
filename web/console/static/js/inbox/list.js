// The left pane: open waits by project and session, then drafts that were never delivered.

import { post } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { dotted, summary, threadTitle } from "../lib/format.js";
import { t } from "../lib/language.js";
import { computed, effect } from "../lib/signal.js";
import { refreshWaits } from "../live/sync.js";
import { button, searchBox, written } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { shortcuts } from "../shell/shortcuts.js";
import { toast, toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { AGENT_DRAFT, agentOf } from "../state/agents.js";
import { drafts } from "../state/drafts.js";
import { inCancelAll, myShare, otherOwner } from "../state/reach.js";
import { agentLink, go, route, waitLink } from "../state/route.js";
import { sessionName } from "../state/sessions.js";
import { openWaits } from "../state/waits.js";
import { shortCountdown } from "./countdown.js";

/** @import { Readable } from "../lib/signal.js" */
/** @import { Row } from "../types.js" */
/** @import { Line } from "./outline.js" */

/** @param {import("./listing.js").Listing} listing */
export function waitList({ filter, pinned, lines, ids }) {
  const pin = () => pinned.set(new Set(openWaits.peek()?.map(({ id }) => id)));
  shortcuts({ "Alt+ArrowDown": () => step(ids.peek(), 1), "Alt+ArrowUp": () => step(ids.peek(), -1) });

  const none = () => !openWaits.get()?.length;
  const toCancel = () => {
    const listed = new Set(ids.get());
    return (openWaits.get() ?? []).filter((wait) => listed.has(wait.id) && inCancelAll(wait));
  };
  const pane = h(
    "section",
    { class: "waits", "aria-label": t("list.title") },
    h(
      "header",
      {},
      h("h2", { tabindex: -1 }, t("list.title")),
      mayAct() &&
        button(t("cancelAll"), () => cancelAll(toCancel(), ids.peek().length), {
          class: "button quiet small",
          disabled: () => toCancel().length === 0,
        }),
      searchBox(t("list.filter"), filter.set),
    ),
    h(
      "div",
      { class: "lines", on: { pointerenter: pin, pointerleave: () => pinned.set(undefined) } },
      each(h("div"), lines.get, (line) => line.key, buildLine),
      () =>
        openWaits.get() && lines.get().length === 0 && h("p", { class: "none" }, t(none() ? "list.empty" : "noMatch")),
      undelivered(),
    ),
  );
  const listed = computed(() => lines.get().find(({ key }) => key === route.get().wait)?.key);
  effect(() => {
    if (listed.get())
      requestAnimationFrame(() => pane.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" }));
  });
  return pane;
}

/** @param {Readable<Line>} line */
function buildLine(line) {
  const { kind, label, wait } = line.peek();
  if (kind === "project") return h("h3", { dir: "auto" }, label);
  if (kind === "session") {
    const name = () => dotted(otherOwner(wait), sessionName(wait) || agentOf(wait) || t("agent"), wait.branch);
    return h("p", { class: "session", dir: "auto" }, name);
  }
  const topic = threadTitle(wait) || wait.header;
  return row(wait.id, summary(wait), [
    () => {
      const share = myShare(line.get().wait);
      return share && h("span", { class: "drafted" }, t(share.cover ? "share.cover.short" : "share.handed.short"));
    },
    topic && written("topic", topic),
    when(
      () => drafts.get().has(wait.id),
      () => h("span", { class: "drafted" }, t("draft")),
    ),
    shortCountdown(() => line.get().wait),
  ]);
}

/**
 * @param {string} id
 * @param {string} title
 * @param {import("../lib/dom.js").Child} details
 */
const row = (id, title, details) =>
  h(
    "a",
    {
      class: "row",
      href: id.startsWith(AGENT_DRAFT) ? agentLink(id.slice(AGENT_DRAFT.length)) : waitLink(id),
      "aria-current": () => (route.get().wait === id ? "true" : null),
    },
    written("title", title),
    h("span", { class: "details" }, details),
  );

function undelivered() {
  const open = computed(() => openWaits.get() && new Set(openWaits.get()?.map(({ id }) => id)));
  const left = computed(() => [...drafts.get()].filter(([id]) => open.get()?.has(id) === false));
  /** @param {Readable<[string, import("../state/drafts.js").Draft]>} entry */
  const build = (entry) => row(entry.peek()[0], entry.peek()[1].title, h("span", { class: "drafted" }, t("draft")));
  return when(
    () => mayAct() && left.get().length > 0,
    () => [h("h3", {}, t("list.undelivered")), each(h("div"), left.get, ([id]) => id, build)],
  );
}

/**
 * @param {string[]} ids
 * @param {1 | -1} direction
 */
function step(ids, direction) {
  const at = ids.indexOf(route.peek().wait);
  const next = ids[at < 0 ? 0 : at + direction];
  if (next) go(waitLink(next));
}

/**
 * @param {Row[]} waits are from the list as the person asks. No other wait is canceled.
 * @param {number} listed is how many the list has.
 */
async function cancelAll(waits, listed) {
  const ids = waits.map(({ id }) => id);
  const names = [...new Set(waits.map(otherOwner))].filter(Boolean).join(", ");
  const consequence = [names && t("cancelAll.others", { names }), t("cancelAll.consequence")].join(" ").trim();
  const question = t(ids.length < listed ? "cancelAll.askSome" : "cancelAll.ask", { count: ids.length });
  if (!(await confirmed(question, consequence, t("cancelAll")))) return;
  await post("/api/console/cancel", { ids }).then(
    ({ canceled }) => toast(t("cancelAll.done", { count: canceled })),
    toastError,
  );
  refreshWaits();
}
