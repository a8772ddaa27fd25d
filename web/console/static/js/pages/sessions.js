// Sessions, and each one's timeline.

import { givenAnswer, lateReplies } from "../inbox/outcome.js";
import { post } from "../lib/api.js";
import { each, h, keyed, when } from "../lib/dom.js";
import { ago, dotted, moment, outcome, summary, threadTitle } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { computed, effect } from "../lib/signal.js";
import { refreshWaits } from "../live/sync.js";
import { written } from "../shell/controls.js";
import { toast, toastError } from "../shell/toasts.js";
import { mayAct } from "../state/access.js";
import { filter } from "../state/filters.js";
import { seesAgentOf } from "../state/reach.js";
import { route, sessionLink, waitLink } from "../state/route.js";
import { followSessions, sessionKey, sessionName, sessions } from "../state/sessions.js";
import { now, openWaits } from "../state/waits.js";
import { page, paged, wordsFilter } from "./paged.js";

/** @import { Session, Wait } from "../types.js" */

export function sessionsPage() {
  followSessions();
  return keyed(
    () => route.get().session && sessionKey(chosen()),
    (key) => (key ? timeline(key) : overview()),
  );
}

/** The session that the address names. With no credential there, it is the latest to have used the id. */
function chosen() {
  const { session: sessionId, credential } = route.get();
  const latest = sessions.get()?.find((known) => known.sessionId === sessionId);
  return { sessionId, credential: credential || (latest?.credential ?? "") };
}

/** @param {Session} session */
export const sessionTitle = ({ name, agentName, project, branch, sessionId }) =>
  name || dotted(agentName, project, branch) || sessionId;

function overview() {
  const words = filter("q");
  /** @param {Session} session */
  const matches = ({ name, agentName, project, branch, sessionId }) => {
    const text = dotted(name, agentName, project, branch, sessionId).toLowerCase();
    const wanted = words.get().toLowerCase().split(/\s+/);
    return wanted.every((word) => text.includes(word));
  };
  const shown = () => (sessions.get() ?? []).filter(matches);
  return page(
    t("view.sessions"),
    h("div", { class: "filters" }, wordsFilter(t("sessions.filter"), words)),
    each(h("div", { class: "card records" }), shown, sessionKey, (session) => record(session.get)),
    () => sessions.get() && shown().length === 0 && h("p", { class: "muted" }, t("noMatch")),
  );
}

/** @param {() => Session} session */
const record = (session) =>
  h(
    "a",
    { href: sessionLink(session()) },
    written("title", () => sessionTitle(session())),
    h("span", { class: "fine when" }, () => ago(session().lastActivity, now.get())),
    h("span", { class: "fine" }, () =>
      dotted(t("sessions.waits", { count: session().interactionCount }), session().sessionId),
    ),
  );

/** @param {string} key */
function timeline(key) {
  const [credential = "", id = ""] = key.split("\n");
  /** @type {ReturnType<typeof paged<{total: number, timeline: Wait[]}>>} */
  const { data, offset, footerIfLong } = paged("/api/history/timeline", () => ({ sessionId: id, credential }));
  const open = () => (offset() > 0 ? [] : (openWaits.get() ?? []).filter((wait) => sessionKey(wait) === key));
  const turns = () => [...(data.get()?.timeline ?? []), ...open()];
  const title = () => {
    const session = sessions.get()?.find((known) => sessionKey(known) === key);
    return session ? sessionTitle(session) : id;
  };
  return page(
    title,
    mayAct() &&
      when(
        () => turns().every(seesAgentOf),
        () => nameForm({ sessionId: id, credential }),
      ),
    footerIfLong,
    each(
      h("div", { class: "timeline" }),
      () => stretches(turns()),
      ({ first }) => first.id,
      stretch,
    ),
  );
}

/** @typedef {{first: Wait, waits: Wait[]}} Stretch */

/**
 * Gathers each thread's turns where it began. Turns of no thread stay in between.
 * @param {Wait[]} turns
 */
function stretches(turns) {
  /** @type {Stretch[]} */
  const all = [];
  for (const wait of turns) {
    const joined = (wait.thread ? all : all.slice(-1)).find(({ first }) => first.thread?.id === wait.thread?.id);
    if (joined) joined.waits.push(wait);
    else all.push({ first: wait, waits: [wait] });
  }
  return all;
}

/** @param {import("../lib/signal.js").Readable<Stretch>} item */
function stretch(item) {
  const title = threadTitle(item.peek().first);
  return h(
    "div",
    { class: title ? "card" : null },
    title && h("h2", { class: "thread" }, icon("sessions"), written("", title)),
    each(
      h("ol", { class: "turns" }),
      () => item.get().waits,
      (wait) => [wait.id, wait.status, wait.corrections?.length, wait.late?.length].join(),
      (wait) => turn(wait.peek()),
    ),
  );
}

/** @param {import("../state/sessions.js").SessionRef} session */
function nameForm(session) {
  const input = h("input", {
    name: "name",
    maxlength: 200,
    placeholder: t("sessions.name"),
    "aria-label": t("sessions.name"),
  });
  const name = computed(() => sessionName(session));
  effect(() => {
    input.defaultValue = name.get();
  });
  /** @param {SubmitEvent} event */
  const submit = (event) => {
    event.preventDefault();
    post("/api/sessions/name", { ...session, name: input.value })
      .then(() => toast(t("saved")), toastError)
      .then(refreshWaits);
  };
  return h("form", { class: "filters", on: { submit } }, input, h("button", { class: "button" }, t("save")));
}

/** @param {Wait} wait */
const turn = (wait) =>
  h(
    "li",
    { "data-status": wait.status },
    h("a", { href: waitLink(wait.id) }, written("title", summary(wait))),
    givenAnswer(wait),
    h("p", { class: "fine" }, dotted(outcome(wait), moment(wait.resolvedAt || wait.createdAt))),
    lateReplies(wait),
  );
