// Modal dialogs. The browser's own element makes the rest of the page inert, closes
// on Esc and gives the focus back.

import { reason } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { detached, signal } from "../lib/signal.js";
import { button, iconButton, problem } from "./controls.js";

/**
 * @param {string} title
 * @param {(close: () => void) => import("../lib/dom.js").Child} build
 * @returns {Promise<void>} settles once the dialog has closed.
 */
export function openDialog(title, build) {
  const close = () => dialog.close();
  const { value: content, dispose } = detached(() => h("div", { class: "dialog-body" }, build(close)));
  const dialog = h(
    "dialog",
    { "aria-label": title, on: { keydown: (event) => wrapTab(dialog, event) } },
    h("header", {}, h("h2", {}, title), iconButton("close", t("close"), close)),
    content,
  );
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dispose();
      dialog.remove();
      resolve();
    };
  });
}

/**
 * Asks before something that cannot be undone. The focus starts on the safe choice.
 * @param {string} question
 * @param {string} consequence
 * @param {string} action
 */
export async function confirmed(question, consequence, action) {
  let agreed = false;
  await openDialog(question, (close) => {
    const agree = () => {
      agreed = true;
      close();
    };
    return [
      h("p", {}, consequence),
      h("footer", {}, button(t("keep"), close, { autofocus: true }), button(action, agree, { class: "button danger" })),
    ];
  });
  return agreed;
}

/**
 * Fields with a button that saves them.
 * @param {import("../lib/dom.js").Child} content
 * @param {{save(form: HTMLFormElement): Promise<unknown>, close(): void, action(): string}} handlers What save throws is shown.
 */
export function dialogForm(content, { save, close, action }) {
  const [error, busy] = [signal(""), signal(false)];
  /** @param {SubmitEvent} event */
  const submit = async (event) => {
    event.preventDefault();
    if (busy.peek()) return;
    busy.set(true);
    error.set("");
    await save(form).catch((failure) => error.set(reason(failure)));
    busy.set(false);
    if (error.peek()) footer.scrollIntoView({ block: "nearest" });
  };
  /** @param {Event} event */
  const change = ({ target }) => target instanceof HTMLSelectElement && error.set("");
  const footer = h(
    "footer",
    {},
    button(t("cancel"), close),
    h("button", { class: "button primary", "aria-disabled": busy.get }, action),
  );
  /** @type {HTMLFormElement} */
  const form = h("form", { class: "fields", on: { submit, change } }, content, problem(error.get), footer);
  return form;
}

/**
 * Left to itself, Tab would go on from the last control to the browser's toolbar.
 * @param {HTMLDialogElement} dialog
 * @param {KeyboardEvent} event
 */
function wrapTab(dialog, event) {
  if (event.key !== "Tab") return;
  const stops = [...dialog.querySelectorAll("a, button, input, select, summary, textarea")].filter((stop) =>
    stop.checkVisibility(),
  );
  if (event.shiftKey) stops.reverse();
  if (event.target !== stops.at(-1) || !(stops[0] instanceof HTMLElement)) return;
  event.preventDefault();
  stops[0].focus();
}
