// The pieces that the settings are laid out with.

import { h } from "../lib/dom.js";
import { effect } from "../lib/signal.js";
import { button } from "../shell/controls.js";

/** @import { Child } from "../lib/dom.js" */

/**
 * @param {string} title
 * @param {Child[]} rows
 */
export const group = (title, ...rows) => h("section", {}, h("h2", {}, title), h("div", { class: "card" }, rows));

/**
 * A setting with one control, which its name labels.
 * @param {string} name
 * @param {Child} control
 * @param {Child} [help]
 */
export const setting = (name, control, help) => h("label", { class: "setting" }, caption(name, help), control);

/**
 * A setting whose controls carry their own names.
 * @param {string} name
 * @param {Child} controls
 * @param {Child} [help]
 */
export const actions = (name, controls, help) =>
  h("div", { class: "setting" }, caption(name, help), h("div", { class: "actions" }, controls));

/**
 * A button in a list, which a screen reader names with its row.
 * @param {string} label
 * @param {string} row
 * @param {() => void} click
 */
export const rowButton = (label, row, click) => button(label, click, { "aria-label": `${label}: ${row}` });

/**
 * @param {{get(): boolean, set(on: boolean): void}} value
 * @param {string} name
 */
export function toggle(value, name) {
  const change = () => {
    value.set(box.checked);
    box.checked = value.get(); // The change may have been refused.
  };
  const box = h("input", { type: "checkbox", name, on: { change } });
  effect(() => {
    box.checked = value.get();
  });
  return box;
}

/**
 * @param {string} name
 * @param {Child} help
 */
const caption = (name, help) => h("span", {}, name, help && h("span", { class: "fine" }, help));
