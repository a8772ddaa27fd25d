// Typing in a view that has a text box. It goes to that box wherever the focus is.

import { sendKey } from "../state/preferences.js";
import { composing, inField, onKey } from "./shortcuts.js";

/**
 * Moves the caret to the box at the first key that is typed outside it.
 * @param {() => Element | null} findBox
 * @param {(character: string) => boolean} [early] is offered what is typed while there is no box, and says if it took it.
 */
export function catchTyping(findBox, early) {
  onKey((event) => {
    const box = findBox();
    if (inField(event)) return;
    if (box instanceof HTMLTextAreaElement) {
      if (!belongsIn(box, event)) return;
      if (event.key === "Enter") event.preventDefault();
      resume(box);
    } else if (isCharacter(event) && early?.(event.key)) {
      event.preventDefault();
    }
  });
}

/** @param {HTMLTextAreaElement} box */
export function resume(box) {
  box.focus({ preventScroll: true });
  box.setSelectionRange(box.value.length, box.value.length);
}

/**
 * Whether this is a plain Enter that Settings has made the key to send with.
 * @param {KeyboardEvent} event
 */
export const enterSends = (event) =>
  event.key === "Enter" &&
  sendKey.peek() === "enter" &&
  !(composing(event) || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey);

/**
 * AltGr, which some keyboards need for a letter, is reported as Ctrl with Alt.
 * @param {KeyboardEvent} event
 */
const isCharacter = ({ key, ctrlKey, metaKey, altKey }) => [...key].length === 1 && !metaKey && (!ctrlKey || altKey);

/**
 * @param {HTMLTextAreaElement} box
 * @param {KeyboardEvent} event
 */
function belongsIn(box, event) {
  const { key, target } = event;
  const modified = event.ctrlKey || event.metaKey;
  const onControl = target instanceof Element && target.matches("a, button, input, summary");
  if (key === "Enter") return !onControl && !modified && !event.repeat;
  // A space scrolls the page, unless it goes on with a sentence.
  if (key === " " || key === "Backspace") return !onControl && box.value !== "";
  return isCharacter(event) || key === "Dead" || (modified && key === "v");
}
