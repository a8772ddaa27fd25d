// The answer bar, pinned below the question.

import { tell } from "../agents/tell.js";
import { focus, h, when } from "../lib/dom.js";
import { literal, outcome } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { deliberate, draftBox, riskToDraft, sendButton } from "../shell/composer.js";
import { button, copyButton, problem, written } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { toastError } from "../shell/toasts.js";
import { discardDraft, draftOf, drafts } from "../state/drafts.js";
import { quickReplies } from "../state/preferences.js";
import { seesAgentOf } from "../state/reach.js";
import { agentLink, go } from "../state/route.js";
import { fileInput } from "./attach.js";
import { choices, fitInBar } from "./choices.js";
import { deadlineHolder } from "./countdown.js";
import { grantOffer } from "./grant.js";
import { numbered } from "./numbers.js";
import { upToOthers } from "./rule.js";

/** @import { Wait } from "../types.js" */
/** @import { Sender } from "./send.js" */

/**
 * When the wait closes, the bar stays for as long as it holds a draft or the caret.
 * @param {() => Wait} wait
 * @param {Sender} outbox
 * @param {() => void} changed
 */
export function answerBar(wait, outbox, changed) {
  const typing = signal(false);
  return when(
    () => wait().status === "pending" || drafts.get().has(wait().id) || typing.get(),
    () => bar(wait, outbox, deadlineHolder(wait, changed), typing.set),
  );
}

/**
 * @param {() => Wait} wait
 * @param {Sender} outbox
 * @param {() => void} typed
 * @param {(typing: boolean) => void} setTyping
 */
function bar(wait, outbox, typed, setTyping) {
  const { id, options = [], permission, questions } = wait();
  const labels = options.map((label) => label.trim().toLowerCase());
  const yesNo = wait().yesNo || labels.sort().join() === "no,yes";
  const open = () => wait().status === "pending";
  const prose = () => draftOf(id).text !== "" && numbered(wait(), draftOf(id).text).length === 0;

  const files = fileInput(wait(), outbox);
  const hint = wait().yesNo || wait().options ? "answer.noteHint" : "answer.hint";
  const placeholder = wait().placeholder || t(permission ? "answer.permissionHint" : hint);
  const box = draftBox(wait(), outbox.send, { id: "answer", "aria-label": t("answer"), placeholder });
  box.oninput = typed;
  box.onfocus = () => setTyping(true);
  box.onblur = () => queueMicrotask(() => setTyping(false));

  return h(
    "section",
    { class: "dock", "aria-label": t("answer") },
    when(
      () => open() || outbox.sending.get(),
      () => [
        problem(() => (outbox.tooSoon.get() ? t("answer.tooSoon") : outbox.error.get() || riskToDraft(id))),
        () => upToOthers(wait()),
        fitInBar(wait()) && choices(wait(), outbox),
        seesAgentOf(wait()) && grantOffer(wait(), outbox),
      ],
      () => closedNotice(wait()),
    ),
    h(
      "div",
      { class: "composer", "data-dragging": files.dragging.get },
      !questions && box,
      files.previews,
      yesNo &&
        h(
          "p",
          { class: "fine", hidden: () => !prose() || !open() },
          t(permission ? "answer.textDenies" : "answer.textIsNo"),
        ),
      h("footer", {}, files.picker, !questions && [replies(box, permission), counter(id)], sendButton(outbox)),
    ),
  );
}

/**
 * A quick reply goes into the box at the caret, and is not sent. A permission has none, since most would deny it.
 * @param {HTMLTextAreaElement} box
 * @param {boolean | undefined} permission
 */
function replies(box, permission) {
  /** @param {string} text */
  const insert = (text) => {
    const gap = /\S$/.test(box.value.slice(0, box.selectionStart)) ? " " : "";
    box.setRangeText(gap + text, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
    box.focus();
  };
  return h("div", { class: "replies", role: "group", "aria-label": t("replies") }, () =>
    (permission ? [] : quickReplies())
      .filter((text) => text.trim())
      .map((text) => button(text, () => insert(text), { class: "reply", title: text })),
  );
}

/** @param {string} id */
function counter(id) {
  return h("span", { class: "counter fine" }, () => {
    const count = [...draftOf(id).text].length;
    return count > 0 && t("answer.count", { count });
  });
}

/**
 * Says, right above the box, how the wait closed and what of the draft did not go.
 * @param {Wait} wait
 */
function closedNotice(wait) {
  const { id, userMessage } = wait;
  const discard = async () => {
    if (!(await confirmed(t("draft.discard.ask"), t("draft.discard.consequence"), t("draft.discard")))) return;
    discardDraft(id);
    focus(".reading");
  };
  const drafted = () => drafts.get().has(id);
  const ticks = () => literal(draftOf(id).picked.join(", "));
  return h(
    "div",
    { class: () => (drafted() ? "closed warning" : "closed") },
    when(drafted, () => icon("alert")),
    h(
      "p",
      { role: "alert" },
      h("b", {}, outcome(wait)),
      userMessage && written("title", userMessage),
      () => drafted() && h("span", {}, t("answer.closed")),
      () => ticks() && written("", t("answer.ticked", { labels: ticks() })),
    ),
    when(drafted, () =>
      h(
        "div",
        { class: "actions" },
        wait.agent &&
          seesAgentOf(wait) &&
          when(
            () => draftOf(id).text.trim(),
            () => asMessage(wait),
          ),
        copyButton(() => draftOf(id).text),
        button(t("draft.discard"), discard, { class: "button small" }),
      ),
    ),
  );
}

/**
 * Text that came too late to be an answer can still reach the agent that asked.
 * @param {Wait} wait
 */
function asMessage(wait) {
  const agent = wait.agent?.id ?? "";
  const send = () => tell(agent, wait, wait.id).then(() => go(agentLink(agent)), toastError);
  return button(t("message.instead"), deliberate(send), { class: "button small" });
}
