// Closed waits, newest first.

import { stepAnswer } from "../inbox/outcome.js";
import { each, h } from "../lib/dom.js";
import { dotted, moment, outcome, summary } from "../lib/format.js";
import { t } from "../lib/language.js";
import { written } from "../shell/controls.js";
import { agentOf } from "../state/agents.js";
import { filter, setFilters } from "../state/filters.js";
import { otherOwner } from "../state/reach.js";
import { route, waitLink } from "../state/route.js";
import { followSessions, sessionKey, sessionName, sessions } from "../state/sessions.js";
import { choiceFilter, page, paged, wordsFilter } from "./paged.js";
import { sessionTitle } from "./sessions.js";

/** @import { Wait } from "../types.js" */

export function historyPage() {
  followSessions();
  const [words, resolution] = [filter("q"), filter("outcome")];
  /** @type {ReturnType<typeof paged<{total: number, history: Wait[]}>>} */
  const { data, footer } = paged("/api/history", () => {
    const { session, credential } = route.get();
    return { q: words.get(), resolution: resolution.get(), session, credential, exactTotal: "false" };
  });

  const endings = () => ({
    "": t("history.anyOutcome"),
    message: t("status.answered"),
    timeout: t("status.expired"),
    canceled: t("status.canceled"),
    interrupted: t("status.interrupted"),
  });
  return page(
    t("view.history"),
    h(
      "div",
      { class: "filters" },
      wordsFilter(t("history.search"), words),
      choiceFilter(endings, resolution, { name: "outcome", "aria-label": t("outcome") }),
      sessionFilter(),
    ),
    h("p", { class: "fine" }, t("history.hint")),
    each(
      h("div", { class: "card records" }),
      () => data.get()?.history ?? [],
      (wait) => [wait.id, wait.corrections?.length, wait.late?.length].join(),
      (wait) => record(wait.peek()),
    ),
    footer,
  );
}

function sessionFilter() {
  const chosen = {
    get() {
      const { session: sessionId, credential } = route.get();
      return sessionId && sessionKey({ sessionId, credential });
    },
    /** @param {string} key */
    set(key) {
      const [credential = "", session = ""] = key.split("\n");
      setFilters({ session, credential });
    },
  };
  const titles = () => {
    const known = sessions.get() ?? [];
    const uses = Map.groupBy(known, sessionTitle);
    const labels = known.map((session) => {
      const title = sessionTitle(session);
      const alike = (uses.get(title)?.length ?? 0) > 1;
      return [sessionKey(session), dotted(title, alike && session.sessionId.slice(-8))];
    });
    // The address may name a session that is too old to be listed.
    return { [chosen.get()]: route.get().session, "": t("history.anySession"), ...Object.fromEntries(labels) };
  };
  return choiceFilter(titles, chosen, { name: "session", "aria-label": t("session") });
}

/** @param {Wait} wait */
const record = (wait) =>
  h(
    "a",
    { href: waitLink(wait.id), "data-status": wait.status },
    written("title", summary(wait)),
    h("span", { class: "fine when" }, moment(wait.resolvedAt ?? 0)),
    answerLines(wait),
    h("span", { class: "fine" }, () =>
      dotted(
        otherOwner(wait),
        wait.project,
        wait.branch,
        sessionName(wait) || agentOf(wait),
        outcome(wait),
        wait.late && t("history.late"),
      ),
    ),
  );

/**
 * The answer, or each of a form's, then the names of its files, and then its corrections.
 * @param {Wait} wait
 */
function answerLines({ userMessage = "", answers = [], images = [], files = [], corrections = [] }) {
  const names = [...images, ...files].map(({ name }) => name || t("history.image"));
  return [
    answers.length > 1 ? answers.map((step) => line(step.question, stepAnswer(step))) : line("", userMessage),
    line(t("history.files"), names.join(", ")),
    corrections.map(({ message }) => line(t("message.correction"), message)),
  ];
}

/**
 * @param {string} label
 * @param {string} text
 */
const line = (label, text) =>
  text && h("span", { class: "said" }, label && written("muted", label.slice(0, 300)), written("", text.slice(0, 300)));
