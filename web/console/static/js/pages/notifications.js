// What agents have said without asking, newest first.

import { storedFiles } from "../inbox/files.js";
import { rendered } from "../inbox/question.js";
import { resource, url } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { dotted, literal, moment } from "../lib/format.js";
import { fromServer, t } from "../lib/language.js";
import { effect, lifetime, signal } from "../lib/signal.js";
import { coalesced } from "../lib/timing.js";
import { onNotification, readUpTo } from "../live/unread.js";
import { button, problem, written } from "../shell/controls.js";
import { mayAct } from "../state/access.js";
import { agentOf, agents } from "../state/agents.js";
import { otherOwner } from "../state/reach.js";
import { agentLink, waitLink } from "../state/route.js";
import { page } from "./paged.js";

/** @typedef {import("../types.js").Wait & {html: string, cut?: boolean}} Notification */

const STEP = 50;
const MOST = 1000;

export function notificationsPage() {
  const limit = signal(STEP);
  /** @type {import("../lib/api.js").Resource<{notifications: Notification[], more: boolean}>} */
  const { data, error, reload } = resource(() => url`/api/console/notifications?limit=${limit.get()}`);
  onNotification(coalesced(1000, async () => reload()));
  const listed = () => data.get()?.notifications ?? [];

  // Showing the list reads it, but the marks stay until the person leaves.
  const readBefore = readUpTo.peek();
  const markRead = () => {
    const latest = listed()[0]?.createdAt ?? 0;
    if (!document.hidden && latest > readUpTo.peek()) readUpTo.set(latest);
  };
  effect(markRead);
  document.addEventListener("visibilitychange", markRead, { signal: lifetime() });

  return page(
    t("view.notifications"),
    each(
      h("ol", { class: "news" }),
      listed,
      ({ id }) => id,
      (item) => card(item.peek(), item.peek().createdAt > readBefore),
    ),
    () => data.get() && listed().length === 0 && h("p", { class: "muted" }, t("notifications.none")),
    problem(error.get),
    when(
      () => data.get()?.more && limit.get() < MOST,
      () =>
        h(
          "p",
          {},
          button(t("page.older"), () => limit.set(limit.peek() + STEP)),
        ),
    ),
  );
}

/**
 * @param {Notification} item
 * @param {boolean} isUnread
 */
function card(item, isUnread) {
  const { id, header, html, cut, agent, attachments = [] } = item;
  const reachable = () => mayAct() && agents.get()?.some((known) => known.id === agent?.id && known.state !== "gone");
  return h(
    "li",
    { class: "card", "data-unread": isUnread },
    h(
      "header",
      {},
      isUnread && h("span", { class: "chip" }, t("notifications.unread")),
      header && h("h2", { dir: "auto" }, literal(header)),
      written("fine", () => dotted(otherOwner(item), item.project, item.branch, agentOf(item), moment(item.createdAt))),
    ),
    item.credential ? rendered(html) : h("p", {}, fromServer(item.question)),
    storedFiles(attachments, "thumbnails"),
    h(
      "p",
      { class: "actions" },
      when(reachable, () =>
        h("a", { class: "button small", href: agentLink(agent?.id ?? "") }, () =>
          t("message.to", { name: agentOf(item) }),
        ),
      ),
      h("a", { href: waitLink(id) }, t(cut ? "notifications.rest" : "notifications.details")),
    ),
  );
}
