// The answer bar, pinned below the question.

import { focus, h, when } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { effect, signal } from "../lib/signal.js";
import { button, copyButton, problem } from "../shell/controls.js";
import { confirmed } from "../shell/dialog.js";
import { composing, shortcuts } from "../shell/shortcuts.js";
import { discardDraft, draftOf, drafts, draftsAtRisk, editDraft } from "../state/drafts.js";
import { quickReplies, sendKey, sendKeyName } from "../state/preferences.js";
import { choices, deliberate } from "./choices.js";
import { deadlineHolder } from "./countdown.js";
import { imageInput } from "./images.js";
import { sender } from "./send.js";

/** @import { Wait } from "../types.js" */

/**
 * When the wait closes, the bar stays for as long as it holds a draft or the caret:
 * the text is kept, and the next keystrokes do not turn into shortcuts.
 * @param {() => Wait} wait
 * @param {() => void} changed
 */
export function answerBar(wait, changed) {
  const [outbox, typing] = [sender(wait, changed), signal(false)];
  return when(
    () => wait().status === "pending" || drafts.get().has(wait().id) || typing.get(),
    () => bar(wait, outbox, deadlineHolder(wait, changed), typing.set),
  );
}

/**
 * @param {() => Wait} wait
 * @param {import("./send.js").Sender} outbox
 * @param {() => void} typed
 * @param {(typing: boolean) => void} setTyping
 */
function bar(wait, outbox, typed, setTyping) {
  const { id, options = [], permission } = wait();
  const labels = options.map((label) => label.trim().toLowerCase());
  const yesNo = wait().yesNo || labels.sort().join() === "no,yes";
  const open = () => wait().status === "pending";

  const images = imageInput(wait(), outbox);
  const box = textBox(wait(), outbox.sending.get, typed);
  box.onfocus = () => setTyping(true);
  box.onblur = () => queueMicrotask(() => setTyping(false));
  shortcuts({ r: () => box.focus() });

  const risk = () => (draftsAtRisk.get() && drafts.get().has(id) ? t("draft.atRisk") : "");
  const send = button(
    [() => t(outbox.sending.get() ? "answer.sending" : "answer.send"), h("kbd", { "aria-hidden": true }, sendKeyName)],
    deliberate(() => outbox.send()),
    { class: "button primary send", "aria-disabled": () => !outbox.ready() },
  );
  return h(
    "section",
    { class: "dock", "aria-label": t("answer"), on: { keydown: (event) => press(event, box, outbox.send) } },
    when(
      () => open() || outbox.sending.get(),
      () => [problem(() => outbox.error.get() || risk()), choices(wait(), outbox)],
      () =>
        when(
          () => drafts.get().has(id),
          () => notDelivered(id),
        ),
    ),
    h(
      "div",
      { class: "composer", "data-dragging": images.dragging.get },
      box,
      images.previews,
      yesNo &&
        h(
          "p",
          { class: "fine", hidden: () => !(permission || draftOf(id).text) || !open() },
          t(permission ? "answer.textDenies" : "answer.textIsNo"),
        ),
      h("footer", {}, images.picker, replies(box, permission), counter(id), send),
    ),
  );
}

/**
 * @param {Wait} wait
 * @param {() => boolean} readonly
 * @param {() => void} typed
 */
function textBox(wait, readonly, typed) {
  const input = () => {
    editDraft(wait, { text: box.value });
    typed();
  };
  const placeholder = wait.placeholder || t(wait.yesNo || wait.options ? "answer.noteHint" : "answer.hint");
  const box = h("textarea", {
    id: "answer",
    rows: 2,
    dir: "auto",
    "aria-label": t("answer"),
    placeholder,
    readonly,
    on: { input },
  });
  effect(() => {
    // Setting the same value would still end a composition and move the caret.
    const { text } = draftOf(wait.id);
    if (box.value !== text) box.value = text;
  });
  return box;
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLTextAreaElement} box
 * @param {() => void} send
 */
function press(event, box, send) {
  if (composing(event)) return;
  if (event.key === "Escape") return focus(".reading");
  if (event.key !== "Enter") return;
  const modified = event.ctrlKey || event.metaKey;
  const plainSends = event.target === box && sendKey.peek() === "enter" && !event.shiftKey && !event.altKey;
  if (event.target instanceof HTMLButtonElement) {
    // A held Enter would click the button over and over.
    if (event.repeat) event.preventDefault();
  } else if (modified || plainSends) {
    event.preventDefault();
    if (!event.repeat) send();
  }
}

/**
 * A quick reply goes into the box at the caret, and is not sent. A permission has none, since most would deny it.
 * @param {HTMLTextAreaElement} box
 * @param {boolean | undefined} permission
 */
function replies(box, permission) {
  /** @param {string} text */
  const insert = (text) => {
    if (box.readOnly) return;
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

/** @param {string} id */
function notDelivered(id) {
  const discard = async () => {
    if (!(await confirmed(t("draft.discard.ask"), t("draft.discard.consequence"), t("draft.discard")))) return;
    discardDraft(id);
    focus(".reading");
  };
  return h(
    "div",
    { class: "warning" },
    icon("alert"),
    h("p", { role: "alert" }, t("answer.closed")),
    copyButton(() => draftOf(id).text),
    button(t("draft.discard"), discard, { class: "button small" }),
  );
}
