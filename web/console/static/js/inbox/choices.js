// A wait's options. A recommended one is only marked: nothing is ticked or focused for the person.

import { h } from "../lib/dom.js";
import { literal } from "../lib/format.js";
import { t } from "../lib/language.js";
import { computed, effect } from "../lib/signal.js";
import { deliberate, keepCaret } from "../shell/composer.js";
import { button, written } from "../shell/controls.js";
import { draftOf, editDraft } from "../state/drafts.js";
import { hasNumbers, labelsOf, numbered } from "./numbers.js";

/** @import { Wait } from "../types.js" */
/** @import { Sender } from "./send.js" */

const SHORT_LABEL = 30;
const PINNED = { options: 6, characters: 100 };

/**
 * A few short options are pinned in the answer bar. More would crowd out the question, so they follow it.
 * @param {Wait} wait
 */
export const fitInBar = (wait) =>
  labelsOf(wait).length <= PINNED.options && labelsOf(wait).join("").length <= PINNED.characters;

/**
 * @param {Wait} wait
 * @param {Sender} sender
 */
export function choices(wait, { send, ready, sending }) {
  const labels = labelsOf(wait);
  if (labels.length === 0) return null;
  const yes = wait.permission ? "allow" : "yes";
  const no = wait.permission ? "deny" : "no";
  const [numbers, named] = [hasNumbers(wait), computed(() => numbered(wait, draftOf(wait.id).text))];

  const elements = labels.map((label, i) => {
    const content = [
      written("label", wait.yesNo ? t(label === "Yes" ? yes : no) : literal(label)),
      wait.recommended?.includes(label) && h("span", { class: "chip" }, t("answer.recommended")),
      numbers && h("kbd", { "aria-hidden": true }, String(i + 1)),
    ];
    const look = { class: "choice", "data-named": () => named.get().includes(label) };
    if (wait.multiple) return h("label", look, checkbox(wait, label, sending.get), content);
    return button(
      content,
      deliberate(() => send("click", label)),
      { ...look, "aria-disabled": () => !ready() },
    );
  });
  const short = labels.every((label) => label.length <= SHORT_LABEL);
  return h(
    "div",
    {
      class: "choices",
      role: "group",
      "aria-label": t("answer.options"),
      "data-short": short,
      on: { mousedown: keepCaret },
    },
    elements,
  );
}

/**
 * @param {Wait} wait
 * @param {string} label
 * @param {() => boolean} disabled
 */
function checkbox(wait, label, disabled) {
  const change = () => {
    const others = draftOf(wait.id).picked.filter((other) => other !== label);
    editDraft(wait, { picked: box.checked ? [...others, label] : others });
  };
  const box = h("input", { type: "checkbox", disabled, on: { change } });
  effect(() => {
    box.checked = draftOf(wait.id).picked.includes(label);
  });
  return box;
}
