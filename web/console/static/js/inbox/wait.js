// One wait: its question, its answer bar and what led up to it.

import { h, when } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { computed, effect } from "../lib/signal.js";
import { refreshWaits } from "../live/sync.js";
import { button, problem, written } from "../shell/controls.js";
import { keptText } from "../shell/gate.js";
import { catchTyping, resume } from "../shell/typing.js";
import { mayAct } from "../state/access.js";
import { agentOf } from "../state/agents.js";
import { discardDraft, draftOf, drafts, editDraft } from "../state/drafts.js";
import { mayAnswer, otherOwner, seesAgentOf } from "../state/reach.js";
import { agentLink } from "../state/route.js";
import { openWaits } from "../state/waits.js";
import { answerBar } from "./answer.js";
import { choices, fitInBar } from "./choices.js";
import { countdown, deadlineHolder } from "./countdown.js";
import { formFields } from "./form.js";
import { sharing } from "./hand-over.js";
import { loadWait } from "./load.js";
import { numbered } from "./numbers.js";
import { outcomeCard } from "./outcome.js";
import { question } from "./question.js";
import { rule, upToOthers } from "./rule.js";
import { sender } from "./send.js";
import { sidePane } from "./side.js";

/** @import { FullWait } from "../types.js" */
/** @import { Stage } from "./send.js" */

/**
 * All that is built here is bound to this one id, and is thrown away when another wait is shown.
 * @param {string} id
 * @param {Stage} stage
 */
export function waitPane(id, stage) {
  const { wait, error, missing, reload } = loadWait(id);
  const changed = () => {
    reload();
    refreshWaits();
  };
  if (mayAct()) typeInto(id, wait);
  return when(
    wait.get,
    () => loaded(() => /** @type {FullWait} */ (wait.get()), stage, changed),
    () =>
      h(
        "div",
        { class: "page" },
        when(
          missing.get,
          () => notFound(id),
          () => problem(error.get),
        ),
      ),
  );
}

/**
 * Sends typing to the wait's draft even with no box: before the wait has loaded, and once it has closed on the stage.
 * @param {string} id
 * @param {import("../lib/signal.js").Readable<FullWait | undefined>} wait
 */
function typeInto(id, wait) {
  const listed = computed(() => openWaits.get()?.find((row) => row.id === id));
  let [row, typed] = [listed.peek(), false];
  const takeCaret = () => {
    const box = document.querySelector("#answer");
    if (!typed || !(box instanceof HTMLTextAreaElement)) return;
    typed = false;
    resume(box);
  };
  effect(() => {
    row = listed.get() ?? row;
    if (wait.get()) queueMicrotask(takeCaret);
  });
  catchTyping(answerBox, (character) => {
    if (!row || !mayAnswer(row) || wait.peek()?.questions || !(draftOf(id).text + character).trim()) return false;
    typed = true;
    editDraft(row, { text: draftOf(id).text + character });
    takeCaret();
    return true;
  });
}

/** A form has a box for each question. Typing goes to the question that has the focus, or else to the first. */
const answerBox = () => (document.activeElement?.closest(".step") ?? document).querySelector("#answer, .step textarea");

/**
 * @param {() => FullWait} wait
 * @param {Stage} stage
 * @param {() => void} changed
 */
function loaded(wait, stage, changed) {
  const outbox = sender(wait, stage, changed);
  const open = () => wait().status === "pending";
  const reading = h(
    "article",
    { class: "reading", tabindex: 0 },
    h(
      "header",
      {},
      origin(wait()),
      when(open, () => [countdown(wait, changed), () => rule(wait()), sharing(wait, changed)]),
    ),
    when(
      open,
      () => null,
      () => outcomeCard(wait),
    ),
    question(wait()),
    wait().questions && formFields(wait, deadlineHolder(wait, changed)),
    !fitInBar(wait()) &&
      when(
        () => open() && mayAnswer(wait()),
        () => choices(wait(), outbox),
      ),
  );
  // Someone who came here by a link or a key can now scroll with the keyboard.
  queueMicrotask(() => document.activeElement?.id === "stage" && reading.focus({ preventScroll: true }));
  effect(() => forgetIfDelivered(wait()));
  return h(
    "div",
    { class: "wait", "data-id": wait().id },
    h("div", { class: "above-bar" }, reading, sidePane(wait, changed)),
    when(
      () => mayAnswer(wait()),
      () => answerBar(wait, outbox, changed),
      () =>
        when(
          () => mayAct() && open(),
          () => h("div", { class: "dock" }, () => upToOthers(wait())),
        ),
    ),
  );
}

/** @param {FullWait} wait */
function origin(wait) {
  /**
   * @param {"owner" | "branch" | "agent" | "host"} kind
   * @param {import("../lib/dom.js").Child} name
   */
  const fact = (kind, name) =>
    name &&
    h("span", { title: t(kind) }, icon(kind), h("span", { class: "unseen" }, `${t(kind)}: `), written("", name));
  return h(
    "p",
    { class: "origin" },
    h("b", { dir: "auto", title: wait.dir }, wait.project || t("list.noProject")),
    fact("owner", otherOwner(wait)),
    fact("branch", wait.branch),
    fact(
      "agent",
      wait.agent && seesAgentOf(wait) ? h("a", { href: agentLink(wait.agent.id) }, () => agentOf(wait)) : agentOf(wait),
    ),
    fact("host", wait.host),
  );
}

/**
 * A send whose reply was lost leaves its draft behind, though the answer did arrive.
 * @param {FullWait} wait
 */
function forgetIfDelivered(wait) {
  const { id, status, via, userMessage = "", images = [], files = [] } = wait;
  const draft = drafts.peek().get(id);
  if (!draft?.sent || status !== "answered" || via !== "console" || images.length + files.length !== draft.files.length)
    return;
  // The message is the chosen labels, a blank line, and what was typed.
  const typed =
    !draft.text || numbered(wait, draft.text).length > 0 || `\n\n${userMessage}`.endsWith(`\n\n${draft.text}`);
  if (typed && draft.picked.every((label) => userMessage.includes(label))) discardDraft(id);
}

/** @param {string} id */
function notFound(id) {
  return [
    h("h1", {}, t("missing.title")),
    h("p", { class: "muted" }, t("missing.help"), " ", h("a", { href: "/" }, t("toInbox"))),
    when(
      () => drafts.get().has(id),
      () => [
        problem(() => t("answer.closed")),
        keptText(draftOf(id)),
        button(t("draft.discard"), () => discardDraft(id)),
      ],
    ),
  ];
}
