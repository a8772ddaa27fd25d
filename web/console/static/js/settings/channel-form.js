// What the dialogs that add and edit a channel share.

import { get, post, reason, url } from "../lib/api.js";
import { h, keyed } from "../lib/dom.js";
import { t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, copyButton, problem } from "../shell/controls.js";
import { hasPeople } from "../state/access.js";
import { answerers } from "./person-form.js";

/** A request that waits for a channel's service gets longer than the server gives that service. */
export const SERVICE_PATIENCE = 60_000;

/** @import { ChannelType } from "./add-channel.js" */

/** Loads the types of channel. Their `person` is a menu of the people, and is left out while there are none. */
export async function channelTypes() {
  /** @type {[{types: [ChannelType, ...ChannelType[]]}, {people: import("../types.js").Person[]}]} */
  const [{ types }, { people }] = await Promise.all([
    get("/api/channel-types"),
    hasPeople.peek() ? get("/api/people") : { people: [] },
  ]);
  const menu = { choices: answerers(people), blank: t("channels.shared"), main: true };
  for (const type of types) {
    type.fields = type.fields.flatMap((field) => {
      if (field.key !== "person") return field;
      return people.length > 0 ? { ...field, ...menu } : [];
    });
  }
  return types;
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
