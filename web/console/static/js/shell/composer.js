// The text box and the Send button, for an answer and for a message alike.

import { focus, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { effect } from "../lib/signal.js";
import { draftOf, drafts, draftsAtRisk, editDraft } from "../state/drafts.js";
import { sendKeyName } from "../state/preferences.js";
import { button } from "./controls.js";
import { composing, shortcuts } from "./shortcuts.js";
import { enterSends } from "./typing.js";

/** @typedef {"click" | "shortcut" | "enter"} Gesture */

/**
 * A box that holds a draft's text. It takes more even while that is being sent.
 * @param {import("../state/drafts.js").Subject} subject
 * @param {(gesture: Gesture) => void} send
 * @param {import("../lib/dom.js").Attributes} attributes
 */
export function draftBox(subject, send, attributes) {
  const input = () => editDraft(subject, { text: box.value });
  /** @param {KeyboardEvent} event */
  const keydown = (event) => {
    if (event.key === "Escape" && !composing(event)) focus(".reading");
    if (!enterSends(event)) return;
    event.preventDefault();
    if (!event.repeat) send("enter");
  };
  const box = h("textarea", { rows: 2, dir: "auto", ...attributes, on: { input, keydown } });
  effect(() => {
    // Setting the same value would still end a composition and move the caret.
    const { text } = draftOf(subject.id);
    if (box.value !== text) box.value = text;
  });
  return box;
}

/**
 * Its shortcut works wherever the focus is.
 * @param {{send(gesture: Gesture): void, ready(): boolean, sending: {get(): boolean}}} sender
 */
export function sendButton({ send, ready, sending }) {
  shortcuts({ "Mod+Enter": (event) => event.repeat || send("shortcut") });
  const element = button(
    [() => t(sending.get() ? "answer.sending" : "answer.send"), h("kbd", { "aria-hidden": true }, sendKeyName)],
    deliberate(() => send("click")),
    { class: "button primary send", "aria-disabled": () => !ready() },
  );
  element.onmousedown = keepCaret;
  return element;
}

/** @param {string} id */
export const riskToDraft = (id) => (draftsAtRisk.get() && drafts.get().has(id) ? t("draft.atRisk") : "");

/**
 * Ignores all but the first of a run of clicks, since something else may be under the pointer by then.
 * @param {() => void} action
 */
export const deliberate = (action) => (/** @type {MouseEvent} */ event) => event.detail <= 1 && action();

/**
 * Leaves the caret in the box. A phone's keyboard then stays up, and nothing moves under the finger.
 * @param {MouseEvent} event
 */
export const keepCaret = (event) => {
  if (document.activeElement instanceof HTMLTextAreaElement) event.preventDefault();
};
