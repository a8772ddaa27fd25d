// The small controls that every view shares.

import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { toast } from "./toasts.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { IconName } from "../lib/icons.js" */

/**
 * @param {Child} label
 * @param {(event: MouseEvent) => void} click
 * @param {Attributes} [attributes]
 */
export const button = (label, click, attributes) =>
  h("button", { type: "button", class: "button", ...attributes, on: { click } }, label);

/**
 * @param {IconName} name
 * @param {string} label
 * @param {(event: MouseEvent) => void} click
 * @param {Attributes} [attributes]
 */
export const iconButton = (name, label, click, attributes) =>
  button(icon(name), click, { class: "button quiet square", "aria-label": label, title: label, ...attributes });

/**
 * A button that opens the file picker.
 * @param {Child} label
 * @param {{accept?: string, multiple?: boolean, name: string}} picker
 * @param {(files: File[]) => void} chosen
 * @param {Attributes} [attributes]
 */
export function fileButton(label, picker, chosen, attributes) {
  const change = () => {
    const files = [...(input.files ?? [])];
    input.value = ""; // So that choosing the same file again is a change too.
    if (files.length > 0) chosen(files);
  };
  const input = h("input", { type: "file", hidden: true, ...picker, on: { change } });
  return [button(label, () => input.click(), attributes), input];
}

/** @param {() => string} text */
export function copyButton(text) {
  const copied = signal(false);
  const click = async () => {
    if (!(await copy(text()))) return toast(t("copy.failed"), { stays: true });
    copied.set(true);
    setTimeout(() => copied.set(false), 1500);
  };
  const label = [
    () => icon(copied.get() ? "check" : "copy"),
    h("span", {}, () => t(copied.get() ? "copy.done" : "copy")),
  ];
  return button(label, click, { class: "button small copy", title: t("copy") });
}

/** @param {string} text */
async function copy(text) {
  if (navigator.clipboard)
    return navigator.clipboard.writeText(text).then(
      () => true,
      () => false,
    );
  // A plain-http address has only the older way.
  /** @param {ClipboardEvent} event */
  const fill = (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill, { once: true });
  return document.execCommand("copy");
}

/**
 * @param {string} label
 * @param {(text: string) => void} changed
 */
export function searchBox(label, changed) {
  const input = h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    on: { input: () => changed(input.value.trim()) },
  });
  return h("div", { class: "search" }, icon("search"), input);
}

/**
 * @param {Record<string, string>} labels by value
 * @param {{peek(): string, set(value: string): void}} value
 * @param {Attributes} [attributes]
 */
export function select(labels, value, attributes) {
  const element = h(
    "select",
    { ...attributes, on: { change: () => value.set(element.value) } },
    Object.entries(labels).map(([key, label]) => h("option", { value: key, selected: key === value.peek() }, label)),
  );
  return element;
}

/**
 * Shows a problem while there is one.
 * @param {() => string} message
 */
export const problem = (message) => () =>
  message() && h("p", { class: "warning", role: "alert" }, icon("alert"), h("span", {}, withCommands(message())));

/**
 * Shows as code the commands that a server's text puts between backticks.
 * @param {string} text
 */
export const withCommands = (text) =>
  text.split(/`(askbridge [^`]+)`/).map((part, i) => (i % 2 ? h("code", {}, part) : part));

/**
 * Text that an agent or a person wrote, so it may run in either direction.
 * @param {string} className
 * @param {Child} text
 */
export const written = (className, text) => h("span", { class: className, dir: "auto" }, text);
