// The answer bar, pinned below the question.

import { focus, h, when } from "../lib/dom.js";
import { literal, outcome } from "../lib/format.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { button, copyButton, problem, written } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { composing, shortcuts } from "../shell/shortcuts.js";
import { enterSends } from "../shell/typing.js";
import { discardDraft, draftOf, drafts, draftsAtRisk, editDraft } from "../state/drafts.js";
import { quickReplies, sendKeyName } from "../state/preferences.js";
import { choices, deliberate, fitInBar, keepCaret } from "./choices.js";
import { deadlineHolder } from "./countdown.js";
import { imageInput } from "./images.js";
import { numbered } from "./numbers.js";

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
  const { id, options = [], permission } = wait();
  const labels = options.map((label) => label.trim().toLowerCase());
  const yesNo = wait().yesNo || labels.sort().join() === "no,yes";
  const open = () => wait().status === "pending";
  const prose = () => draftOf(id).text !== "" && numbered(wait(), draftOf(id).text).length === 0;

  const images = imageInput(wait(), outbox);
  const box = textBox(wait(), outbox, typed);
  box.onfocus = () => setTyping(true);
  box.onblur = () => queueMicrotask(() => setTyping(false));
  shortcuts({ "Mod+Enter": (event) => event.repeat || outbox.send("shortcut") });

  const risk = () => (draftsAtRisk.get() && drafts.get().has(id) ? t("draft.atRisk") : "");
  const send = button(
    [() => t(outbox.sending.get() ? "answer.sending" : "answer.send"), h("kbd", { "aria-hidden": true }, sendKeyName)],
    deliberate(() => outbox.send("click")),
    { class: "button primary send", "aria-disabled": () => !outbox.ready() },
  );
  send.onmousedown = keepCaret;
  return h(
    "section",
    { class: "dock", "aria-label": t("answer") },
    when(
      () => open() || outbox.sending.get(),
      () => [
        problem(() => (outbox.tooSoon.get() ? t("answer.tooSoon") : outbox.error.get() || risk())),
        fitInBar(wait()) && choices(wait(), outbox),
      ],
      () => closedNotice(wait()),
    ),
    h(
      "div",
      { class: "composer", "data-dragging": images.dragging.get },
      box,
      images.previews,
      yesNo &&
        h(
          "p",
          { class: "fine", hidden: () => !prose() || !open() },
          t(permission ? "answer.textDenies" : "answer.textIsNo"),
        ),
      h("footer", {}, images.picker, replies(box, permission), counter(id), send),
    ),
  );
}

/**
 * The box takes text even while an answer is on its way.
 * @param {Wait} wait
 * @param {Sender} outbox
 * @param {() => void} typed
 */
function textBox(wait, outbox, typed) {
  const input = () => {
    editDraft(wait, { text: box.value });
    typed();
  };
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key === "Escape" && !composing(event)) focus(".reading");
    if (!enterSends(event)) return;
    event.preventDefault();
    if (!event.repeat) outbox.send("enter");
  };
  const hint = wait.yesNo || wait.options ? "answer.noteHint" : "answer.hint";
  const box = h("textarea", {
    id: "answer",
    rows: 2,
    dir: "auto",
    "aria-label": t("answer"),
    placeholder: wait.placeholder || t(wait.permission ? "answer.permissionHint" : hint),
    on: { input, keydown },
  });
  effect(() => {
    // Setting the same value would still end a composition and move the caret.
    const { text } = draftOf(wait.id);
    if (box.value !== text) box.value = text;
  });
  return box;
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
    { class: "warning closed" },
    icon("alert"),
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
        copyButton(() => draftOf(id).text),
        button(t("draft.discard"), discard, { class: "button small" }),
      ),
    ),
  );
}
