// Closed waits, newest first.

import { each, h, keyed } from "../lib/dom.js";
import { dotted, moment, outcome, summary } from "../lib/format.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { after } from "../lib/timing.js";
import { searchBox, select, written } from "../shell/controls.js";
import { agentOf } from "../state/agents.js";
import { waitLink } from "../state/route.js";
import { followSessions, sessionKey, sessionName, sessions } from "../state/sessions.js";
import { page, paged } from "./paged.js";
import { sessionTitle } from "./sessions.js";

/** @import { Wait } from "../types.js" */

const TYPING_PAUSE = 200;

export function historyPage() {
  followSessions();
  const [typed, text, resolution, session] = [signal(""), signal(""), signal(""), signal("")];
  effect(() => {
    const words = typed.get();
    after(TYPING_PAUSE, () => text.set(words));
  });
  /** @type {ReturnType<typeof paged<{total: number, history: Wait[]}>>} */
  const { data, footer } = paged("/api/history", () => {
    const [credential = "", sessionId = ""] = session.get().split("\n");
    return { q: text.get(), resolution: resolution.get(), sessionId, credential };
  });

  const endings = {
    "": t("history.anyOutcome"),
    message: t("status.answered"),
    timeout: t("status.expired"),
    canceled: t("status.canceled"),
    interrupted: t("status.interrupted"),
  };
  const sessionFilter = () => {
    const titles = Object.fromEntries((sessions.peek() ?? []).map((known) => [sessionKey(known), sessionTitle(known)]));
    return select({ "": t("history.anySession"), ...titles }, session, { name: "session", "aria-label": t("session") });
  };
  return page(
    t("view.history"),
    h(
      "div",
      { class: "filters" },
      searchBox(t("history.search"), typed.set),
      select(endings, resolution, { name: "outcome", "aria-label": t("outcome") }),
      keyed(() => sessions.get()?.length, sessionFilter),
    ),
    each(
      h("div", { class: "card records" }),
      () => data.get()?.history ?? [],
      (wait) => wait.id,
      (wait) => record(wait.peek()),
    ),
    footer,
  );
}

/** @param {Wait} wait */
const record = (wait) =>
  h(
    "a",
    { href: waitLink(wait.id), "data-status": wait.status },
    written("title", summary(wait)),
    h("span", { class: "fine when" }, moment(wait.resolvedAt ?? 0)),
    wait.userMessage && written("said", wait.userMessage.slice(0, 300)),
    h("span", { class: "fine" }, () =>
      dotted(
        wait.project,
        wait.branch,
        sessionName(wait) || agentOf(wait),
        outcome(wait),
        wait.late && t("history.late"),
      ),
    ),
  );
