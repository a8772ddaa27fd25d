// What the dialogs that add and edit a channel share.

import { post, reason, url } from "../lib/api.js";
import { h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, copyButton, problem } from "../shell/controls.js";

/** A request that waits for a channel's service gets longer than the server gives that service. */
export const SERVICE_PATIENCE = 60_000;

/**
 * @param {import("../lib/dom.js").Child} content
 * @param {{save(form: HTMLFormElement): Promise<void>, close(): void, action(): string}} handlers What save throws is shown.
 */
export function channelForm(content, { save, close, action }) {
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
 * @param {string} type
 * @param {import("./channel-keys.js").Field[]} fields
 */
export const secretMakers = (type, fields) =>
  fields.filter(({ generated }) => generated).map(({ key }) => secretMaker(type, key));

/**
 * The receiver needs the secret too, so one that is made here is shown.
 * @param {string} type
 * @param {string} key
 */
function secretMaker(type, key) {
  const [made, error] = [signal(/** @type {HTMLInputElement | undefined} */ (undefined)), signal("")];
  /** @param {{secret: string}} reply */
  const show = ({ secret }) => {
    const field = document.querySelector(`dialog [name='key.${key}']`);
    if (!(field instanceof HTMLInputElement)) return;
    Object.assign(field, { type: "text", value: secret });
    made.set(field);
    error.set("");
  };
  const make = () => post(url`/api/setup/${type}-${key}`).then(show, (failure) => error.set(reason(failure)));
  return [
    h(
      "div",
      { class: "actions" },
      button(t("channels.secret.make"), make, { class: "button small" }),
      keyed(
        made.get,
        (field) =>
          field && [
            copyButton(() => field.value),
            h("p", { class: "fine", role: "status" }, t("channels.secret.made")),
          ],
      ),
    ),
    problem(error.get),
  ];
}
