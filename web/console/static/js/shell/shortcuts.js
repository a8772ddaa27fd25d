// The keyboard. Every shortcut needs a modifier, so a character that is typed is always text.

import { focus, h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { lifetime } from "../lib/signal.js";
import { MODIFIER, sendKeyName } from "../state/preferences.js";
import { openDialog } from "./dialog.js";

/**
 * Whether a key belongs to an input method. Safari ends the composition before it
 * reports the Enter that did so, and then only the code 229 gives it away.
 * @param {KeyboardEvent} event
 */
export const composing = (event) => event.isComposing || event.keyCode === 229;

/** @param {KeyboardEvent} event */
export const inField = (event) =>
  event.target instanceof Element && event.target.matches("textarea, select, input:not([type=checkbox], [type=radio])");

/**
 * Listens to keys anywhere on the page while the current effect lasts, except behind a dialog.
 * @param {(event: KeyboardEvent) => void} listener
 */
export function onKey(listener) {
  addEventListener("keydown", (event) => composing(event) || document.querySelector("dialog") || listener(event), {
    signal: lifetime(),
  });
}

/** @param {Record<string, (event: KeyboardEvent) => void>} actions by chord, such as "Mod+k" or "Alt+ArrowUp" */
export function shortcuts(actions) {
  onKey((event) => {
    const { ctrlKey, metaKey, altKey, key, target } = event;
    // On a Mac, Ctrl with a letter and Alt with an arrow edit the text in a field.
    const editing = target instanceof HTMLTextAreaElement && target.value !== "" && MODIFIER !== "Ctrl";
    if (editing && !metaKey && key !== "Enter") return;
    const action = actions[`${ctrlKey || metaKey ? "Mod+" : ""}${altKey ? "Alt+" : ""}${key}`];
    if (!action) return;
    event.preventDefault();
    action(event);
  });
}

export const pageShortcuts = () => shortcuts({ "Mod+/": showCheatSheet, "Mod+k": () => focus("[type=search]") });

export function showCheatSheet() {
  /** @type {[string[], string][]} */
  const rows = [
    [["a", "…", "z"], t("keys.reply")],
    [["1", "…", "9"], t("keys.pick")],
    [[sendKeyName()], t("keys.send")],
    [["Alt+↓", "Alt+↑"], t("keys.move")],
    [["Esc"], t("keys.escape")],
    [[`${MODIFIER}+K`], t("keys.search")],
    [[`${MODIFIER}+/`], t("keys.help")],
  ];
  const entries = rows.map(([keys, meaning]) => [
    h(
      "dt",
      {},
      keys.map((key) => (key === "…" ? key : h("kbd", {}, key))),
    ),
    h("dd", {}, meaning),
  ]);
  openDialog(t("keys.title"), () => h("dl", { class: "keys" }, entries));
}
