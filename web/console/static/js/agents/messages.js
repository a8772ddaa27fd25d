// Messages to an agent: those that were sent, each with its receipt, and the box for the next.

import { storedFiles } from "../inbox/files.js";
import { ApiError, reason } from "../lib/api.js";
import { each, h, when } from "../lib/dom.js";
import { ago, dotted, literal } from "../lib/format.js";
import { isPhrase, t } from "../lib/language.js";
import { computed, effect, signal } from "../lib/signal.js";
import { draftBox, riskToDraft, sendButton } from "../shell/composer.js";
import { problem } from "../shell/controls.js";
import { catchTyping } from "../shell/typing.js";
import { AGENT_DRAFT } from "../state/agents.js";
import { draftOf } from "../state/drafts.js";
import { now } from "../state/waits.js";
import { tell } from "./tell.js";

/** @import { Agent, Message } from "../types.js" */

/** @param {() => Message[]} messages oldest first */
export function messageLog(messages) {
  const list = each(
    h("ol", { class: "messages" }),
    messages,
    ({ id }) => id,
    (message) => entry(message.get),
  );
  const count = computed(() => messages().length);
  let loaded = false;
  effect(() => {
    if (count.get() === 0) return;
    // The log opens at the top, with the agent's state, and then follows each new message.
    if (loaded) queueMicrotask(() => list.lastElementChild?.scrollIntoView({ block: "nearest" }));
    loaded = true;
  });
  return [when(count.get, () => h("h2", {}, t("message.log"))), h("div", { role: "log" }, list)];
}

/** @param {() => Message} message */
function entry(message) {
  const { text, interrupt, correction, quote, files = [], by, via, at } = message();
  const receipt = () => {
    const { state, reason = "" } = message();
    const known = `message.reason.${reason}`;
    return dotted(t(`message.${state}`), isPhrase(known) ? t(known) : reason);
  };
  return h(
    "li",
    {},
    quote && h("p", { class: "fine title", dir: "auto" }, t("message.about", { quote: literal(quote) })),
    h("p", { class: "said", dir: "auto" }, interrupt ? h("b", {}, t("roster.interrupt")) : text),
    storedFiles(files, "thumbnails"),
    h(
      "footer",
      {},
      h("span", { class: "state", "data-state": () => message().state }, receipt),
      h("span", { class: "fine", "aria-live": "off" }, () =>
        dotted(correction && t("message.correction"), by, via, ago(at, now.get())),
      ),
    ),
  );
}

/**
 * @param {() => Agent} agent
 * @param {() => void} changed
 */
export function messageBar(agent, changed) {
  const { id } = agent();
  const to = () => t("message.to", { name: literal(agent().name) });
  const subject = () => ({ id: AGENT_DRAFT + id, context: to() });
  const [sending, error] = [signal(false), signal("")];
  const ready = () => !sending.get() && agent().state !== "gone";
  const send = async () => {
    if (!ready() || !draftOf(subject().id).text.trim()) return;
    error.set("");
    sending.set(true);
    await tell(id, subject()).catch((failure) => {
      const silent = failure instanceof ApiError && failure.status === 0;
      error.set(silent ? t("answer.unreachable") : t("answer.refused", { reason: reason(failure) }));
    });
    sending.set(false);
    changed();
  };
  catchTyping(() => box);
  const box = draftBox(subject(), send, { id: "message", "aria-label": to, placeholder: to });
  return h(
    "section",
    { class: "dock", "aria-label": t("message.log") },
    problem(() => error.get() || riskToDraft(subject().id)),
    h(
      "div",
      { class: "composer" },
      box,
      h(
        "footer",
        {},
        h("p", { class: "fine outlook" }, () => t(outlook(agent()))),
        sendButton({ send, ready, sending }),
      ),
    ),
  );
}

/**
 * When a message would reach the agent.
 * @param {Agent} agent
 */
function outlook({ state, hooks, wakes }) {
  if (state === "gone") return "message.when.never";
  if (!hooks) return "message.when.nextCall";
  if (state === "idle") return wakes ? "message.when.wakes" : "message.when.nextTurn";
  return "message.when.nextStep";
}
