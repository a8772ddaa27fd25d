// The dialog that adds a channel, with the help that each type has.

import { get, post, reason, request, url } from "../lib/api.js";
import { focus, h, keyed } from "../lib/dom.js";
import { language, t } from "../lib/language.js";
import { signal } from "../lib/signal.js";
import { button, copyButton, problem, select } from "../shell/controls.js";
import { openDialog } from "../shell/dialog.js";
import { keyInputs, keyValues } from "./channel-keys.js";
import { pairingView } from "./pairing.js";

/** @import { Field } from "./channel-keys.js" */

/**
 * @typedef {object} ChannelType
 * @property {string} type
 * @property {Field[]} fields
 * @property {string} [label]
 * @property {Record<string, string>} [help] By language.
 * @property {string} [appLink]
 * @property {Record<string, string>} [appLabel] By language.
 */

/** @param {import("../types.js").Channel[]} existing */
export async function addChannel(existing) {
  /** @type {{types: [ChannelType, ...ChannelType[]]}} */
  const { types } = await get("/api/channel-types");
  const [type, error, busy, hasChat] = [signal(types[0].type), signal(""), signal(false), signal(false)];
  const pairing = signal(/** @type {import("./pairing.js").Pairing | undefined} */ (undefined));
  const chosen = (name = type.peek()) => types.find((known) => known.type === name) ?? types[0];
  // A channel pairs unless it has been told its chat.
  const pairs = () => chosen(type.get()).fields.some(({ paired }) => paired) && !hasChat.get();

  await openDialog(t("channels.add"), (close) => {
    const nameInput = h("input", { name: "name", autocomplete: "off", placeholder: type.get });
    const keys = () => keyValues(chosen().fields, new FormData(form));
    const save = async () => {
      const [name, body] = [nameInput.value.trim() || type.peek(), { ...keys(), type: type.peek() }];
      // Saving under a name in use would replace that channel, secrets and all.
      if (existing.some((channel) => channel.name === name)) throw new Error(t("channels.nameTaken"));
      if (pairs()) return pairing.set(await post(url`/api/channels/${name}/pairing`, body));
      // This is set-up's check: the keys work, and no other machine uses the account.
      const { ok, message } = await post(url`/api/channels/${name}/check`, body);
      if (!ok) throw new Error(message);
      await request("PUT", url`/api/channels/${name}`, body).then(close);
    };
    /** @param {SubmitEvent} event */
    const submit = async (event) => {
      event.preventDefault();
      if (busy.peek()) return;
      busy.set(true);
      error.set("");
      await save().catch((failure) => error.set(reason(failure)));
      busy.set(false);
    };
    /** @type {HTMLFormElement} */
    const form = h(
      "form",
      {
        class: "fields",
        hidden: () => Boolean(pairing.get()),
        on: { submit, input: () => hasChat.set(chosen().fields.some(({ key, paired }) => paired && key in keys())) },
      },
      h(
        "label",
        {},
        t("channels.type"),
        select(Object.fromEntries(types.map(({ type }) => [type, type])), type, { name: "type", autofocus: true }),
      ),
      h("label", {}, t("channels.name"), nameInput),
      keyed(type.get, (name) => {
        error.set("");
        hasChat.set(false);
        return guided(chosen(name));
      }),
      h("p", { class: "fine" }, t("channels.secrets")),
      problem(error.get),
      h(
        "footer",
        {},
        button(t("cancel"), close),
        h("button", { class: "button primary", "aria-disabled": busy.get }, () =>
          t(pairs() ? "pairing.start" : "save"),
        ),
      ),
    );
    const back = () => {
      pairing.set(undefined);
      focus("dialog form .primary");
    };
    return [
      form,
      keyed(pairing.get, (started) => started && pairingView(started, chosen().label ?? type.peek(), close, back)),
    ];
  });
}

/** @param {Record<string, string>} texts */
const translated = (texts) => texts[language()] ?? texts.en;

/** @param {ChannelType} channelType */
function guided({ type, fields, help, appLink, appLabel }) {
  const { main, more } = keyInputs(fields);
  return [
    appLabel && h("a", { class: "button", href: appLink, target: "_blank", rel: "noreferrer" }, translated(appLabel)),
    help && h("p", { class: "muted" }, translated(help)),
    main,
    fields.filter(({ generated }) => generated).map(({ key }) => secretMaker(type, key)),
    more,
  ];
}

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
